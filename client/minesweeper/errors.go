package minesweeper

import (
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/status"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

const errorDomain = "minesweeper"

// Reason returns why the service refused a call. It is unspecified if err is nil,
// came from the network or a proxy, or has a reason newer than this package.
func Reason(err error) pb.ErrorReason {
	return pb.ErrorReason(pb.ErrorReason_value["ERROR_REASON_"+errorInfo(err).GetReason()])
}

// Field returns the field of the request that an INVALID_FIELD error names, such
// as "spec.mines" or "moves[2].row". For any other error it returns "".
func Field(err error) string {
	for _, detail := range status.Convert(err).Details() {
		if bad, ok := detail.(*errdetails.BadRequest); ok && len(bad.GetFieldViolations()) > 0 {
			return bad.GetFieldViolations()[0].GetField()
		}
	}
	return ""
}

// errorInfo returns nil unless err came from the service itself.
func errorInfo(err error) *errdetails.ErrorInfo {
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok && info.GetDomain() == errorDomain {
			return info
		}
	}
	return nil
}
