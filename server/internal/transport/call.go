package transport

import (
	"context"
	"strings"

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
	var raw rawRequest
	wait := func() error { return read(&raw) }
	return c.Receive(ctx, wait, func() (size admission.Size, err error) {
		decode := api.Decode
		if raw.json {
			c.json = true
			decode = api.DecodeJSON
		}
		size.Wire = len(raw.data)
		data, err := decompress(ctx, raw.data)
		if err != nil {
			return size, err
		}
		size.Bytes, err = decode(data, message.(proto.Message))
		size.Bytes -= len(data) - len(raw.data) // decompress has charged that
		return size, err
	})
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
