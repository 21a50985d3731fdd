// Package engine holds the rules of Minesweeper. It does no I/O, reads no clock
// and draws all its randomness from a seed, so with a given seed the same calls
// always give the same game.
//
// Start a game with [New] or [FromLayout], make moves such as [Game.Reveal], and
// read the result with [Game.Board]. Cells are addressed by row and column, both
// from 0, row 0 at the top. A board is one string per row and one character per
// cell:
//
//	E    hidden                  F  flagged      ?  questioned
//	B    open, no adjacent mine  X  exploded mine
//	1-8  open, adjacent mines    M  mine         W  wrong flag
//
// M and W appear only once a game has ended, and so does X unless its [Rules] give
// it lives. A move costs what it changes, not the size of the board.
package engine
