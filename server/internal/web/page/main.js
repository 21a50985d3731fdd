// Puts the page together, and goes from game to game. The address's fragment names the one that is shown.

import { CallError, Client, randomId } from "./api.js";
import { Board, MOST_CELLS } from "./board.js";
import { find, findAs, findButton, flip, setText } from "./dom.js";
import { LiveGame } from "./game.js";
import { attachHint } from "./hint.js";
import { attachKeyboard, attachShortcuts } from "./keyboard.js";
import { attachOdds } from "./odds.js";
import { attachPointer } from "./pointer.js";
import { attachResult } from "./result.js";
import { attachSettings, chosenSettings, settingsOf } from "./settings.js";
import { attachStatus } from "./status.js";
import { recall, remember } from "./storage.js";
import { attachTogether } from "./together.js";
import { previousPosition } from "./undo.js";
import { cause, count } from "./words.js";

/** @import {Game, Settings} from "./contract.js" */
/** @import {Position} from "./undo.js" */

/** @typedef {"all" | "links" | "none"} Access What the server allows a caller without a token. */

/**
 * @typedef {object} Session What each part of the page is given while one game is shown.
 * @property {Access} access
 * @property {Board} board
 * @property {Client} client
 * @property {LiveGame} game
 * @property {(version: number) => void} fork Goes on from an earlier version of the game.
 * @property {AbortSignal} signal Aborts when the page leaves the game.
 */

const client = new Client(location.href, showAway);
const board = new Board(find("board"), find("viewport"));
/** @type {Access} */
let access = "none";
/** @type {LiveGame | undefined} */
let game;
let visit = new AbortController();
/** Forks wait for each other, so that two quick presses undo two moves. */
let forking = Promise.resolve();

/** @param {boolean} away */
function showAway(away) {
  find("away").hidden = !away;
}

/**
 * Asks what the server allows. Analyze stands for the calls that name no game, and GetGame for those that do.
 * @returns {Promise<Access>}
 */
async function findAccess() {
  if (await needsNoToken(client.call("Analyze", { board: ["E"], mines: 0 }))) return "all";
  return (await needsNoToken(client.call("GetGame", {}))) ? "links" : "none";
}

/** @param {Promise<unknown>} call */
async function needsNoToken(call) {
  try {
    await call;
    return true;
  } catch (error) {
    if (error instanceof CallError && error.reason) return error.reason !== "BAD_TOKEN";
    throw error;
  }
}

/** Leaves the game that is shown, and returns the signal of what comes next. Its queued moves are still sent. */
function leave() {
  visit.abort();
  visit = new AbortController();
  game = undefined;
  setText(find("problem"), "");
  return visit.signal;
}

/**
 * Shows a message in place of a game.
 * @param {string} title
 * @param {string} text
 */
function showNotice(title, text) {
  leave();
  document.body.dataset.view = "notice";
  document.title = "Minesweeper";
  setText(find("notice-title"), title);
  setText(find("notice-text"), text);
}

/** @param {unknown} error */
function showFailure(error) {
  if (error instanceof CallError && error.reason === "GAME_NOT_FOUND") {
    showNotice("There is no such game", "It has expired or was deleted, or the link is not whole.");
  } else {
    showNotice("The server refused", `It says: ${cause(error)}.`);
  }
}

/**
 * @param {string} id
 * @param {Game} snapshot
 */
async function showGame(id, snapshot) {
  if (snapshot.rows * snapshot.cols > MOST_CELLS) {
    const size = `It has ${snapshot.rows} × ${snapshot.cols} cells`;
    return showNotice(
      "This board is too large to show",
      `${size}, and this page shows up to ${MOST_CELLS.toLocaleString("en")}.`,
    );
  }
  const signal = leave();
  const live = new LiveGame(client, id, snapshot);
  game = live;
  live.onOwnMove = () => setText(find("problem"), "");
  live.onRefusal = (error) => setText(find("problem"), `That move was refused: ${cause(error)}.`);

  const draw = () => {
    board.draw(live.shown.board);
    findButton("undo").disabled = !previousPosition(live);
    find("result-undo").hidden = !previousPosition(live);
    setText(find("waiting"), live.waiting > 0 ? `${count(live.waiting, "move")} will be sent when it is back.` : "");
  };
  document.body.dataset.view = live.spectator ? "watch" : "play";
  board.grid.element.ariaReadOnly = String(live.spectator);
  draw();
  if (!snapshot.forked) board.grid.centre();
  live.addEventListener("change", draw, { signal });

  const fork = (/** @type {number} */ version) => queueFork(() => ({ gameId: id, version }));
  const parts = [attachStatus, attachPointer, attachKeyboard, attachTogether];
  if (access === "all") parts.push(attachHint, attachOdds);
  for (const attach of [...parts, attachResult]) attach({ access, board, client, game: live, fork, signal });

  try {
    if (await live.follow(signal)) return;
    await live.queue.settled(); // or later moves could overtake these
    if (signal.aborted) return;
    await openAddress();
    if (game?.id === id) setText(find("problem"), "The server’s copy of this game differs, so the board has changed.");
  } catch (error) {
    if (!signal.aborted) showFailure(error);
  }
}

