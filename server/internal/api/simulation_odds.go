package api

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/minesweeper/minesweeper/engine/solver"
)

// updateOdds writes the odds of game i, if it has changed since they were last written.
func (s *simulation) updateOdds(ctx context.Context, i int) error {
	if !s.games[i].staleOdds {
		return nil
	}
	err := s.writeOdds(ctx, i)
	s.games[i].staleOdds = err != nil
	return err
}

func (s *simulation) writeOdds(ctx context.Context, i int) error {
	odds, spec := s.part(s.response.Odds, i), s.Spec
	set := func(cell int, probability float64) {
		binary.LittleEndian.PutUint32(odds[cell*oddsBytes:], math.Float32bits(float32(probability)))
	}
	clear(odds)
	if !s.isPlaying(i) {
		return nil
	}

	analysis, err := solver.AnalyzeWith(ctx, s.position(i), spec.Mines, solver.Options{SkipSuggestion: true})
	if errors.Is(err, solver.ErrTooHard) {
		for cell := range s.cells() {
			set(cell, math.NaN())
		}
		return nil
	}
	if err != nil {
		return err
	}
	for cell, value := range s.part(s.boards, i) {
		if value == hiddenValue {
			set(cell, analysis.InteriorProbability)
		}
	}
	for _, cell := range analysis.Frontier {
		set(cell.Row*spec.Cols+cell.Col, cell.MineProbability)
	}
	return nil
}

// position returns game i as its player sees it.
func (s *simulation) position(i int) []string {
	if !s.games[i].dealt {
		return slices.Repeat([]string{strings.Repeat("E", s.Spec.Cols)}, s.Spec.Rows)
	}
	return s.games[i].Board()
}
