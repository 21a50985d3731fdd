// Playing together: the links, the player's name, and the moves of others.

import { find, findAs, make, setText } from "./dom.js";
import { load, recall, save } from "./storage.js";
import { place, playerName } from "./words.js";

/** @import {Action, Move} from "./contract.js" */
/** @import {Session} from "./main.js" */

const NAME_BYTES = 64;

/** @type {Record<Action, string>} */
const VERBS = {
  ACTION_REVEAL: "opened",
  ACTION_CHORD: "opened around",
  ACTION_FLAG: "flagged",
  ACTION_QUESTION: "questioned",
  ACTION_UNMARK: "unmarked",
  ACTION_RESIGN: "resigned",
};

/**
 * Cuts a name to the whole characters that fit the service's limit, which counts bytes.
 * @param {string} name
 */
function fitName(name) {
  const { read } = new TextEncoder().encodeInto(name, new Uint8Array(NAME_BYTES));
  return name.slice(0, read).toWellFormed();
}

/**
 * A link holds its ID in the fragment, which browsers send to no server, and nothing else.
 * @param {string} id
 */
const linkTo = (id) => `${location.origin}${location.pathname}#${id}`;

/** @param {Session} session */
export function attachTogether({ board, game, signal }) {
  const dialog = findAs("share-dialog", HTMLDialogElement);
  const nameField = findAs("player", HTMLInputElement);
  const activity = find("activity");
  const tags = find("tags");
  /** @type {Map<string, HTMLElement>} Each player's tag, while it shows. */
  const tagOf = new Map();

  /** @param {string} name */
  function setName(name) {
    game.queue.player = fitName(name);
    if (nameField.value !== game.queue.player) nameField.value = game.queue.player;
    save({ player: game.queue.player });
  }

  /**
   * @param {Move} move
   * @param {string} player
   */
  function showMove(move, player) {
    const resigned = move.action === "ACTION_RESIGN";
    activity.replaceChildren(playerName(player), ` ${VERBS[move.action]}${resigned ? "" : ` ${place(move)}`}`);
    if (resigned) return;
    const tag = make("div", move.row === 0 ? "tag below" : "tag", playerName(player));
    tag.classList.toggle("leftwards", move.col > board.grid.cols / 2);
    tag.style.setProperty("--row", String(move.row));
    tag.style.setProperty("--col", String(move.col));
    tag.style.setProperty("--hue", String(hue(player)));
    tag.addEventListener("animationend", () => {
      tag.remove();
      tagOf.delete(player);
    });
    tagOf.get(player)?.remove();
    tagOf.set(player, tag);
    tags.append(tag);
  }

  /**
   * @param {"play" | "watch"} kind
   * @param {string} id
   */
  function offerLink(kind, id) {
    const field = findAs(`${kind}-link`, HTMLInputElement);
    const button = find(`copy-${kind}`);
    const copy = () => {
      field.select();
      // navigator.clipboard does not exist on plain HTTP.
      if (document.execCommand("copy")) setText(button, "Copied");
    };
    field.value = linkTo(id);
    button.addEventListener("click", copy, { signal });
    dialog.addEventListener("close", () => setText(button, "Copy"), { signal });
  }

  setName(load().player ?? `Guest ${Math.floor(100 + Math.random() * 900)}`);
  offerLink("play", game.id);
  offerLink("watch", game.latest.watchId);
  activity.replaceChildren();
  tags.replaceChildren();
  if (game.playable && !recall(game.id)) {
    activity.append("You play as ", playerName(game.queue.player), ". Share lets you change the name.");
  }
  game.onOthersMove = showMove;
  nameField.addEventListener("input", () => setName(nameField.value), { signal });
  find("share").addEventListener("click", () => dialog.showModal(), { signal });
}

/** @type {Map<string, number>} */
const hues = new Map();

/**
 * Gives each player a colour far from those of the players before.
 * @param {string} player
 */
function hue(player) {
  const GOLDEN_ANGLE = 137.5;
  if (!hues.has(player)) hues.set(player, 310 + hues.size * GOLDEN_ANGLE);
  return hues.get(player);
}
