// Hints: the proof of a safe cell, a step at a time, or the best guess where there is none.

import { overlays } from "./board.js";
import { find, findButton, hide, setText } from "./dom.js";
import { isBegun, knowledge, position } from "./game.js";
import { proofMarks, sentence } from "./proof.js";
import { cause, percent, place } from "./words.js";

/** @import {Overlay} from "./board.js" */
/** @import {Session} from "./main.js" */

/** @typedef {{title: string, text: string, marks: Overlay[]}} Page */

/** @param {Session} session */
export function attachHint({ board, client, game, signal }) {
  const panel = find("hint");
  const button = findButton("ask-hint");
  /** @type {(() => Page)[]} */
  let pages = [];
  let index = 0;
  /** @type {{knowledge: string, request: AbortController} | undefined} The hint that is shown or on its way. */
  let asked;

  /**
   * @param {AbortSignal} signal
   * @returns {Promise<(() => Page)[]>}
   */
  async function fetchPages(signal) {
    const { latest } = game;
    if (!isBegun(latest) && !latest.forked && latest.firstReveal !== "FIRST_REVEAL_UNPROTECTED") {
      return [() => ({ title: "Start anywhere", text: "The first cell that you open is always safe.", marks: [] })];
    }
    const { steps = [] } = await client.call("Explain", position(latest), signal);
    if (steps.length > 0) {
      return steps.map(({ text }, step) => () => ({
        title: steps.length > 1 ? `Hint, step ${step + 1} of ${steps.length}` : "Hint",
        text,
        marks: proofMarks(board, steps.slice(0, step + 1)),
      }));
    }
    const { suggestion } = await client.call("Analyze", position(latest), signal);
    if (!suggestion) throw new Error("every hidden cell is a mine");
    const best = `The best is ${place(suggestion)}, with a risk of ${percent(suggestion.mineProbability)}.`;
    const forgiven = latest.rules?.forgiveForcedGuesses ? " The rules will forgive it." : "";
    const text = `No cell is proved safe. ${best}${forgiven}`;
    return [() => ({ title: "A guess is needed", text, marks: overlays([suggestion], "guess") })];
  }

  /** @param {number} by */
  function turn(by) {
    index = (index + by + pages.length) % pages.length;
    const { title, text, marks } = pages[index]();
    board.overlay("mark", marks);
    panel.hidden = false;
    find("hint-steps").hidden = pages.length < 2;
    setText(find("hint-title"), title);
    find("hint-text").replaceChildren(...sentence(board, text));
    const last = marks.at(-1);
    if (last) board.grid.bringIntoView(last, "center");
  }

  async function ask() {
    if (pages.length > 0) turn(1);
    if (asked) return;
    const request = new AbortController();
    asked = { knowledge: knowledge(game.latest), request };
    try {
      pages = await fetchPages(request.signal);
    } catch (error) {
      if (request.signal.aborted) return;
      pages = [() => ({ title: "No hint", text: `The server says: ${cause(error)}.`, marks: [] })];
    }
    index = 0;
    turn(0);
  }

  function close() {
    if (!asked) return;
    asked.request.abort();
    asked = undefined;
    pages = [];
    board.overlay("mark", []);
    board.overlay("pointed", []);
    hide(panel);
  }

  // A hint outlasts flags, so that its mines can be flagged while it is read.
  function onChange() {
    button.disabled = game.over;
    if (asked?.knowledge !== knowledge(game.latest)) close();
  }

  onChange();
  game.addEventListener("change", onChange, { signal });
  button.addEventListener("click", ask, { signal });
  find("hint-back").addEventListener("click", () => turn(-1), { signal });
  find("hint-next").addEventListener("click", () => turn(1), { signal });
  find("hint-close").addEventListener("click", close, { signal });
  signal.addEventListener("abort", close);
}
