// One game as a player sees it: what the server has confirmed, under the moves that are on their way.

import { CallError, MoveQueue } from "./api.js";

/** @import {Client} from "./api.js" */
/** @import {Action, Cell, Game, Move, Update} from "./contract.js" */

/** Stands for a hidden cell whose reveal is on its way. The service has no such symbol. */
export const OPENING = "_";

/** @type {Partial<Record<Action, string>>} */
const MARKS = { ACTION_FLAG: "F", ACTION_UNMARK: "E" };

/** @param {string} symbol */
export const isUnflagged = (symbol) => symbol === "E" || symbol === "?";
/** @param {string} symbol */
export const isHidden = (symbol) => isUnflagged(symbol) || symbol === "F";
/** @param {string} symbol */
export const isNumber = (symbol) => symbol >= "1" && symbol <= "8";

/**
 * Replies and the stream both bring patches. Whichever comes first is applied, so that a player's
 * own moves show even while the stream is reconnecting.
 *
 * It fires "change" whenever `shown` may have changed.
 */
export class LiveGame extends EventTarget {
  /** Told when this player makes a move. */
  onOwnMove = () => {};
  /** @type {(move: Move, player: string) => void} Told of each move that somebody else makes. */
  onOthersMove = () => {};
  /** @type {(error: unknown) => void} Told when the server refuses a move. */
  onRefusal = () => {};
  /** Whether anybody else has been seen to move. */
  shared = false;
  #client;
  /** @type {{move: Move, version: number}[]} Own moves, until `latest` is at the version that holds them. */
  #pending = [];
  /** @type {Game | undefined} */
  #past;

  /**
   * @param {Client} client
   * @param {string} id A game_id or a watch_id.
   * @param {Game} game
   */
  constructor(client, id, game) {
    super();
    this.#client = client;
    this.id = id;
    this.queue = new MoveQueue(client, id);
    /** The game as the server has confirmed it. */
    this.latest = game;
    /** The game to draw: the latest with the pending moves, or a past position. */
    this.shown = game;
  }

  get spectator() {
    return this.id === this.latest.watchId;
  }

  get over() {
    return this.latest.progress.state !== "STATE_PLAYING";
  }

  get playable() {
    return !this.spectator && !this.over;
  }

  /** How many moves are on their way. */
  get waiting() {
    return this.#pending.length;
  }

  /**
   * Reveals a hidden cell, or chords a number.
   * @param {Cell} cell
   */
  open(cell) {
    const symbol = this.shown.board[cell.row][cell.col];
    if (isUnflagged(symbol)) this.#play({ action: "ACTION_REVEAL", ...cell });
    else this.chord(cell);
  }

  /** @param {Cell} cell */
  chord(cell) {
    const symbol = this.shown.board[cell.row][cell.col];
    // A blank has hidden neighbours where its flood stopped at a flag that has since been removed.
    if (isNumber(symbol) || symbol === "B") this.#play({ action: "ACTION_CHORD", ...cell });
  }

  /**
   * Sets or removes a flag. It goes by what is shown, so a second click undoes a first that is on its way.
   * @param {Cell} cell
   */
  toggleFlag(cell) {
    const symbol = this.shown.board[cell.row][cell.col];
    if (isHidden(symbol)) this.#play({ action: symbol === "F" ? "ACTION_UNMARK" : "ACTION_FLAG", ...cell });
  }

  /**
   * Shows a past position, or the latest again.
   * @param {Game} [past]
   */
  lookBack(past) {
    this.#past = past;
    this.#refresh();
  }

  /**
   * Applies everybody's moves until the game ends. It returns false if the server has come to hold
   * another history under this ID, as after a restore from a backup; the game must then be read anew.
   * @param {AbortSignal} signal
   */
  async follow(signal) {
    if (this.over) return true;
    // Replies may have brought the game past the stream, so each connection starts from the latest.
    let known = this.latest;
    const resumeFrom = () => {
      known = this.latest;
      return known.progress.version;
    };
    for await (const { snapshot, update } of this.#client.watch(this.id, { resumeFrom, signal })) {
      if (snapshot && !isSame(snapshot, known)) return false;
      if (update) {
        if (update.move && !this.#isOwn(update, update.move)) {
          this.shared = true;
          this.onOthersMove(update.move, update.player ?? "");
        }
        this.#apply(update);
      }
    }
    return true;
  }

  /** @param {Move} move */
  async #play(move) {
    if (!this.playable) return;
    this.onOwnMove();
    const pending = { move, version: Infinity };
    this.#pending.push(pending);
    this.#refresh();
    try {
      const { update } = await this.queue.play(move);
      pending.version = update.progress.version;
      this.#apply(update);
    } catch (error) {
      pending.version = 0;
      this.#refresh();
      const late = error instanceof CallError && error.reason === "GAME_OVER"; // the stream brings the end
      if (!late) this.onRefusal(error);
    }
  }

  /**
   * An update is this player's if its reply came first, or if it is one of the pending moves.
   * @param {Update} update
   * @param {Move} made
   */
  #isOwn({ progress, player = "" }, made) {
    if (progress.version <= this.latest.progress.version) return true;
    return (
      player === this.queue.player &&
      this.#pending.some(({ move }) => move.action === made.action && move.row === made.row && move.col === made.col)
    );
  }

  /** @param {Update} update */
  #apply({ baseVersion, patch, progress }) {
    if (baseVersion === this.latest.progress.version) {
      const board = [...this.latest.board];
      patch?.board.forEach((text, down) => {
        overwrite(board, { row: patch.row + down, col: patch.col }, text);
      });
      this.latest = { ...this.latest, board, progress };
    }
    this.#refresh();
  }

  #refresh() {
    const progress = { ...this.latest.progress };
    const board = [...this.latest.board];
    this.#pending = this.#pending.filter(({ version }) => version > progress.version && !this.over);
    for (const { move } of this.#pending) {
      const before = board[move.row][move.col];
      const after = move.action === "ACTION_REVEAL" ? OPENING : MARKS[move.action];
      if (after && isHidden(before)) {
        overwrite(board, move, after);
        progress.minesLeft += Number(before === "F") - Number(after === "F");
      }
    }
    this.shown = this.#past ?? { ...this.latest, board, progress };
    this.dispatchEvent(new Event("change"));
  }
}

/**
 * @param {Game} a
 * @param {Game} b
 */
function isSame(a, b) {
  return a.createTime === b.createTime && a.progress.version === b.progress.version && `${a.board}` === `${b.board}`;
}

/**
 * @param {string[]} board
 * @param {Cell} start
 * @param {string} text
 */
function overwrite(board, { row, col }, text) {
  board[row] = board[row].slice(0, col) + text + board[row].slice(col + text.length);
}

/**
 * Returns a game as Analyze and Explain take it.
 * @param {Game} game
 */
export function position({ board, mines }) {
  return { board: board.map((row) => row.replaceAll(OPENING, "E")), mines };
}

/**
 * Returns a value that changes whenever a cell opens or explodes, and never for a flag.
 * @param {Game} game
 */
export function knowledge({ progress }) {
  return `${progress.state} ${progress.safeCellsLeft} ${progress.livesLeft}`;
}

/**
 * Reports whether any cell is open or has exploded.
 * @param {Game} game
 */
export function isBegun({ board }) {
  return board.some((row) => /[1-8BX]/.test(row));
}
