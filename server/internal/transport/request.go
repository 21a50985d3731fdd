package transport

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"io"
	"sync"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/api"
)

const (
	// prefixBytes is the flags and the length that come before a message.
	prefixBytes = 5
	// ordinaryBytes is more than a request of a hundred moves takes.
	ordinaryBytes = 1280
	// unreservedBytes is what any call may read, since the limits on calls bound that.
	unreservedBytes = 16 << 10
)

var errTooLarge = status.Errorf(codes.ResourceExhausted, "the request is too large; at most %d bytes are allowed", admission.MaxRequestBytes)

// RecvMsg reads and decodes the next request, each step once it has the memory.
func (c *call) RecvMsg(request any) error {
	c.receiving.Store(true)
	defer c.receiving.Store(false)
	if err := c.admission.Err(); err != nil {
		return err // it came too early to interrupt anything
	}
	if c.received {
		c.admission.NextRequest()
	}
	read := c.readPrefixed
	if c.bare {
		read = c.readBare
	}
	data, err := read()
	if err != nil {
		return err
	}
	c.received = true
	size, err := c.decode(data, request.(proto.Message))
	if err != nil {
		return err
	}
	return c.admission.Received(size, api.GameNamed(request.(proto.Message)))
}

// readPrefixed returns io.EOF at the end of a client stream. For any other method it reads
// on to the end of the body, so that nothing can be left there uncounted.
func (c *call) readPrefixed() ([]byte, error) {
	if _, err := io.ReadFull(c.wire, c.prefix[:]); err != nil {
		if c.method.ClientStream && errors.Is(err, io.EOF) {
			return nil, io.EOF
		}
		return nil, c.readFailed(err)
	}
	data, err := c.readExactly(int64(binary.BigEndian.Uint32(c.prefix[1:])))
	if err != nil || c.method.ClientStream {
		return data, err
	}
	switch _, err := io.ReadFull(c.wire, c.prefix[:1]); {
	case err == nil:
		return nil, api.Malformed(errors.New("there is more than one message"))
	case !errors.Is(err, io.EOF):
		return nil, c.readFailed(err)
	}
	return data, nil
}

// readBare reserves for the largest body if it has no stated length, and does not end early.
func (c *call) readBare() ([]byte, error) {
	if c.bareBytes >= 0 {
		return c.readExactly(int64(c.bareBytes))
	}
	first, err := io.ReadAll(io.LimitReader(c.wire, unreservedBytes))
	if err != nil || len(first) < unreservedBytes {
		return first, c.readFailed(err)
	}
	if err := c.admission.Reserve(c.ctx, 2*admission.MaxRequestBytes); err != nil { // ReadAll copies
		return nil, err
	}
	return c.readAtMost(io.MultiReader(bytes.NewReader(first), c.wire), admission.MaxRequestBytes)
}

func (c *call) readExactly(size int64) ([]byte, error) {
	if size > admission.MaxRequestBytes {
		return nil, errTooLarge
	}
	if size > unreservedBytes {
		if err := c.admission.Reserve(c.ctx, int(size)); err != nil {
			return nil, err
		}
	}
	data := make([]byte, size)
	_, err := io.ReadFull(c.wire, data)
	return data, c.readFailed(err)
}

func (c *call) readAtMost(from io.Reader, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(from, int64(limit)+1))
	if len(data) > limit {
		return nil, errTooLarge
	}
	return data, c.readFailed(err)
}

// readFailed blames the caller for a read's error, which may be nil.
func (c *call) readFailed(err error) error {
	if err != nil && c.ctx.Err() != nil {
		return c.ctx.Err()
	}
	return api.Malformed(err)
}

// gzipMagic begins all gzip data, and no message in protobuf or JSON.
var gzipMagic = []byte{0x1f, 0x8b}

// decode returns about how much memory the request takes. That is many times its size, and a
// few bytes of gzip may stand for mebibytes, so only an ordinary request is decoded at once.
func (c *call) decode(data []byte, request proto.Message) (size int, err error) {
	decodeAtMost := func(limit int) error {
		plain, err := c.unzip(data, limit)
		if err == nil {
			size, err = api.Decode(plain, request, c.json)
		}
		return err
	}
	if len(data) <= ordinaryBytes {
		if err := decodeAtMost(ordinaryBytes); !errors.Is(err, errTooLarge) {
			return size, err
		}
	}
	most := api.MaxDecodedBytes(len(data))
	if bytes.HasPrefix(data, gzipMagic) {
		most = api.MaxDecodedBytes(admission.MaxRequestBytes)
	}
	if err := c.admission.Reserve(c.ctx, len(data)+most); err != nil {
		return 0, err
	}
	err = admission.Do(c.ctx, admission.Cost{Temporary: most}, func() error { return decodeAtMost(admission.MaxRequestBytes) })
	return size, err
}

// gzipReaders spares each request a reader's 40 KiB.
var gzipReaders = sync.Pool{New: func() any { return new(gzip.Reader) }}

func (c *call) unzip(data []byte, limit int) ([]byte, error) {
	if !bytes.HasPrefix(data, gzipMagic) {
		return data, nil
	}
	reader := gzipReaders.Get().(*gzip.Reader)
	defer gzipReaders.Put(reader)
	if err := reader.Reset(bytes.NewReader(data)); err != nil {
		return nil, api.Malformed(err)
	}
	return c.readAtMost(reader, limit)
}
