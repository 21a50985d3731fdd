package pebblestore

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/bits"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/record"
)

// The manifest is Pebble's log of which tables make up the store. Pebble takes any
// unreadable record in it for a write that a crash cut off: it silently goes back to the
// tables before that record, and deletes all later ones.

// A record is stored in chunks. Each begins with a checksum(4), a length(2) and a kind(1).
const (
	chunkHeaderSize = 7
	wholeRecord     = 1
	startOfRecord   = 2
)

// checkManifest fails if another record follows an unreadable one. No crash leaves that,
// because each record is synced before the next. It leaves other trouble to pebble.Open.
func (s *Store) checkManifest() error {
	path, data := s.readManifest()
	end := readableLength(data)
	if end == len(data) {
		return nil
	}
	for offset := end + chunkHeaderSize; offset < len(data); offset++ {
		if beginsRecord(data[offset:]) {
			return fmt.Errorf("%s, the list of its tables, is damaged at byte %d; restore a backup", path, end)
		}
	}
	s.log.Warn("dropping the unreadable last change to the list of tables, which a crash can cause; games are lost only if the disk damaged it",
		"path", path, "from_byte", end)
	return nil
}

// readManifest returns no data if there is no manifest, or if it cannot be read.
func (s *Store) readManifest() (path string, data []byte) {
	found, err := pebble.Peek(s.options.Dir, s.options.FS)
	if err != nil || !found.Exists {
		return "", nil
	}
	file, err := s.options.FS.Open(found.ManifestFilename)
	if err != nil {
		return "", nil
	}
	data, err = io.ReadAll(file)
	if errors.Join(err, file.Close()) != nil {
		return "", nil
	}
	return found.ManifestFilename, data
}

// readableLength returns where the first unreadable record begins, or the length of data.
func readableLength(data []byte) int {
	reader := record.NewReader(bytes.NewReader(data), 0)
	for {
		offset := reader.Offset()
		content, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return len(data)
		}
		if err == nil {
			_, err = io.Copy(io.Discard, content)
		}
		if err != nil {
			return int(offset)
		}
	}
}

// beginsRecord reports whether data starts with a record's first chunk. Pebble's reader
// is too slow to try at every offset, since it searches each bad chunk for a flipped bit.
func beginsRecord(data []byte) bool {
	if len(data) < chunkHeaderSize {
		return false
	}
	end, kind := chunkHeaderSize+int(binary.LittleEndian.Uint16(data[4:])), data[6]
	if end > len(data) || kind != wholeRecord && kind != startOfRecord {
		return false
	}
	const checksumMask = 0xa282ead8
	sum := crc32.Checksum(data[6:end], crc32.MakeTable(crc32.Castagnoli))
	return bits.RotateLeft32(sum, -15)+checksumMask == binary.LittleEndian.Uint32(data)
}
