// Draws a board as an ARIA grid. It knows nothing of the service or of input.

import { make } from "./dom.js";
import { OPENING } from "./game.js";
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
 * data-LAYER on its cells, for the style sheet to draw and a screen reader to say.
 * @typedef {"mark" | "odds" | "risk" | "pressed" | "pointed"} Layer
 * @typedef {Cell & {value: string}} Overlay
 */

export class Board {
  /** @type {string[]} The symbols that are drawn. */
  #symbols = [];
  /** @type {HTMLElement[][]} */
  #cells = [];
  /** @type {WeakMap<EventTarget, Cell>} */
  #places = new WeakMap();
  /** @type {Map<Layer, Set<HTMLElement>>} */
  #layers = new Map();
  /** @type {Cell} The one cell that the Tab key stops at. */
  #cursor = { row: 0, col: 0 };
  #viewport;

  /**
   * @param {HTMLElement} grid
   * @param {HTMLElement} viewport The element around it that scrolls.
   */
  constructor(grid, viewport) {
    this.grid = grid;
    this.#viewport = viewport;
    grid.addEventListener("focusin", ({ target }) => this.#setCursor(this.cellOf(target) ?? this.#cursor));
  }

  get rows() {
    return this.#cells.length;
  }

  get cols() {
    return this.#cells[0]?.length ?? 0;
  }

  get cursor() {
    return this.#cursor;
  }

  /**
   * Draws a board, and touches only the cells that differ from the last one.
   * @param {string[]} symbols
   */
  draw(symbols) {
    if (symbols.length !== this.rows || symbols[0].length !== this.cols) {
      this.#build(symbols.length, symbols[0].length);
    }
    const before = this.#symbols;
    this.#symbols = symbols;
    symbols.forEach((text, row) => {
      if (text === before[row]) return;
      for (let col = 0; col < text.length; col++) {
        if (text[col] !== before[row]?.[col]) this.#drawCell({ row, col });
      }
    });
  }

  /**
   * Replaces a layer. Where a cell is given twice, the later value holds.
   * @param {Layer} layer
   * @param {Overlay[]} overlays
   */
  overlay(layer, overlays) {
    const values = new Map(overlays.map((overlay) => [this.elementOf(overlay), overlay.value]));
    for (const element of this.#layers.get(layer) ?? []) {
      if (!values.has(element)) this.#setLayer(element, layer, undefined);
    }
    for (const [element, value] of values) this.#setLayer(element, layer, value);
    this.#layers.set(layer, new Set(values.keys()));
  }

  /**
   * Returns the cell that an event happened on, if any.
   * @param {EventTarget | null} target
   */
  cellOf(target) {
    return target ? this.#places.get(target) : undefined;
  }

  /** @param {Cell} cell */
  elementOf({ row, col }) {
    return this.#cells[row][col];
  }

  /** @param {Cell} cell */
  symbolOf({ row, col }) {
    return this.#symbols[row][col];
  }

  /** @param {Cell} cell */
  has({ row, col }) {
    return row >= 0 && row < this.rows && col >= 0 && col < this.cols;
  }

  /**
   * Gives the keyboard's focus to a cell, or to the nearest one on the board.
   * @param {Cell} cell
   */
  focus({ row, col }) {
    this.#setCursor({
      row: Math.min(Math.max(row, 0), this.rows - 1),
      col: Math.min(Math.max(col, 0), this.cols - 1),
    });
    const element = this.elementOf(this.#cursor);
    element.focus({ preventScroll: true });
    element.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /**
   * Scrolls a cell into view, with some of the cells around it.
   * @param {Cell} cell
   */
  bringIntoView(cell) {
    this.elementOf(cell).scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** Goes to the middle of the board, where a no-guess game begins. */
  centre() {
    const view = this.#viewport;
    view.scrollTo((view.scrollWidth - view.clientWidth) / 2, (view.scrollHeight - view.clientHeight) / 2);
    const middle = { row: this.rows >> 1, col: this.cols >> 1 };
    if (this.grid.contains(document.activeElement)) this.focus(middle);
    else this.#setCursor(middle);
  }

  /**
   * @param {number} rows
   * @param {number} cols
   */
  #build(rows, cols) {
    const blank = make("div", "cell");
    blank.role = "gridcell";
    blank.tabIndex = -1; // on all alike, or a browser pulls a tap towards the one that can take the focus
    this.#cells = Array.from({ length: rows }, (_, row) =>
      Array.from({ length: cols }, (_, col) => {
        const element = /** @type {HTMLElement} */ (blank.cloneNode());
        this.#places.set(element, { row, col });
        return element;
      }),
    );
    this.#symbols = [];
    this.#layers.clear();
    this.#cursor = { row: 0, col: 0 };
    this.#setCursor(this.#cursor);

    this.grid.replaceChildren(
      ...this.#cells.map((cells) => Object.assign(make("div", "row", ...cells), { role: "row" })),
    );
    this.grid.ariaLabel = `Board of ${count(rows, "row")} and ${count(cols, "column")}`;
    this.#viewport.querySelector(".ruler.rows")?.replaceChildren(...numbers(rows));
    this.#viewport.querySelector(".ruler.cols")?.replaceChildren(...numbers(cols));
    document.documentElement.style.setProperty("--rows", String(rows));
    document.documentElement.style.setProperty("--cols", String(cols));
  }

  /** @param {Cell} cell */
  #drawCell(cell) {
    const symbol = this.symbolOf(cell);
    const element = this.elementOf(cell);
    element.setAttribute("data-symbol", symbol);
    this.#label(element, cell);
  }

  /**
   * @param {HTMLElement} element
   * @param {Layer} layer
   * @param {string | undefined} value
   */
  #setLayer(element, layer, value) {
    if (element.dataset[layer] === value) return;
    if (value === undefined) delete element.dataset[layer];
    else element.dataset[layer] = value;
    const cell = this.cellOf(element);
    if (cell) this.#label(element, cell);
  }

  /**
   * @param {HTMLElement} element
   * @param {Cell} cell
   */
  #label(element, cell) {
    const mark = element.getAttribute("data-mark");
    const odds = element.getAttribute("data-odds");
    let label = `${place(cell)}: ${symbolName(this.symbolOf(cell))}`;
    if (mark) label += `, ${mark}`;
    if (odds) label += `, ${odds}% risk`;
    element.ariaLabel = label;
  }

  /** @param {Cell} cell */
  #setCursor(cell) {
    this.elementOf(this.#cursor).tabIndex = -1;
    this.#cursor = cell;
    this.elementOf(cell).tabIndex = 0;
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
