// The game's title, its counters and its clock, and what a screen reader hears of each move.

import { symbolName } from "./board.js";
import { find, setText } from "./dom.js";
import { knowledge } from "./game.js";
import { describe } from "./settings.js";
import { recall } from "./storage.js";
import { clockTime, count } from "./words.js";

/** @import {Game} from "./contract.js" */
/** @import {Session} from "./main.js" */

const TICK_MS = 200;
const HURRY_SECONDS = 10;

/** @param {Session} session */
export function attachStatus({ board, client, game, signal }) {
  const clock = find("clock");
  let announced = game.latest;

  function drawClock() {
    const limit = Number.parseFloat(game.latest.rules?.timeLimit ?? "0");
    const elapsed = secondsPlayed(game.latest, client.now());
    const left = Math.max(limit - elapsed, 0);
    setText(clock, clockTime(limit ? Math.ceil(left) : Math.floor(elapsed)));
    clock.classList.toggle("hurry", limit > 0 && left <= HURRY_SECONDS);
    setText(find("clock-label"), limit ? "Time left" : "Time");
  }

  function draw() {
    const { minesLeft, livesLeft } = game.shown.progress;
    setText(find("mines-left"), String(minesLeft));
    setText(find("lives-left"), String(livesLeft));
    find("lives").hidden = (game.latest.rules?.lives ?? 1) < 2;
    drawClock();
  }

  function announce() {
    if (knowledge(game.latest) === knowledge(announced)) return;
    const [before, after] = [announced.progress, game.latest.progress];
    announced = game.latest;
    const opened = count(before.safeCellsLeft - after.safeCellsLeft, "cell");
    const here = symbolName(board.symbolOf(board.grid.cursor));
    const exploded = before.livesLeft === after.livesLeft ? "" : ` A mine exploded. Lives left: ${after.livesLeft}.`;
    setText(find("announcer"), `${here}. ${opened} opened, ${after.safeCellsLeft} to go.${exploded}`);
  }

  // A fork does not say how its board was dealt, but the browser that made it knows.
  const title = describe({ ...game.latest, ...recall(game.id)?.settings.spec });
  setText(find("title"), title);
  setText(find("announcer"), "");
  document.title = `${game.spectator ? "Watching: " : ""}${title} – Minesweeper`;
  draw();
  game.addEventListener("change", draw, { signal });
  game.addEventListener("change", announce, { signal });
  const ticker = setInterval(drawClock, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(ticker));
}

/**
 * @param {Game} game
 * @param {number} now
 */
function secondsPlayed({ progress: { startTime, summary } }, now) {
  if (summary) return Number.parseFloat(summary.duration);
  return startTime ? Math.max(now - Date.parse(startTime), 0) / 1000 : 0;
}
