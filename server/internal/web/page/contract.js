// The messages of minesweeper.proto in their JSON form, as far as the page uses them. JSON
// leaves out empty lists, false and empty text. Only the type checker reads this file.

/**
 * @typedef {{row: number, col: number}} Cell
 * @typedef {Cell & {mineProbability: number}} CellOdds
 * @typedef {"ACTION_REVEAL" | "ACTION_CHORD" | "ACTION_FLAG" | "ACTION_QUESTION" | "ACTION_UNMARK" | "ACTION_RESIGN"} Action
 * @typedef {Cell & {action: Action}} Move A resignation has no row or column.
 * @typedef {"STATE_PLAYING" | "STATE_WON" | "STATE_LOST" | "STATE_RESIGNED"} State
 */

/**
 * @typedef {object} Rules
 * @property {number} [lives]
 * @property {string} [timeLimit] Seconds, as in "90s".
 * @property {boolean} [startClockAtFirstMove]
 * @property {boolean} [forgiveForcedGuesses]
 * @property {boolean} [punishNeedlessGuesses]
 */

/**
 * @typedef {object} Settings The part of a NewGameRequest that a player chooses.
 * @property {{rows: number, cols: number, mines: number, noGuess?: boolean, difficulty?: string}} spec
 * @property {Rules} [rules]
 */

/**
 * @typedef {object} Progress
 * @property {State} state
 * @property {number} version
 * @property {number} safeCellsLeft
 * @property {number} minesLeft
 * @property {number} [livesLeft]
 * @property {string} [startTime]
 * @property {{duration: string, bbbv?: number, timedOut?: boolean}} [summary]
 */

/**
 * @typedef {object} Game
 * @property {string} watchId
 * @property {number} rows
 * @property {number} cols
 * @property {number} mines
 * @property {string[]} board
 * @property {Progress} progress
 * @property {string} createTime
 * @property {string} [firstReveal]
 * @property {Rules} [rules]
 * @property {boolean} [noGuess]
 * @property {string} [difficulty]
 * @property {boolean} [forked]
 */

/**
 * @typedef {object} Update
 * @property {Progress} progress
 * @property {number} baseVersion
 * @property {Cell & {board: string[]}} [patch]
 * @property {Move} [move]
 * @property {string} [player]
 */

/**
 * @typedef {object} Deduction
 * @property {Cell[]} [numbers]
 * @property {Cell[]} [safe]
 * @property {Cell[]} [mines]
 * @property {string} text
 */

/**
 * @typedef {object} Analysis
 * @property {Cell[]} [safe]
 * @property {Cell[]} [certainMines]
 * @property {CellOdds[]} [frontier]
 * @property {number} [interiorMineProbability]
 * @property {CellOdds} [suggestion]
 */

/**
 * @typedef {object} Guess
 * @property {number} version
 * @property {Move} move
 * @property {string} [player]
 * @property {number} mineProbability
 * @property {number} lowestProbability
 * @property {boolean} [exploded]
 * @property {Cell} [safeCell]
 * @property {boolean} [minesMoved]
 */

/**
 * @typedef {object} Review
 * @property {{bbbv: number, bbbvSolved: number, bbbvAtStart: number, zini?: number}} [board]
 * @property {{player?: string, reveals: number, chords: number, marks: number, cellsOpened: number}[]} [players]
 * @property {Guess[]} [guesses]
 * @property {boolean} [guessesIncomplete]
 */

/** @typedef {{snapshot?: Game, update?: Update}} WatchResponse */

/**
 * @typedef {object} Replies The reply of each unary call.
 * @property {{gameId: string, ownerId: string, game: Game}} NewGame
 * @property {{game: Game}} GetGame
 * @property {{update: Update, outcomes: string[]}} Play
 * @property {Analysis} Analyze
 * @property {{steps?: Deduction[]}} Explain
 * @property {Review} ReviewGame
 */

export {};
