// Undo. The service never rewinds a game: it forks a new one from an earlier version.

import { isBegun } from "./game.js";
import { recall } from "./storage.js";

/** @import {LiveGame} from "./game.js" */

/** @typedef {{gameId: string, version: number}} Position */

/**
 * Reports whether the service would fork a game for this browser: for its owner, or for anybody
 * once it has ended and shows its mines.
 * @param {LiveGame} game
 */
export function canFork({ id, latest }) {
  const dealt = latest.forked || isBegun(latest);
  return dealt && (recall(id) !== undefined || latest.progress.summary?.bbbv !== undefined);
}

/**
 * Returns the position one move back, if there is one. A fork's history begins at its version 0,
 * so from there it goes on in the game that the fork came from.
 * @param {LiveGame} game
 * @returns {Position | undefined}
 */
export function previousPosition(game) {
  if (!canFork(game)) return undefined;
  /** @type {Position | undefined} */
  let position = { gameId: game.id, version: game.latest.progress.version };
  while (position?.version === 0) position = recall(position.gameId)?.origin;
  return position && { ...position, version: position.version - 1 };
}
