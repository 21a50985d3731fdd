// Shows a step of a proof: its cells on the board, and its sentence.

import { overlays } from "./board.js";
import { make } from "./dom.js";

/** @import {Board} from "./board.js" */
/** @import {Cell, Deduction} from "./contract.js" */

/**
 * Splits a text into the cells that it names, such as "3,4", and the words between them.
 * @param {Board} board
 * @param {string} text
 * @returns {{text: string, cell?: Cell}[]}
 */
function split(board, text) {
  return text.split(/(\d+,\d+)/).map((text, index) => {
    const [row, col] = text.split(",").map(Number);
    return index % 2 === 1 && board.grid.has({ row, col }) ? { text, cell: { row, col } } : { text };
  });
}

/**
 * Returns the marks of a proof's last step, over what the earlier steps have decided.
 * @param {Board} board
 * @param {Deduction[]} steps
 */
export function proofMarks(board, steps) {
  const last = steps.at(-1);
  const mentioned = split(board, last?.text ?? "").flatMap(({ cell }) => cell ?? []);
  return [
    ...overlays(mentioned, "mentioned"),
    ...steps.flatMap(({ mines, safe }) => [...overlays(mines, "proved mine"), ...overlays(safe, "proved safe")]),
    ...overlays(last?.numbers, "clue"),
  ];
}

/**
 * Returns a sentence in which each cell has the colour of its mark, and points at its place when
 * it is hovered over or tapped. Mark the board first.
 * @param {Board} board
 * @param {string} text
 */
export function sentence(board, text) {
  board.overlay("pointed", []);
  return split(board, text).map(({ text, cell }) => {
    if (!cell) return text;
    const chip = make("span", "place", text);
    chip.dataset.mark = board.overlayOf("mark", cell) ?? "";
    chip.addEventListener("mouseenter", () => board.overlay("pointed", overlays([cell], "")));
    chip.addEventListener("mouseleave", () => board.overlay("pointed", []));
    chip.addEventListener("click", () => board.grid.bringIntoView(cell));
    return chip;
  });
}
