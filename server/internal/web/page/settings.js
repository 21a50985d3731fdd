// The kinds of game: the dialog that chooses one, and their names.

import { find, findAs, findButton, focusBoard, setText } from "./dom.js";
import { load, save } from "./storage.js";
import { cause } from "./words.js";

/** @import {Game, Settings} from "./contract.js" */

const PRESETS = [
  { name: "Beginner", rows: 9, cols: 9, mines: 10 },
  { name: "Intermediate", rows: 16, cols: 16, mines: 40 },
  { name: "Expert", rows: 16, cols: 30, mines: 99 },
];

const dialog = findAs("new-dialog", HTMLDialogElement);
const form = findAs("new-form", HTMLFormElement);

/** @returns {Record<string, string>} */
function fields() {
  return Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));
}

/**
 * Returns the settings in the dialog, which at first are the last ones that made a game.
 * @returns {Settings}
 */
export function chosenSettings() {
  const { size, mode, grade, lives, seconds, ...custom } = fields();
  const { rows, cols, mines } = PRESETS.find(({ name }) => name === size) ?? custom;
  return {
    spec: {
      rows: Number(rows),
      cols: Number(cols),
      mines: Number(mines),
      noGuess: mode === "no-guess",
      difficulty: grade || undefined,
    },
    rules: {
      lives: Number(lives),
      timeLimit: seconds ? `${seconds}s` : undefined,
      startClockAtFirstMove: true,
      forgiveForcedGuesses: mode === "fair",
      punishNeedlessGuesses: mode === "fair",
    },
  };
}

/**
 * Returns the settings for another game of the same kind.
 * @param {Game} game
 * @returns {Settings}
 */
export function settingsOf({ rows, cols, mines, noGuess, difficulty, rules }) {
  return { spec: { rows, cols, mines, noGuess, difficulty }, rules };
}

/**
 * Names a game, as in "Expert · Fair".
 * @param {Game} game
 */
export function describe({ rows, cols, mines, noGuess, difficulty, rules = {} }) {
  const preset = PRESETS.find((preset) => preset.rows === rows && preset.cols === cols && preset.mines === mines);
  const parts = [preset?.name ?? `${rows} × ${cols}`];
  if (difficulty) parts.push(`No guessing, ${difficulty.replace("DIFFICULTY_", "").toLowerCase()}`);
  else if (noGuess) parts.push("No guessing");
  if (rules.forgiveForcedGuesses && rules.punishNeedlessGuesses) parts.push("Fair");
  else if (rules.forgiveForcedGuesses) parts.push("Forced guesses forgiven");
  else if (rules.punishNeedlessGuesses) parts.push("Needless guesses punished");
  return parts.length > 1 ? parts.join(" · ") : `${parts[0]} · Classic`;
}

/** Enables only the fields that the choices call for. The others are neither checked nor read. */
function enableFields() {
  const { size, mode } = fields();
  findAs("custom", HTMLFieldSetElement).disabled = size !== "Custom";
  findAs("grades", HTMLFieldSetElement).disabled = mode !== "no-guess";
  const { rows, cols } = fields();
  findAs("mines", HTMLInputElement).max = rows && cols ? String(Number(rows) * Number(cols) - 1) : "";
}

/** @param {(settings: Settings) => Promise<void>} start Makes a game, or throws why it cannot. */
export function attachSettings(start) {
  const button = findButton("start");
  const problem = find("new-problem");
  for (const [name, value] of Object.entries(load().form ?? {})) {
    const field = form.elements.namedItem(name);
    if (field && "value" in field) field.value = value;
  }
  enableFields();
  form.addEventListener("input", enableFields);

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    setText(problem, "");
    try {
      await start(chosenSettings());
      save({ form: fields() });
      dialog.close();
      focusBoard();
    } catch (error) {
      setText(problem, `The server cannot deal that: ${cause(error)}.`);
    } finally {
      button.ariaBusy = null;
    }
  });
  for (const id of ["new-game", "notice-new"]) find(id).addEventListener("click", () => dialog.showModal());
}
