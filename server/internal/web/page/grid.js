// The elements of a grid that scrolls. A large one has elements only for the cells near its view,
// so its cost follows the size of the window and not that of the board.

import { make } from "./dom.js";

/** @import {Cell} from "./contract.js" */

/** A grid of up to this many cells has them all, so that a screen reader can browse the whole. */
const WHOLE_CELLS = 2_500;
/** Elements come and go in bands of this many rows or columns, and one band lies ready on each side. */
const BAND = 4;

export class Grid {
  rows = 0;
  cols = 0;
  /** @type {Cell} The one cell that the Tab key stops at. It always has an element. */
  cursor = { row: 0, col: 0 };
  #viewport;
  #drawCell;
  /** @type {Map<number, HTMLElement>} */
  #rowElements = new Map();
  /** @type {WeakMap<HTMLElement, Map<number, HTMLElement>>} The cells of each row's element. */
  #cellElements = new WeakMap();
  /** @type {WeakMap<EventTarget, Cell>} */
  #places = new WeakMap();

  /**
   * @param {HTMLElement} element
   * @param {HTMLElement} viewport The element around it that scrolls.
   * @param {(element: HTMLElement, cell: Cell) => void} drawCell Fills in each new element.
   */
  constructor(element, viewport, drawCell) {
    this.element = element;
    this.#viewport = viewport;
    this.#drawCell = drawCell;
    element.addEventListener("focusin", ({ target }) => this.#setCursor(this.cellOf(target) ?? this.cursor));
    viewport.addEventListener("scroll", () => this.#fill());
    new ResizeObserver(() => this.#fill()).observe(viewport);
  }

  /**
   * Starts anew with another size.
   * @param {number} rows
   * @param {number} cols
   */
  resize(rows, cols) {
    this.rows = rows;
    this.cols = cols;
    this.cursor = { row: 0, col: 0 };
    this.#rowElements.clear();
    this.element.replaceChildren();
    this.element.ariaRowCount = String(rows);
    this.element.ariaColCount = String(cols);
    document.documentElement.style.setProperty("--rows", String(rows));
    document.documentElement.style.setProperty("--cols", String(cols));
    this.centre();
  }

  /** @param {Cell} cell */
  has({ row, col }) {
    return row >= 0 && row < this.rows && col >= 0 && col < this.cols;
  }

  /**
   * Returns the cell that an event happened on, if any.
   * @param {EventTarget | null} target
   */
  cellOf(target) {
    return target ? this.#places.get(target) : undefined;
  }

  /**
   * Returns a cell's element, if it has one now.
   * @param {Cell} cell
   */
  elementOf({ row, col }) {
    const rowElement = this.#rowElements.get(row);
    return rowElement && this.#cellElements.get(rowElement)?.get(col);
  }

  /**
   * Gives the keyboard's focus to a cell, or to the nearest one on the grid.
   * @param {Cell} cell
   */
  focus({ row, col }) {
    const cell = { row: clamp(row, this.rows), col: clamp(col, this.cols) };
    this.bringIntoView(cell);
    this.elementOf(cell)?.focus({ preventScroll: true });
  }

  /**
   * Scrolls a cell into view, with some of the cells around it.
   * @param {Cell} cell
   * @param {ScrollLogicalPosition} where
   */
  bringIntoView(cell, where = "nearest") {
    this.#fill(cell);
    this.elementOf(cell)?.scrollIntoView({ block: where, inline: where });
  }

  /** Goes to the middle, where a no-guess game begins. */
  centre() {
    const view = this.#viewport;
    view.scrollTo((view.scrollWidth - view.clientWidth) / 2, (view.scrollHeight - view.clientHeight) / 2);
    const middle = { row: this.rows >> 1, col: this.cols >> 1 };
    this.#fill(middle);
    this.#setCursor(middle);
    if (this.element.contains(document.activeElement)) this.focus(middle);
  }

  /**
   * Makes the elements that are near the view, the cursor's and one more cell's, and removes the others.
   * @param {Cell} also
   */
  #fill(also = this.cursor) {
    const box = this.element.getBoundingClientRect();
    if (box.width === 0) return;
    const view = this.rows * this.cols <= WHOLE_CELLS ? box : this.#viewport.getBoundingClientRect();
    const size = box.width / this.cols;
    const rows = near((view.top - box.top) / size, view.height / size, this.rows, [this.cursor.row, also.row]);
    const cols = near((view.left - box.left) / size, view.width / size, this.cols, [this.cursor.col, also.col]);

    keepOnly(rows, this.element, this.#rowElements, makeRow);
    for (const [row, rowElement] of this.#rowElements) {
      const cells = this.#cellElements.get(rowElement) ?? new Map();
      this.#cellElements.set(rowElement, cells);
      keepOnly(cols, rowElement, cells, (col) => this.#makeCell({ row, col }));
    }
  }

  /** @param {Cell} cell */
  #makeCell(cell) {
    const element = make("div", "cell");
    element.role = "gridcell";
    element.ariaColIndex = String(cell.col + 1);
    element.style.gridColumn = String(cell.col + 1);
    element.tabIndex = -1; // all can take the focus, or a browser would pull taps towards the one that can
    this.#places.set(element, cell);
    this.#drawCell(element, cell);
    return element;
  }

  /** @param {Cell} cell */
  #setCursor(cell) {
    this.elementOf(this.cursor)?.setAttribute("tabindex", "-1");
    this.cursor = cell;
    this.elementOf(cell)?.setAttribute("tabindex", "0");
  }
}

/** @param {number} row */
function makeRow(row) {
  const element = make("div", "row");
  element.role = "row";
  element.ariaRowIndex = String(row + 1);
  element.style.gridRow = String(row + 1);
  return element;
}

/**
 * @param {number} index
 * @param {number} length
 */
const clamp = (index, length) => Math.min(Math.max(index, 0), length - 1);

/**
 * Returns the rows, or the columns, that need elements, in order.
 * @param {number} start Where the view begins, in cells.
 * @param {number} span How many cells it spans.
 * @param {number} length How many there are.
 * @param {number[]} also
 */
function near(start, span, length, also) {
  const first = clamp((Math.floor(start / BAND) - 1) * BAND, length);
  const last = clamp(first + Math.ceil(span) + 3 * BAND, length);
  const indexes = Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
  return new Set([...indexes, ...also].sort((a, b) => a - b));
}

/**
 * Leaves a parent with one child for each index, in order. Children that stay are not moved, so they keep the focus.
 * @param {Set<number>} indexes
 * @param {HTMLElement} parent
 * @param {Map<number, HTMLElement>} children
 * @param {(index: number) => HTMLElement} makeChild
 */
function keepOnly(indexes, parent, children, makeChild) {
  for (const [index, child] of children) {
    if (!indexes.has(index)) {
      child.remove();
      children.delete(index);
    }
  }
  let next = parent.firstChild;
  for (const index of indexes) {
    const child = children.get(index) ?? parent.insertBefore(makeChild(index), next);
    children.set(index, child);
    next = child.nextSibling;
  }
}
