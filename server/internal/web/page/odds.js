// Lays each cell's chance of a mine over the board that is shown, and keeps it up to date.

import { overlays } from "./board.js";
import { find, flip, isPressed, setText } from "./dom.js";
import { knowledge, position } from "./game.js";
import { cause, percent, percentage } from "./words.js";

/** @import {Analysis} from "./contract.js" */
/** @import {Session} from "./main.js" */

/** @param {Session} session */
export function attachOdds({ board, client, game, signal }) {
  const toggle = find("show-odds");
  const legend = find("odds-legend");
  /** The position whose odds are shown or on their way, or "" for none. */
  let wanted = "";
  let request = new AbortController();

  /**
   * @param {Analysis} analysis
   * @param {string} text
   */
  function draw({ frontier = [], safe, certainMines }, text) {
    const odds = [
      ...frontier.map((cell) => ({ ...cell, value: String(percentage(cell.mineProbability)) })),
      ...overlays(safe, "0"),
      ...overlays(certainMines, "100"),
    ];
    board.overlay("odds", odds);
    board.overlay(
      "risk",
      odds.map((cell) => ({ ...cell, value: band(Number(cell.value)) })),
    );
    setText(legend, text);
  }

  async function update() {
    const { shown } = game;
    const now = isPressed(toggle) && shown.progress.state === "STATE_PLAYING" ? knowledge(shown) : "";
    if (now === wanted) return;
    wanted = now;
    request.abort();
    if (!wanted) return draw({}, "");

    request = new AbortController();
    const current = request.signal;
    board.grid.element.classList.add("stale-odds");
    try {
      const analysis = await client.call("Analyze", position(shown), current);
      const rest = analysis.interiorMineProbability ?? 0;
      const others = rest > 0 && rest < 1 ? ` Every other hidden cell has ${percent(rest)}.` : "";
      draw(analysis, `Small figures are the chance of a mine, in percent.${others}`);
    } catch (error) {
      if (current.aborted) return;
      draw({}, `No odds: ${cause(error)}.`);
    }
    board.grid.element.classList.remove("stale-odds");
  }

  function onToggle() {
    flip(toggle);
    update();
  }

  function close() {
    request.abort();
    draw({}, "");
  }

  update();
  game.addEventListener("change", update, { signal });
  toggle.addEventListener("click", onToggle, { signal });
  signal.addEventListener("abort", close);
}

/**
 * Names the shade of a cell.
 * @param {number} percentage
 */
function band(percentage) {
  if (percentage === 0) return "none";
  if (percentage < 25) return "low";
  if (percentage < 60) return "middle";
  return percentage < 100 ? "high" : "certain";
}
