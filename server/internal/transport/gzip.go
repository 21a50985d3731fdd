package transport

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"io"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/api"
)

// passGzip is the gzip of both transports. It leaves a request compressed, so that
// [decompress] can wait for room: a few bytes on the socket may stand for mebibytes.
type passGzip struct{}

// Type and Do make it a grpc.Decompressor.
func (passGzip) Type() string { return "gzip" }

func (passGzip) Do(from io.Reader) ([]byte, error) { return io.ReadAll(from) }

// Name, Decompress and Compress make it a connect.Compressor.
func (passGzip) Name() string { return "gzip" }

func (passGzip) Decompress(from io.Reader) (io.ReadCloser, error) { return io.NopCloser(from), nil }

func (passGzip) Compress(to io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(to), nil }

// gzipMagic begins all gzip data, and no message in protobuf or JSON.
var gzipMagic = []byte{0x1f, 0x8b}

// decompress returns a request as it was before any compression. The call in ctx keeps
// the memory of a large result.
func decompress(ctx context.Context, data []byte) (plain []byte, err error) {
	const sizeBytes = 4 // gzip data ends with its size when decompressed
	if !bytes.HasPrefix(data, gzipMagic) || len(data) < sizeBytes {
		return data, nil
	}
	size := int64(binary.LittleEndian.Uint32(data[len(data)-sizeBytes:]))
	if size > admission.MaxRequestBytes {
		return nil, status.Errorf(codes.ResourceExhausted, "the request's gzip data gives its size as %d bytes; at most %d are allowed", size, admission.MaxRequestBytes)
	}
	err = admission.Do(ctx, admission.Cost{Temporary: int(size), Kept: int(size)}, func() error {
		reader, err := gzip.NewReader(bytes.NewReader(data))
		if err != nil {
			return api.Malformed(err)
		}
		plain, err = io.ReadAll(io.LimitReader(reader, size+1))
		if int64(len(plain)) > size {
			err = gzip.ErrChecksum
		}
		return api.Malformed(err)
	})
	return plain, err
}
