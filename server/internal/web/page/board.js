// Draws a board, and what is laid over it. It knows nothing of the service or of input.

import { make } from "./dom.js";
import { OPENING } from "./game.js";
import { Grid } from "./grid.js";
import { count, place } from "./words.js";

/** @import {Cell} from "./contract.js" */

/** The most cells that the page shows. It is also the most that the service gives hints for. */
export const MOST_CELLS = 65_536;

/** @type {Record<string, string>} What a screen reader says of each symbol that is not a number. */
const NAMES = {
  E: "hidden",
  F: "flagged",
  "?": "question mark",
  B: "empty",
  X: "exploded mine",
  M: "mine",
  W: "wrong flag",
  [OPENING]: "opening",
};

/** @param {string} symbol */
export const symbolName = (symbol) => NAMES[symbol] ?? `${count(Number(symbol), "mine")} around`;

/**
 * A layer is something laid over cells, such as a hint or the odds. It sets the attribute
 * data-LAYER on its cells, for the style sheet to draw.
 * @typedef {"mark" | "odds" | "risk" | "pressed" | "pointed"} Layer
 * @typedef {Cell & {value: string}} Overlay
 */

export class Board {
  /** @type {string[]} */
  #symbols = [];
  /** @type {Map<Layer, Map<string, Overlay>>} Each layer's overlays, by their places. */
  #layers = new Map();
  #viewport;

  /**
   * @param {HTMLElement} element
   * @param {HTMLElement} viewport The element around it that scrolls, and holds the rulers.
   */
  constructor(element, viewport) {
    this.grid = new Grid(element, viewport, (element, cell) => this.#drawCell(element, cell));
    this.#viewport = viewport;
  }

  /**
   * Draws a board, and touches only the cells that differ from the last one.
   * @param {string[]} symbols
   */
  draw(symbols) {
    const before = this.#symbols;
    this.#symbols = symbols;
    if (symbols.length !== this.grid.rows || symbols[0].length !== this.grid.cols) {
      this.#resize(symbols.length, symbols[0].length);
      return;
    }
    symbols.forEach((text, row) => {
      if (text === before[row]) return;
      for (let col = 0; col < text.length; col++) {
        if (text[col] !== before[row][col]) this.#redraw({ row, col });
      }
    });
  }

  /**
   * Replaces a layer. Where a cell is given twice, the later value holds.
   * @param {Layer} layer
   * @param {Overlay[]} overlays
   */
  overlay(layer, overlays) {
    const before = this.#layers.get(layer) ?? new Map();
    const after = new Map(overlays.map((overlay) => [place(overlay), overlay]));
    this.#layers.set(layer, after);
    for (const [key, cell] of [...before, ...after]) {
      if (before.get(key)?.value !== after.get(key)?.value) this.#redraw(cell);
    }
  }

  /** @param {Cell} cell */
  symbolOf({ row, col }) {
    return this.#symbols[row][col];
  }

  /**
   * @param {Layer} layer
   * @param {Cell} cell
   */
  overlayOf(layer, cell) {
    return this.#layers.get(layer)?.get(place(cell))?.value;
  }

  /**
   * @param {number} rows
   * @param {number} cols
   */
  #resize(rows, cols) {
    this.#layers.clear();
    this.#viewport.querySelector(".ruler.rows")?.replaceChildren(...numbers(rows));
    this.#viewport.querySelector(".ruler.cols")?.replaceChildren(...numbers(cols));
    this.grid.element.ariaLabel = `Board of ${count(rows, "row")} and ${count(cols, "column")}`;
    this.grid.resize(rows, cols);
  }

  /** @param {Cell} cell */
  #redraw(cell) {
    const element = this.grid.elementOf(cell);
    if (element) this.#drawCell(element, cell);
  }

  /**
   * @param {HTMLElement} element
   * @param {Cell} cell
   */
  #drawCell(element, cell) {
    const symbol = this.symbolOf(cell);
    element.dataset.symbol = symbol;
    for (const layer of this.#layers.keys()) {
      const value = this.overlayOf(layer, cell);
      if (value === undefined) element.removeAttribute(`data-${layer}`);
      else element.setAttribute(`data-${layer}`, value);
    }
    const { mark, odds } = element.dataset;
    let label = `${place(cell)}: ${symbolName(symbol)}`;
    if (mark) label += `, ${mark}`;
    if (odds) label += `, ${odds}% risk`;
    element.ariaLabel = label;
  }
}

/** @param {number} length */
function numbers(length) {
  return Array.from({ length }, (_, index) => make("span", "", String(index)));
}

/**
 * @param {Cell[] | undefined} cells
 * @param {string} value
 * @returns {Overlay[]}
 */
export function overlays(cells, value) {
  return (cells ?? []).map(({ row, col }) => ({ row, col, value }));
}
