package transport

import (
	"google.golang.org/grpc"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/admission"
)

// A method is one RPC, as both transports serve it.
type method struct {
	admission.Method
	fullName string // such as /minesweeper.v1.MinesweeperService/Reveal
	handle   func(*call) error
}

// These two tables are all that is particular to an RPC. One that is in neither needs a
// token, and has every guard.
var (
	// playMethods name a game, whose ID can be their only credential.
	playMethods = map[string]bool{
		pb.MinesweeperService_Reveal_FullMethodName:     true,
		pb.MinesweeperService_Play_FullMethodName:       true,
		pb.MinesweeperService_GetGame_FullMethodName:    true,
		pb.MinesweeperService_Watch_FullMethodName:      true,
		pb.MinesweeperService_ReviewGame_FullMethodName: true,
	}
	longLivedMethods = map[string]bool{
		pb.MinesweeperService_ReviewGame_FullMethodName: true,
		pb.MinesweeperService_Simulate_FullMethodName:   true,
	}
)

// newMethods returns a service's methods. Each reads and writes only through its [call].
func (s *Server) newMethods(service *grpc.ServiceDesc, implementation any) (methods []*method) {
	add := func(name string, kind admission.Method, handle func(*call) error) {
		m := &method{Method: kind, fullName: "/" + service.ServiceName + "/" + name, handle: handle}
		m.Health = service.ServiceName == healthpb.Health_ServiceDesc.ServiceName
		m.Public = m.Health || (s.config.PublicPlay && playMethods[m.fullName])
		m.LongLived = longLivedMethods[m.fullName]
		methods = append(methods, m)
	}
	for _, unary := range service.Methods {
		add(unary.MethodName, admission.Method{}, func(c *call) error {
			response, err := unary.Handler(implementation, c.ctx, c.RecvMsg, nil)
			if err != nil {
				return err
			}
			return c.SendMsg(response)
		})
	}
	for _, stream := range service.Streams {
		add(stream.StreamName, admission.Method{Stream: true, ClientStream: stream.ClientStreams}, func(c *call) error {
			return stream.Handler(implementation, c)
		})
	}
	return methods
}
