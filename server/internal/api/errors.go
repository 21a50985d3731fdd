package api

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/protoadapt"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
	"github.com/minesweeper/minesweeper/server/internal/games"
)

// plainErrors are those whose status needs no details but the reason.
var plainErrors = []struct {
	is     error
	code   codes.Code
	reason pb.ErrorReason
}{
	{games.ErrNotFound, codes.NotFound, pb.ErrorReason_ERROR_REASON_GAME_NOT_FOUND},
	{engine.ErrGameOver, codes.FailedPrecondition, pb.ErrorReason_ERROR_REASON_GAME_OVER},
	{games.ErrGameNotOver, codes.FailedPrecondition, pb.ErrorReason_ERROR_REASON_GAME_NOT_OVER},
	{gamelog.ErrVersionMismatch, codes.Aborted, pb.ErrorReason_ERROR_REASON_VERSION_MISMATCH},
	{gamelog.ErrFutureVersion, codes.OutOfRange, pb.ErrorReason_ERROR_REASON_FUTURE_VERSION},
	{gamelog.ErrRequestIDReused, codes.InvalidArgument, pb.ErrorReason_ERROR_REASON_REQUEST_ID_REUSED},
	{games.ErrNotAllowed, codes.PermissionDenied, pb.ErrorReason_ERROR_REASON_NOT_ALLOWED},
	{games.ErrSecretReused, codes.AlreadyExists, pb.ErrorReason_ERROR_REASON_SECRET_REUSED},
	{solver.ErrImpossible, codes.InvalidArgument, pb.ErrorReason_ERROR_REASON_IMPOSSIBLE_POSITION},
	{solver.ErrTooHard, codes.ResourceExhausted, pb.ErrorReason_ERROR_REASON_TOO_HARD},
	{admission.ErrBadToken, codes.Unauthenticated, pb.ErrorReason_ERROR_REASON_BAD_TOKEN},
	{admission.ErrOverloaded, codes.Unavailable, pb.ErrorReason_ERROR_REASON_TRY_AGAIN},
	{admission.ErrStopping, codes.Unavailable, pb.ErrorReason_ERROR_REASON_TRY_AGAIN},
	{admission.ErrSlowRequest, codes.Unavailable, pb.ErrorReason_ERROR_REASON_TRY_AGAIN},
	{admission.ErrStalled, codes.Unavailable, pb.ErrorReason_ERROR_REASON_TRY_AGAIN},
	{games.ErrUnavailable, codes.Unavailable, pb.ErrorReason_ERROR_REASON_TRY_AGAIN},
}

// Status is the one place where an error becomes a status. It reports a fault of
// the server, whose cause belongs in the log and not in the reply.
func Status(err error) (result *status.Status, fault bool) {
	for _, plain := range plainErrors {
		if errors.Is(err, plain.is) {
			return describe(plain.code, err.Error(), errorInfo(plain.reason)), false
		}
	}
	if bad, ok := errors.AsType[*engine.FieldError](err); ok {
		violation := &errdetails.BadRequest_FieldViolation{Field: bad.Field, Description: bad.Problem}
		return describe(codes.InvalidArgument, err.Error(), errorInfo(pb.ErrorReason_ERROR_REASON_INVALID_FIELD),
			&errdetails.BadRequest{FieldViolations: []*errdetails.BadRequest_FieldViolation{violation}}), false
	}
	if limit, ok := errors.AsType[*gamelog.LimitError](err); ok {
		info := errorInfo(pb.ErrorReason_ERROR_REASON_LIMIT_REACHED)
		info.Metadata = map[string]string{"limit": limit.Limit}
		return describe(codes.ResourceExhausted, err.Error(), info), false
	}
	if fromGRPC, ok := status.FromError(err); ok {
		return fromGRPC, false
	}
	serverFault := errorInfo(pb.ErrorReason_ERROR_REASON_SERVER_FAULT)
	switch {
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return status.FromContextError(err), false
	case errors.Is(err, games.ErrCorrupt):
		return describe(codes.DataLoss, "the stored game is damaged; the server's log says how", serverFault), true
	case errors.Is(err, games.ErrNewerFormat):
		return describe(codes.Internal, err.Error(), serverFault), true
	default:
		return describe(codes.Internal, "the server failed; its log says how", serverFault), true
	}
}

// Recover turns a panic into an error with its stack. It must be what is deferred.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
	}
}

// Reason returns the reason of a status, or "" if it has none.
func Reason(of *status.Status) string {
	for _, detail := range of.Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok {
			return info.Reason
		}
	}
	return ""
}

func errorInfo(reason pb.ErrorReason) *errdetails.ErrorInfo {
	return &errdetails.ErrorInfo{Domain: "minesweeper", Reason: strings.TrimPrefix(reason.String(), "ERROR_REASON_")}
}

func describe(code codes.Code, message string, details ...protoadapt.MessageV1) *status.Status {
	plain := status.New(code, message)
	if detailed, err := plain.WithDetails(details...); err == nil {
		return detailed
	}
	return plain
}
