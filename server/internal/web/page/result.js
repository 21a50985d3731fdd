// The end of a game: how it ended, and why.

import { overlays } from "./board.js";
import { find, findButton, hide, setText } from "./dom.js";
import { sentence } from "./proof.js";
import { attachReview } from "./review.js";
import { cause, clockTime, count, judge, place, playerName } from "./words.js";

/** @import {Cell, Game, Review} from "./contract.js" */
/** @import {Session} from "./main.js" */

/** @param {Session} session */
export function attachResult(session) {
  const { board, client, game, signal } = session;
  const panel = find("result");
  const detail = find("result-detail");
  const reviewButton = findButton("open-review");
  /** @type {Review | undefined} */
  let review;
  let ended = false;

  function draw() {
    const { title, text } = outcome(game.latest, game.spectator);
    document.body.dataset.end = game.latest.progress.state === "STATE_WON" ? "won" : "lost";
    panel.hidden = false;
    reviewButton.disabled = !review;
    setText(find("result-title"), title);
    find("result-text").replaceChildren(...sentence(board, text));

    const fatal = review?.guesses?.at(-1);
    if (!fatal?.exploded || fatal.version !== game.latest.progress.version) {
      board.overlay("mark", []);
      detail.replaceChildren();
      return;
    }
    const { kind, text: verdict } = judge(fatal);
    const by = (review?.players?.length ?? 0) > 1 ? [", played by ", playerName(fatal.player)] : [];
    board.overlay("mark", overlays(fatal.safeCell && [fatal.safeCell], "proved safe"));
    detail.replaceChildren(`That was ${kind.toLowerCase()}`, ...by, ". ", ...sentence(board, verdict));
    board.grid.bringIntoView(fatal.move);
  }

  async function onChange() {
    if (ended || !game.over) return;
    ended = true;
    draw();
    try {
      review = await client.call("ReviewGame", { gameId: game.id }, signal);
      draw();
      attachReview(session, review, draw);
    } catch (error) {
      if (!signal.aborted) setText(detail, `There is no review: ${cause(error)}.`);
    }
  }

  function close() {
    delete document.body.dataset.end;
    board.overlay("mark", []);
    board.overlay("pointed", []);
    hide(panel);
  }

  onChange();
  game.addEventListener("change", onChange, { signal });
  signal.addEventListener("abort", close);
}

/**
 * Tells the end from the game alone, so that a reload tells it the same way.
 * @param {Game} game
 * @param {boolean} spectator
 */
function outcome({ board, forked, progress, rules }, spectator) {
  const seconds = Number.parseFloat(progress.summary?.duration ?? "0");
  const time = seconds < 60 ? count(Number(seconds.toFixed(1)), "second") : clockTime(Math.floor(seconds));
  const left = `${count(progress.safeCellsLeft, "safe cell")} to go`;
  if (progress.state === "STATE_WON") {
    const text = `Every safe cell is open, in ${time}${forked ? " since the last undo" : ""}.`;
    return { title: spectator ? "The board is cleared" : "You won!", text };
  }
  if (progress.state === "STATE_RESIGNED") return { title: "Resigned", text: `A player gave up, with ${left}.` };
  if (progress.summary?.timedOut) return { title: "Out of time", text: `The limit of ${time} passed, with ${left}.` };
  if ((rules?.lives ?? 1) > 1) return { title: "Out of lives", text: `A mine took the last life, with ${left}.` };
  return { title: "Game over", text: `A mine exploded at ${place(firstExploded(board))}, with ${left}.` };
}

/**
 * @param {string[]} board
 * @returns {Cell}
 */
function firstExploded(board) {
  const row = board.findIndex((text) => text.includes("X"));
  return { row, col: board[row].indexOf("X") };
}
