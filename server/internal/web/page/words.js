// How the page writes cells, numbers, names and errors.

import { make } from "./dom.js";

/** @import {Cell, Guess} from "./contract.js" */

/**
 * Writes a cell as the service's proofs do: row, then column, both from 0.
 * @param {Cell} cell
 */
export const place = ({ row, col }) => `${row},${col}`;

/**
 * @param {number} n
 * @param {string} one
 * @param {string} many
 */
export const count = (n, one, many = `${one}s`) => `${n} ${n === 1 ? one : many}`;

/**
 * Rounds a chance to a whole percentage, which is 0 or 100 only for a certainty.
 * @param {number} chance
 */
export function percentage(chance) {
  if (chance === 0 || chance === 1) return chance * 100;
  return Math.min(Math.max(Math.round(chance * 100), 1), 99);
}

/** @param {number} chance */
export const percent = (chance) => `${percentage(chance)}%`;

/**
 * Writes a time as 0:07, 12:34 or 1:02:03.
 * @param {number} seconds A whole number.
 */
export function clockTime(seconds) {
  const twoDigits = (/** @type {number} */ n) => String(n % 60).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes}:${twoDigits(seconds)}`;
  return `${Math.floor(minutes / 60)}:${twoDigits(minutes)}:${twoDigits(seconds)}`;
}

/**
 * Returns a player's name in an element, so that its direction cannot reorder the text around it.
 * @param {string} [player]
 */
export const playerName = (player) => make("bdi", "name", player || "Somebody");

/** @param {unknown} error */
export const cause = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Says what kind of guess a move was, in a few words and then in full.
 * @param {Guess} guess
 */
export function judge({ mineProbability, lowestProbability, safeCell, exploded, minesMoved }) {
  const risk = `Its risk was ${percent(mineProbability)}`;
  const safe = safeCell ? ` ${place(safeCell)} was proved safe.` : "";
  const overturned = exploded ? " The rules punished it with a mine." : " The rules forgave it, and moved the mine.";
  const rules = minesMoved ? overturned : "";
  if (mineProbability === 1) {
    return { kind: "A proved mine", text: `The numbers showed that it would explode.${safe}` };
  }
  if (lowestProbability === 0) {
    return { kind: "A needless guess", text: `${risk}, while${safe || " another cell was proved safe."}${rules}` };
  }
  const ROUNDING = 1e-9;
  if (mineProbability - lowestProbability > ROUNDING) {
    const text = `${risk}, and the safest cell had ${percent(lowestProbability)}.${rules}`;
    return { kind: "A forced guess, riskier than it had to be", text };
  }
  return { kind: "A forced guess, as safe as any", text: `${risk}, and no cell had less.${rules}` };
}
