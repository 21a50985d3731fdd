// Plays by keys. The board has keys of its own, and a button names its key in aria-keyshortcuts.

/** @import {Session} from "./main.js" */

/** @type {Record<string, [down: number, right: number] | undefined>} */
const STEPS = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-10, 0],
  PageDown: [10, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

/**
 * Reports whether a key is the page's to use, and not the browser's or a dialog's.
 * @param {KeyboardEvent} event
 */
function isOurs(event) {
  return !event.ctrlKey && !event.metaKey && !event.altKey && !document.querySelector("dialog[open]");
}

/** @param {Session} session */
export function attachKeyboard({ board, game, signal }) {
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (!isOurs(event)) return;
    const cell = board.grid.cellOf(event.target);
    const step = STEPS[event.key];
    const reading = event.target instanceof Element && event.target.matches(".words"); // a long text scrolls
    if (step && !reading) {
      // From elsewhere on the page, the first press only goes to the board.
      board.grid.focus(cell ? { row: cell.row + step[0], col: cell.col + step[1] } : board.grid.cursor);
    } else if (cell && (event.key === " " || event.key === "Enter")) {
      if (!event.repeat) game.open(cell);
    } else if (cell && event.key.toLowerCase() === "f") {
      if (!event.repeat) game.toggleFlag(cell);
    } else {
      return;
    }
    event.preventDefault();
  }
  document.addEventListener("keydown", onKey, { signal });
}

/** Lets each key press the first visible button that names it. */
export function attachShortcuts() {
  document.addEventListener("keydown", (event) => {
    if (!isOurs(event) || event.repeat) return;
    const button = [...document.querySelectorAll("button")].find(
      (button) => button.ariaKeyShortcuts?.toLowerCase() === event.key.toLowerCase() && button.checkVisibility(),
    );
    if (button) {
      event.preventDefault();
      button.click();
    }
  });
}
