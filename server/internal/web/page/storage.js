// What this browser remembers: the player's name, the last settings, and the games that it made.

/** @import {Settings} from "./contract.js" */
/** @import {Position} from "./undo.js" */

/**
 * @typedef {object} OwnGame
 * @property {string} gameId
 * @property {string} ownerId Needed to undo. It never goes into a link.
 * @property {Settings} settings
 * @property {Position} [origin] The position that it was forked from.
 */

/** @typedef {{player?: string, form?: Record<string, string>, games?: OwnGame[]}} Stored */

/** Servers under two prefixes of one origin share its storage, but not their games. */
const KEY = `minesweeper ${location.pathname}`;
const MOST_GAMES = 200;

/** @type {Stored} */
let stored = {};

function read() {
  try {
    stored = JSON.parse(localStorage.getItem(KEY) ?? "{}");
  } catch {
    // The browser blocks storage, so the page remembers only while it is open.
  }
}

read();
window.addEventListener("storage", read);

/** @returns {Readonly<Stored>} */
export const load = () => stored;

/** @param {Stored} change */
export function save(change) {
  stored = { ...stored, ...change };
  try {
    localStorage.setItem(KEY, JSON.stringify(stored));
  } catch {
    // As in read.
  }
}

/** @param {OwnGame} game */
export function remember(game) {
  save({ games: [game, ...(stored.games ?? [])].slice(0, MOST_GAMES) });
}

/** @param {string} gameId */
export function recall(gameId) {
  return stored.games?.find((game) => game.gameId === gameId);
}
