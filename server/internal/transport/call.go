package transport

import (
	"context"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/api"
)

// A call decodes the requests of an admitted call and encodes its replies, so that their
// sizes are known and their errors have reasons. The transports' codecs only move bytes.
type call struct {
	*admission.Call
	method string
	// json tells that the request was JSON, and so replies are.
	json bool
}

// A rawRequest is what a codec reads into.
type rawRequest struct {
	data []byte
	json bool
}

// A rawReply is what a codec writes. Its transport tells call when it has been written.
type rawReply struct {
	data []byte
	call *call
}

// A readFunc waits for the next request, and gives the codec a *rawRequest to fill.
type readFunc func(raw any) error

// receive reads the next request into message.
func (c *call) receive(ctx context.Context, read readFunc, message any) error {
	return c.Receive(ctx, &requestReader{ctx: ctx, call: c, read: read, message: message.(proto.Message)})
}

// A requestReader is the [admission.Reader] of both transports.
type requestReader struct {
	ctx     context.Context
	call    *call
	read    readFunc
	raw     rawRequest
	message proto.Message
}

func (r *requestReader) Read() error { return r.read(&r.raw) }

func (r *requestReader) Interrupt(cause error) {
	if e, isHTTP := r.ctx.Value(exchangeKey{}).(*exchange); isHTTP {
		e.setReadDeadline(time.Now())
		return
	}
	result, _ := api.Status(cause)
	setReasonTrailer(r.ctx, result)
	endStream(r.ctx, result)
}

func (r *requestReader) Decode() (admission.Size, error) {
	wire := r.raw.data
	r.raw.data = nil // a stopped timer may keep r for a while
	data, err := decompress(r.ctx, wire)
	if err != nil {
		return admission.Size{Wire: len(wire)}, err
	}
	decode := api.Decode
	if r.raw.json {
		r.call.json = true
		decode = api.DecodeJSON
	}
	bytes, err := decode(data, r.message)
	decompressed := len(data) - len(wire) // which is charged already
	return admission.Size{Bytes: bytes - decompressed, Wire: len(wire)}, err
}

// queue encodes a reply, which is a message or an [api.Encoded], and charges it.
func (c *call) queue(response any) (*rawReply, error) {
	data, err := c.encode(response)
	if err != nil {
		return nil, err
	}
	c.Queued(len(data))
	return &rawReply{data: data, call: c}, nil
}

func (c *call) encode(response any) ([]byte, error) {
	binary, isEncoded := response.(api.Encoded)
	switch {
	case isEncoded && c.json:
		message := dynamicpb.NewMessage(methodDescriptor(c.method).Output())
		if err := proto.Unmarshal(binary, message); err != nil {
			return nil, err
		}
		return protojson.Marshal(message)
	case isEncoded:
		return binary, nil
	case c.json:
		return protojson.Marshal(response.(proto.Message))
	default:
		return proto.Marshal(response.(proto.Message))
	}
}

// methodDescriptor describes a registered method, such as /package.Service/Method.
func methodDescriptor(fullMethod string) protoreflect.MethodDescriptor {
	name := strings.ReplaceAll(fullMethod[1:], "/", ".")
	descriptor, err := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(name))
	if err != nil {
		panic(err) // generated code registers every method
	}
	return descriptor.(protoreflect.MethodDescriptor)
}
