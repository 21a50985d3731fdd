package store

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

// In every format an entry is its version in one byte, its fields, and a big-endian
// CRC-32C of both. A number is a varint, a time its Unix microseconds, bytes follow
// their length, and flags are the bits of one number, lowest first.
//
// The fields are followed by options: a protobuf message, with its fields in the order of
// their numbers. Format 1, which is only read, differs in nothing but having no options.

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

type encoder struct {
	data []byte
}

func newEncoder(capacity int) encoder {
	return encoder{data: append(make([]byte, 0, capacity), Format)}
}

func (e *encoder) numbers(values ...int) {
	for _, n := range values {
		e.data = binary.AppendUvarint(e.data, uint64(n))
	}
}

func (e *encoder) time(t time.Time) { e.data = binary.AppendUvarint(e.data, uint64(t.UnixMicro())) }

func (e *encoder) duration(d time.Duration) { e.data = binary.AppendUvarint(e.data, uint64(d)) }

func (e *encoder) bytes(b []byte) {
	e.numbers(len(b))
	e.data = append(e.data, b...)
}

func (e *encoder) flags(values ...bool) {
	bits := 0
	for i, set := range values {
		if set {
			bits |= 1 << i
		}
	}
	e.numbers(bits)
}

// option writes a value unless it is zero.
func (e *encoder) option(field protowire.Number, value uint64) {
	if value != 0 {
		e.data = protowire.AppendTag(e.data, field, protowire.VarintType)
		e.data = protowire.AppendVarint(e.data, value)
	}
}

// bytesOption writes a value unless it is empty.
func (e *encoder) bytesOption(field protowire.Number, value []byte) {
	if len(value) > 0 {
		e.data = protowire.AppendTag(e.data, field, protowire.BytesType)
		e.bytes(value)
	}
}

func (e *encoder) seal() []byte {
	return binary.BigEndian.AppendUint32(e.data, crc32.Checksum(e.data, castagnoli))
}

// Checksum returns the end of an entry's data, which stands for all of it.
func Checksum(data []byte) []byte { return data[max(0, len(data)-crc32.Size):] }

// A decoder keeps its first error, and from then on returns zeros.
type decoder struct {
	rest []byte
	err  error
}

func newDecoder(data []byte) decoder {
	end := len(data) - crc32.Size
	if end < 1 || crc32.Checksum(data[:end], castagnoli) != binary.BigEndian.Uint32(data[end:]) {
		return decoder{err: fmt.Errorf("%w: its checksum is wrong", ErrCorrupt)}
	}
	if err := CheckFormat(int(data[0])); err != nil {
		return decoder{err: err}
	}
	return decoder{rest: data[1:end]}
}

func (d *decoder) fail(cause string) {
	d.rest = nil
	if d.err == nil {
		d.err = fmt.Errorf("%w: %s", ErrCorrupt, cause)
	}
}

func (d *decoder) uvarint(limit uint64) uint64 {
	n, size := binary.Uvarint(d.rest)
	if size <= 0 || n > limit {
		d.fail("a number is missing or out of range")
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

func (d *decoder) number(limit int) int { return int(d.uvarint(uint64(limit))) }

func (d *decoder) time() time.Time { return time.UnixMicro(int64(d.uvarint(math.MaxInt64))) }

func (d *decoder) take(size int) (b []byte) {
	if size > len(d.rest) {
		d.fail("it is cut short")
	} else if size > 0 {
		b, d.rest = d.rest[:size:size], d.rest[size:]
	}
	return b
}

func (d *decoder) bytes() []byte { return d.take(d.number(len(d.rest))) }

func (d *decoder) flags(values ...*bool) {
	bits := d.number(1<<len(values) - 1)
	for i, value := range values {
		*value = bits>>i&1 != 0
	}
}

// option returns the next option if it is the given field, and otherwise 0.
func (d *decoder) option(field protowire.Number, limit uint64) uint64 {
	if !d.takeTag(field, protowire.VarintType) {
		return 0
	}
	return d.uvarint(limit)
}

// bytesOption returns the next option if it is the given field, and otherwise nil.
func (d *decoder) bytesOption(field protowire.Number) []byte {
	if !d.takeTag(field, protowire.BytesType) {
		return nil
	}
	return d.bytes()
}

func (d *decoder) takeTag(field protowire.Number, kind protowire.Type) bool {
	if len(d.rest) == 0 {
		return false
	}
	nextField, nextKind, size := protowire.ConsumeTag(d.rest)
	if nextField != field || nextKind != kind {
		return false
	}
	d.rest = d.rest[size:]
	return true
}

func (d *decoder) finish() error {
	if len(d.rest) == 0 {
		return d.err
	}
	field, _, size := protowire.ConsumeField(d.rest)
	if size > 0 {
		return fmt.Errorf("%w: it has option %d, which this release does not know", ErrNewerFormat, field)
	}
	return fmt.Errorf("%w: it has bytes left over", ErrCorrupt)
}
