// Plays by mouse and by touch. A tap arrives as the mouse events that browsers make of it, which
// they leave out when a finger scrolls. Screen readers send the same events.

import { overlays } from "./board.js";
import { find, isPressed } from "./dom.js";
import { isHidden, isNumber, isUnflagged } from "./game.js";

/** @import {Cell} from "./contract.js" */
/** @import {Session} from "./main.js" */

const LONG_PRESS_MS = 350;

// The bits of MouseEvent.buttons.
const LEFT = 1;
const RIGHT = 2;

/** @param {Session} session */
export function attachPointer({ board, game, signal }) {
  const { grid } = board;
  const flagMode = find("flag-mode");
  /** @type {"click" | "chord" | undefined} What letting go of a mouse button will do. */
  let release;
  /** @type {{cell: Cell, since: number, timer: number} | undefined} A touch that may become a long press. */
  let finger;
  /** Whether the latest touch was a long press, whose mouse events must then do nothing. */
  let longPressed = false;

  /**
   * @param {Cell} cell
   * @param {boolean} flag Whether a hidden cell is flagged or revealed. A number is always chorded.
   */
  function act(cell, flag) {
    if (flag && isHidden(board.symbolOf(cell))) game.toggleFlag(cell);
    else game.open(cell);
  }

  /**
   * Shows the cells that letting go would open.
   * @param {Cell | undefined} cell
   */
  function preview(cell) {
    /** @type {Cell[]} */
    let cells = [];
    if (cell && release && game.playable) {
      if (isNumber(board.symbolOf(cell))) cells = around(cell);
      else if (release === "click" && !isPressed(flagMode)) cells = [cell];
    }
    const pressed = cells.filter((cell) => grid.has(cell) && isUnflagged(board.symbolOf(cell)));
    board.overlay("pressed", overlays(pressed, ""));
  }

  /** @param {MouseEvent} event */
  function press(event) {
    const cell = grid.cellOf(event.target);
    if (!cell || longPressed) return;
    if (event.button === 1 || event.buttons === (LEFT | RIGHT)) {
      event.preventDefault(); // the middle button would scroll
      release = "chord";
    } else if (event.button === 2 || (event.button === 0 && event.ctrlKey)) {
      game.toggleFlag(cell);
    } else if (event.button === 0) {
      release = "click";
    }
    preview(cell);
  }

  /** @param {MouseEvent} event */
  function letGo(event) {
    const cell = grid.cellOf(event.target);
    if (cell && release === "chord") game.chord(cell);
    if (cell && release === "click") act(cell, isPressed(flagMode));
    release = undefined;
    preview(undefined);
  }

  /** @param {PointerEvent} event */
  function touch(event) {
    forgetFinger();
    longPressed = false;
    const cell = grid.cellOf(event.target);
    if (cell && event.pointerType !== "mouse" && event.isPrimary) {
      finger = { cell, since: event.timeStamp, timer: setTimeout(longPress, LONG_PRESS_MS) };
    }
  }

  function longPress() {
    if (!finger) return;
    act(finger.cell, !isPressed(flagMode));
    longPressed = true;
    forgetFinger();
    if (navigator.userActivation.hasBeenActive) navigator.vibrate?.(15);
  }

  /** @param {PointerEvent} event */
  function lift(event) {
    // A busy page hears of a press late, and its timer has not fired. That must not open a mine.
    if (finger && event.timeStamp - finger.since >= LONG_PRESS_MS) longPress();
    forgetFinger();
  }

  function forgetFinger() {
    clearTimeout(finger?.timer);
    finger = undefined;
  }

  grid.element.addEventListener("mousedown", press, { signal });
  grid.element.addEventListener("mouseover", (event) => preview(grid.cellOf(event.target)), { signal });
  grid.element.addEventListener("mouseleave", () => preview(undefined), { signal });
  window.addEventListener("mouseup", letGo, { signal });
  grid.element.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
  grid.element.addEventListener("pointerdown", touch, { signal });
  grid.element.addEventListener("pointerup", lift, { signal });
  grid.element.addEventListener("pointercancel", forgetFinger, { signal });
  signal.addEventListener("abort", forgetFinger);
}

/**
 * Returns a cell and the eight places around it.
 * @param {Cell} cell
 */
function around({ row, col }) {
  return [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((right) => ({ row: row + down, col: col + right })));
}
