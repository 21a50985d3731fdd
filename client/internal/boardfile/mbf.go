package boardfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
)

// An MBF file is its width, its height and a big-endian 16-bit count of mines,
// then the column and row of each mine.
const mbfHeaderSize = 4

func readMBF(data []byte) (*field, error) {
	if len(data) < mbfHeaderSize {
		return nil, fmt.Errorf("read as mbf, the file ends at byte %d, inside the header", len(data))
	}
	cols, rows, mines := int(data[0]), int(data[1]), int(binary.BigEndian.Uint16(data[2:]))
	if want := mbfHeaderSize + 2*mines; len(data) != want {
		return nil, fmt.Errorf("read as mbf, the file has %d mines and needs %d bytes, but it has %d", mines, want, len(data))
	}
	if rows == 0 || cols == 0 {
		return nil, fmt.Errorf("read as mbf, the board is empty: %d x %d", rows, cols)
	}
	cells := bytes.Repeat([]byte{'E'}, rows*cols)
	for at := mbfHeaderSize; at < len(data); at += 2 {
		col, row := int(data[at]), int(data[at+1])
		if row >= rows || col >= cols {
			return nil, fmt.Errorf("read as mbf, byte %d puts a mine at %d,%d, off the %d x %d board", at, row, col, rows, cols)
		}
		if cells[row*cols+col] == 'M' {
			return nil, fmt.Errorf("read as mbf, byte %d puts a second mine at %d,%d", at, row, col)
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
	for row, cells := range layout {
		for col, cell := range []byte(cells) {
			if cell == 'M' {
				places = append(places, byte(col), byte(row))
			}
		}
	}
	header := binary.BigEndian.AppendUint16([]byte{byte(cols), byte(rows)}, uint16(len(places)/2))
	return string(header) + string(places), nil
}
