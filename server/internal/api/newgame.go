package api

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
	"github.com/minesweeper/minesweeper/server/internal/games"
)

const (
	minSecretBytes, maxSecretBytes = 16, 256
	minRetention                   = time.Second
)

func (s *service) NewGame(ctx context.Context, request *pb.NewGameRequest) (*pb.NewGameResponse, error) {
	rules, err := parseRules(request)
	if err != nil {
		return nil, err
	}
	retention, err := parseRetention(request.Retention)
	if err != nil {
		return nil, err
	}
	if err := checkSecret(request.OwnerSecret); err != nil {
		return nil, err
	}

	var game games.NewGame
	switch {
	case request.Fork != nil:
		game, err = s.gameFromFork(ctx, request)
	case len(request.Layout) == 0:
		game, err = s.gameFromSpec(ctx, request.Spec)
	case request.Spec == nil:
		game, err = s.gameFromLayout(ctx, request.Layout)
	default:
		err = invalid("layout", "is set together with spec; set only one of them")
	}
	if err != nil {
		return nil, err
	}
	game.Header.Rules, game.Header.Retention, game.Secret = rules, retention, request.OwnerSecret
	if err := checkFairRules(&game.Header); err != nil {
		return nil, err
	}

	return s.games.Create(ctx, game)
}

func (s *service) gameFromSpec(ctx context.Context, spec *pb.BoardSpec) (games.NewGame, error) {
	header, err := s.parseSpec(spec, MaxCells)
	if err != nil || header.Start == nil {
		return games.NewGame{Header: header}, err
	}
	addBoard := func(header *gamelog.Header) error {
		return dealAndUse(ctx, header, gamelog.BoardBytes(header.Spec)/4, func(game *engine.Game) error {
			header.Board = game.Bitmaps()
			return nil
		})
	}
	return games.NewGame{Header: header, Complete: addBoard}, nil
}

// gameFromLayout keeps nothing charged to the call, as the packed board is at most a
// quarter of the request.
func (s *service) gameFromLayout(ctx context.Context, layout []string) (games.NewGame, error) {
	spec := engine.Spec{Rows: len(layout), Cols: len(layout[0]), FirstReveal: engine.FirstRevealUnprotected}
	if err := s.checkCells("layout", spec.Rows, spec.Cols, MaxCells); err != nil {
		return games.NewGame{}, err
	}
	var board engine.Bitmaps
	cost := admission.Cost{Temporary: gamelog.BoardBytes(spec) + gamelog.TextBytes(spec.Rows, spec.Cols)}
	err := admission.Do(ctx, cost, func() error {
		game, err := engine.FromLayout(layout)
		if err != nil {
			return err
		}
		spec.Mines, board = game.Mines(), game.Bitmaps()
		return nil
	})
	return games.NewGame{Header: gamelog.Header{Spec: spec, Board: board}}, err
}

func (s *service) gameFromFork(ctx context.Context, request *pb.NewGameRequest) (games.NewGame, error) {
	if request.Spec != nil || len(request.Layout) > 0 {
		return games.NewGame{}, invalid("fork", "is set together with spec or layout; set only one of them")
	}
	source, idErr := parseID("fork.game_id", request.Fork.GameId)
	if err := cmp.Or(checkVersion("fork.version", request.Fork.Version), idErr); err != nil {
		return games.NewGame{}, err
	}
	fork := games.Fork{Source: source, Version: request.Fork.Version, OwnRules: request.Rules != nil}
	addPosition := func(header *gamelog.Header) error {
		if err := s.games.CompleteFork(ctx, fork, header); err != nil {
			return err
		}
		return cmp.Or(s.checkCells("fork", header.Spec.Rows, header.Spec.Cols, MaxCells), checkFairRules(header))
	}
	return games.NewGame{Header: fork.Header(), Complete: addPosition}, nil
}

func parseRules(request *pb.NewGameRequest) (engine.Rules, error) {
	limit, err := parseDuration("rules.time_limit", request.Rules.GetTimeLimit())
	if err != nil {
		return engine.Rules{}, err
	}
	rules := engine.Rules{
		Lives:                 int(request.Rules.GetLives()),
		TimeLimit:             limit,
		StartClockAtFirstMove: request.Rules.GetStartClockAtFirstMove(),
		ForgiveForcedGuesses:  request.Rules.GetForgiveForcedGuesses(),
		PunishNeedlessGuesses: request.Rules.GetPunishNeedlessGuesses(),
		KeepMinesHidden:       request.KeepMinesHidden,
	}
	return rules, rules.Validate()
}

func parseRetention(duration *durationpb.Duration) (time.Duration, error) {
	retention, err := parseDuration("retention", duration)
	if err == nil && retention != 0 && retention < minRetention {
		return 0, invalid("retention", fmt.Sprintf("%v is too short; the least is %v", retention, minRetention))
	}
	return retention, err
}

// parseDuration returns 0 only if the field is unset.
func parseDuration(field string, duration *durationpb.Duration) (time.Duration, error) {
	switch {
	case duration == nil:
		return 0, nil
	case !duration.IsValid():
		return 0, invalid(field, fmt.Sprintf("%d seconds and %d nanoseconds are no valid duration", duration.Seconds, duration.Nanos))
	case duration.AsDuration() <= 0:
		return 0, invalid(field, fmt.Sprintf("%v is not positive; give a longer time, or leave it unset", duration.AsDuration()))
	}
	return duration.AsDuration(), nil
}

func checkSecret(secret string) error {
	if secret != "" && (len(secret) < minSecretBytes || len(secret) > maxSecretBytes) {
		return invalid("owner_secret", fmt.Sprintf("is %d bytes long; %d to %d are allowed", len(secret), minSecretBytes, maxSecretBytes))
	}
	return nil
}
