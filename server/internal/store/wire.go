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

// A codec writes the fields that it is shown, or reads into them. So one function states an entry's
// layout for both. Even a writer stores into them, so none may be shared. A reader keeps its first error.
type codec struct {
	data    []byte // what has been written, or is left to read
	reading bool
	err     error
}

func newWriter(capacity int) *codec { return &codec{data: append(make([]byte, 0, capacity), Format)} }

// seal returns all that a writer has written, as an entry's data.
func (c *codec) seal() []byte {
	return binary.BigEndian.AppendUint32(c.data, crc32.Checksum(c.data, castagnoli))
}

func newReader(data []byte) codec {
	end := len(data) - crc32.Size
	if end < 1 || crc32.Checksum(data[:end], castagnoli) != binary.BigEndian.Uint32(data[end:]) {
		return codec{reading: true, err: fmt.Errorf("%w: its checksum is wrong", ErrCorrupt)}
	}
	if err := CheckFormat(int(data[0])); err != nil {
		return codec{reading: true, err: err}
	}
	return codec{reading: true, data: data[1:end]}
}

// finish returns a reader's error, once it has been shown every field.
func (c *codec) finish() error {
	if len(c.data) == 0 {
		return c.err
	}
	if field, _, size := protowire.ConsumeField(c.data); size > 0 {
		return fmt.Errorf("%w: it has option %d, which this release does not know", ErrNewerFormat, field)
	}
	return fmt.Errorf("%w: it has bytes left over", ErrCorrupt)
}

// take returns a reader's next bytes, or nil if it has too few.
func (c *codec) take(size int) (next []byte) {
	if size > len(c.data) {
		c.fail("it is cut short")
	} else if size > 0 {
		next, c.data = c.data[:size:size], c.data[size:]
	}
	return next
}

func (c *codec) fail(cause string) {
	c.data = nil
	if c.err == nil {
		c.err = fmt.Errorf("%w: %s", ErrCorrupt, cause)
	}
}

type integer interface {
	~int | ~int32 | ~int64 | ~uint8 | ~uint64
}

// number checks the limit only when it reads.
func number[T integer](c *codec, value *T, limit T) {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, uint64(*value))
	} else if n, size := binary.Uvarint(c.data); size > 0 && n <= uint64(limit) {
		*value, c.data = T(n), c.data[size:]
	} else {
		c.fail("a number is missing or out of range")
	}
}

// sized is for bytes that follow their length. A slice that it reads is part of the entry's data.
func sized[T string | []byte](c *codec, value *T) {
	size := len(*value)
	number(c, &size, len(c.data))
	if c.reading {
		*value = T(c.take(size))
	} else {
		c.data = append(c.data, *value...)
	}
}

// fixed is for bytes whose length is known.
func (c *codec) fixed(value []byte) {
	if c.reading {
		copy(value, c.take(len(value)))
	} else {
		c.data = append(c.data, value...)
	}
}

func (c *codec) time(value *time.Time) {
	micros := value.UnixMicro()
	number(c, &micros, math.MaxInt64)
	*value = time.UnixMicro(micros)
}

func (c *codec) flags(values ...*bool) {
	bits := 0
	for i, value := range values {
		bits |= int(protowire.EncodeBool(*value)) << i
	}
	number(c, &bits, 1<<len(values)-1)
	for i, value := range values {
		*value = bits>>i&1 != 0
	}
}

// tag reports whether an option's value comes next. For a writer, it does if it is set.
func (c *codec) tag(field protowire.Number, kind protowire.Type, isSet bool) bool {
	tag := protowire.EncodeTag(field, kind)
	switch next, size := binary.Uvarint(c.data); {
	case !c.reading && isSet:
		c.data = binary.AppendUvarint(c.data, tag)
	case c.reading && next == tag:
		c.data = c.data[size:]
	default:
		return false
	}
	return true
}

func numberOption[T integer](c *codec, field protowire.Number, value *T, limit T) {
	if c.tag(field, protowire.VarintType, *value != 0) {
		number(c, value, limit)
	}
}

func (c *codec) flagOption(field protowire.Number, value *bool) {
	if c.tag(field, protowire.VarintType, *value) {
		c.flags(value)
	}
}

func (c *codec) bytesOption(field protowire.Number, value *[]byte) {
	if c.tag(field, protowire.BytesType, len(*value) > 0) {
		sized(c, value)
	}
}
