// The review of a finished game: its statistics, and each guess on the board as it was.

import { overlays } from "./board.js";
import { find, hide, make, setText } from "./dom.js";
import { position } from "./game.js";
import { proofMarks, sentence } from "./proof.js";
import { canFork } from "./undo.js";
import { cause, count, judge, place, playerName } from "./words.js";

/** @import {Game, Guess, Review} from "./contract.js" */
/** @import {Session} from "./main.js" */

const MOST_PLAYERS = 8;

/**
 * @param {Session} session
 * @param {Review} review
 * @param {() => void} onClose
 */
export function attachReview({ access, board, client, fork, game, signal }, review, onClose) {
  const panel = find("review");
  const text = find("review-text");
  const reason = find("review-reason");
  const { guesses = [], players = [] } = review;
  let index = 0;
  let request = new AbortController();

  /**
   * @param {Guess} guess
   * @param {AbortSignal} signal
   */
  async function showGuess(guess, signal) {
    const before = await client.gameAt(game.id, guess.version - 1, signal);
    const steps = await proveSafeCell(before, guess, signal);
    signal.throwIfAborted();
    game.lookBack(before);
    board.overlay("mark", [
      ...proofMarks(board, steps),
      ...overlays(guess.safeCell && [guess.safeCell], "proved safe"),
      ...overlays([guess.move], "guess"),
    ]);

    const { kind, text: verdict } = judge(guess);
    const who = players.length > 1 ? [" by ", playerName(guess.player)] : [];
    const what = `The ${guess.move.action === "ACTION_CHORD" ? "chord" : "move"} at ${place(guess.move)}`;
    const fate = guess.exploded ? "hit a mine" : "was survived";
    setText(find("review-title"), `${index + 1} of ${guesses.length}: ${kind}`);
    text.replaceChildren(...sentence(board, what), ...who, ...sentence(board, ` ${fate}. ${verdict}`));
    reason.replaceChildren(...sentence(board, steps.at(-1)?.text ?? ""));
    board.grid.bringIntoView(guess.move, "center");
  }

  /**
   * Returns no steps if the server cannot give them. The guess is worth showing all the same.
   * @param {Game} before
   * @param {Guess} guess
   * @param {AbortSignal} signal
   */
  async function proveSafeCell(before, { safeCell }, signal) {
    if (!safeCell || access !== "all") return [];
    const proof = await client.call("Explain", { ...position(before), cell: safeCell }, signal).catch(() => undefined);
    return proof?.steps ?? [];
  }

  /** @param {number} by */
  async function turn(by) {
    index = (index + by + guesses.length) % guesses.length;
    request.abort();
    request = new AbortController();
    const current = request.signal;
    try {
      await showGuess(guesses[index], current);
    } catch (error) {
      if (!current.aborted) setText(reason, `The server says: ${cause(error)}.`);
    }
  }

  function open() {
    find("review-stats").replaceChildren(...statistics(game.latest, review));
    find("review-steps").hidden = guesses.length < 2;
    find("review-retry").hidden = guesses.length === 0 || access !== "all" || !canFork(game);
    setText(find("review-title"), "Review");
    setText(text, guesses.length > 0 || review.guessesIncomplete ? "" : "No guesses: no move took a chance.");
    reason.replaceChildren();
    panel.hidden = false;
    panel.focus();
    find("result").hidden = true;
    if (guesses.length > 0) turn(0);
  }

  function close() {
    request.abort();
    hide(panel);
  }

  function backToResult() {
    close();
    game.lookBack();
    onClose();
  }

  find("open-review").addEventListener("click", open, { signal });
  find("review-back").addEventListener("click", () => turn(-1), { signal });
  find("review-next").addEventListener("click", () => turn(1), { signal });
  find("review-retry").addEventListener("click", () => fork(guesses[index].version - 1), { signal });
  find("review-close").addEventListener("click", backToResult, { signal });
  signal.addEventListener("abort", close);
}

/**
 * @param {Game} game
 * @param {Review} review
 */
function statistics({ progress }, { board, guesses = [], guessesIncomplete, players = [] }) {
  /** @type {[string | Node, string][]} */
  const figures = [];
  const seconds = Number.parseFloat(progress.summary?.duration ?? "0");
  if (board) {
    figures.push(["3BV", `${board.bbbvSolved} of ${board.bbbv}`]);
    if (seconds > 0) figures.push(["3BV/s", ((board.bbbvSolved - board.bbbvAtStart) / seconds).toFixed(2)]);
    if (board.zini !== undefined) figures.push(["ZiNi", String(board.zini)]);
  }
  figures.push(["Moves", String(players.reduce((sum, p) => sum + p.reveals + p.chords + p.marks, 0))]);
  figures.push(["Guesses", `${guesses.length}${guessesIncomplete ? " or more" : ""}`]);
  if (players.length > 1) {
    const best = players.toSorted((a, b) => b.cellsOpened - a.cellsOpened).slice(0, MOST_PLAYERS);
    for (const { player, cellsOpened } of best) figures.push([playerName(player), count(cellsOpened, "cell")]);
  }
  return figures.map(([name, value]) => make("div", "", make("dt", "", name), make("dd", "", value)));
}