/**
 * Makes a game and shows it, unless the player has gone to another meanwhile.
 * @param {Settings} settings
 * @param {Position} [origin] The position to fork, in place of a new deal.
 */
async function startGame(settings, origin) {
  const { signal } = visit;
  const fork = origin && { gameId: recall(origin.gameId)?.ownerId ?? origin.gameId, version: origin.version };
  const made = await client.call("NewGame", { ...(fork ? { fork } : settings), ownerSecret: randomId() });
  if (signal.aborted) return;
  remember({ gameId: made.gameId, ownerId: made.ownerId, settings, origin });
  // The Back button returns to the game before, and does not step through undos.
  if (location.hash && !origin) history.pushState(null, "", `#${made.gameId}`);
  else history.replaceState(null, "", `#${made.gameId}`);
  showGame(made.gameId, made.game);
}

/** @param {LiveGame} like */
const settingsLike = (like) => recall(like.id)?.settings ?? settingsOf(like.latest);

/** @param {(game: LiveGame) => Position | undefined} choose */
function queueFork(choose) {
  forking = forking
    .then(async () => {
      const live = game;
      await live?.queue.settled();
      if (!live || live !== game) return; // the player has gone to another game meanwhile
      const origin = choose(live);
      if (!origin) return;
      await startGame(settingsLike(live), origin);
      if (live.shared)
        setText(find("activity"), "This is a copy of the game. Share its link to bring the others along.");
    })
    .catch((error) => setText(find("problem"), `Cannot go back: ${cause(error)}.`));
}

async function playAgain() {
  try {
    if (game) await startGame(settingsLike(game));
  } catch (error) {
    setText(find("problem"), `The server cannot deal that: ${cause(error)}.`);
  }
}

/** Shows the game that the address names, or a new one. */
async function openAddress() {
  const signal = leave();
  const id = location.hash.slice(1);
  document.body.dataset.view = "loading";
  try {
    if (access === "none") {
      showNotice(
        "This server needs a token",
        "This page holds none, so it cannot play here. With --public-play, the server would let it open links to games.",
      );
    } else if (id.startsWith("o")) {
      // An ID begins with the letter of its kind. Playing under this one would put it into the links.
      history.replaceState(null, "", location.pathname);
      showNotice(
        "That is an owner’s ID",
        "It can delete its game, so keep it out of links. Link to the game_id or the watch_id.",
      );
    } else if (id) {
      showGame(id, (await client.call("GetGame", { gameId: id }, signal)).game);
    } else if (access === "all") {
      await startGame(chosenSettings());
    } else {
      showNotice("Open a link to a game", "This server does not start games for visitors. Ask its host for a link.");
    }
  } catch (error) {
    if (!signal.aborted) showFailure(error);
  }
}

attachShortcuts();
attachSettings(startGame);
find("flag-mode").addEventListener("click", () => flip(find("flag-mode")));
find("again").addEventListener("click", playAgain);
find("help").addEventListener("click", () => findAs("help-dialog", HTMLDialogElement).showModal());
for (const id of ["undo", "result-undo"]) find(id).addEventListener("click", () => queueFork(previousPosition));
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.querySelector(".close")?.addEventListener("click", () => dialog.close());
}
window.addEventListener("beforeunload", (event) => {
  if (game?.waiting && !find("away").hidden) event.preventDefault(); // the browser asks before it drops them
});

try {
  access = await findAccess();
  document.body.dataset.access = access;
  window.addEventListener("hashchange", openAddress);
  openAddress();
} catch (error) {
  showFailure(error);
}
