package boardfile

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
)

// An MBF file is its width, its height and a big-endian 16-bit count of mines,
// then the column and row of each mine.
const mbfHeaderSize = 4

// hexDump matches MBF's bytes in hexadecimal, which is how players paste them.
var hexDump = regexp.MustCompile(`(?im)^[ \t]*[\da-f]{2}([ \t]+[\da-f]{2}){3}(\s+[\da-f]{2})*\b`)

func decodeHexDump(dump string) (*field, error) {
	data, _ := hex.DecodeString(strings.Join(strings.Fields(dump), "")) // hexDump matches only whole bytes
	return readMBF(data)
}

func readMBF(data []byte) (*field, error) {
	if len(data) < mbfHeaderSize || data[0] == 0 || data[1] == 0 {
		return nil, errors.New("read as mbf, the file does not start with a width and a height above 0, and a count of mines")
	}
	cols, rows, mines := int(data[0]), int(data[1]), int(binary.BigEndian.Uint16(data[2:]))
	if want := mbfHeaderSize + 2*mines; len(data) != want {
		return nil, fmt.Errorf("read as mbf, the file has %d mines and needs %d bytes, but it has %d", mines, want, len(data))
	}
	cells := bytes.Repeat([]byte{'E'}, rows*cols)
	for at := mbfHeaderSize; at < len(data); at += 2 {
		col, row := int(data[at]), int(data[at+1])
		if row >= rows || col >= cols || cells[row*cols+col] == 'M' {
			return nil, fmt.Errorf("read as mbf, byte %d puts a mine at %d,%d, which is no free cell of the %d x %d board", at, row, col, rows, cols)
		}
		cells[row*cols+col] = 'M'
	}
	return layoutField(cells, cols), nil
}

func encodeMBF(layout []string) (string, error) {
	rows, cols := len(layout), len(layout[0])
	if max(rows, cols) > math.MaxUint8 {
		return "", fmt.Errorf("the board is %d x %d, and mbf holds sides up to %d; choose another format", rows, cols, math.MaxUint8)
	}
	var places []byte
	for i, cell := range []byte(strings.Join(layout, "")) {
		if cell == 'M' {
			places = append(places, byte(i%cols), byte(i/cols))
		}
	}
	header := binary.BigEndian.AppendUint16([]byte{byte(cols), byte(rows)}, uint16(len(places)/2))
	return string(header) + string(places), nil
}
