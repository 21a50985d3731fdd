package store

import (
	"encoding/hex"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
)

var (
	sampleHeader = gamelog.Header{
		Created: time.UnixMicro(1_700_000_000_000_001), Retention: time.Hour,
		Spec:       engine.Spec{Rows: 2, Cols: 5, Mines: 1, FirstReveal: engine.FirstRevealSafe, Seed: "ß"},
		SecretSeed: true, Rules: engine.Rules{KeepMinesHidden: true}, Start: &engine.Cell{Row: 1, Col: 4},
		Board: engine.Bitmaps{Mines: []byte{4, 0}, Open: []byte{0x43, 2}},
	}
	sampleMoves  = []engine.Move{{Action: engine.Flag, Cell: engine.Cell{Row: 9999, Col: 300}}, {Action: engine.Resign}}
	sampleRecord = gamelog.Record{
		Time: time.UnixMicro(1_700_000_000_000_002), Player: "\x00'\x1b",
		Moves:   sampleMoves,
		Request: gamelog.RequestHash{ID: [16]byte{1}, Content: [16]byte{15: 2}},
		Mines:   []byte{4},
	}
)

// The bytes are those that the first release wrote.
func TestEntriesOfFormat1AreRead(t *testing.T) {
	data, _ := hex.DecodeString("018180f9c0c1c482030202050180c0e285e36802c39f0d0104020400024302b0270850")
	header, err := DecodeHeader(data)
	if diff := cmp.Diff(sampleHeader, header); diff != "" || err != nil {
		t.Errorf("header: %v\n%s", err, diff)
	}
	data, _ = hex.DecodeString("018280f9c0c1c482030300271b02038f4eac0206000001010000000000000000000000000000000000000000000000000000000000000201049d9ea577")
	record, err := DecodeRecord(data)
	if diff := cmp.Diff(sampleRecord, record); diff != "" || err != nil {
		t.Errorf("record: %v\n%s", err, diff)
	}
}

func TestEveryEntryIsWrittenInTheNewestFormat(t *testing.T) {
	for _, data := range [][]byte{EncodeHeader(sampleHeader), EncodeRecord(sampleRecord)} {
		if data[0] != Format {
			t.Errorf("%x has format %d, want %d", data, data[0], Format)
		}
	}
}

func TestEveryFlippedBitAndEveryCutIsCorrupt(t *testing.T) {
	whole := EncodeRecord(sampleRecord)
	for bit := range 8 * len(whole) {
		flipped := slices.Clone(whole)
		flipped[bit/8] ^= 1 << (bit % 8)
		for _, data := range [][]byte{flipped, whole[:bit/8]} {
			if _, err := DecodeRecord(data); !errors.Is(err, ErrCorrupt) {
				t.Fatalf("%x gives %v, want ErrCorrupt", data, err)
			}
		}
	}
}

// withOptions returns the samples with every option set.
func withOptions() (gamelog.Header, gamelog.Record) {
	header, record := sampleHeader, sampleRecord
	header.Rules = engine.Rules{Lives: 3, TimeLimit: time.Minute + 1, StartClockAtFirstMove: true, ForgiveForcedGuesses: true, PunishNeedlessGuesses: true}
	header.Difficulty, header.Fingerprint, header.Nonce = 2, 1<<64-1, 7
	header.Forked, header.Board.Flags, header.Board.Questions = true, []byte{4, 0}, []byte{8, 0}
	record.Nonce, record.TimeOut, record.MinesMoved = 7, true, []int{0, 1}
	return header, record
}

func TestOptionsReadBack(t *testing.T) {
	wantHeader, wantRecord := withOptions()
	header, err := DecodeHeader(EncodeHeader(wantHeader))
	if diff := cmp.Diff(wantHeader, header); diff != "" || err != nil {
		t.Errorf("header: %v\n%s", err, diff)
	}
	record, err := DecodeRecord(EncodeRecord(wantRecord))
	if diff := cmp.Diff(wantRecord, record); diff != "" || err != nil {
		t.Errorf("record: %v\n%s", err, diff)
	}
}

func TestANewerEntryIsRefusedByName(t *testing.T) {
	header, _ := withOptions()
	known := EncodeHeader(header)
	unknownOption := protowire.AppendString(protowire.AppendTag(known[:len(known)-4], 40, protowire.BytesType), "later")
	for want, fields := range map[string][]byte{
		"written by a newer release: it has format 3, and this release reads up to format 2": {3},
		"written by a newer release: it has option 40, which this release does not know":     unknownOption,
	} {
		e := codec{data: fields}
		if _, err := DecodeHeader(e.seal()); !errors.Is(err, ErrNewerFormat) || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// FuzzDecode seals its input, so that the checksum does not hide the decoders.
func FuzzDecode(f *testing.F) {
	header, record := withOptions()
	for _, data := range [][]byte{EncodeHeader(sampleHeader), EncodeRecord(sampleRecord), EncodeHeader(header), EncodeRecord(record)} {
		f.Add(data[:len(data)-4])
	}
	f.Fuzz(func(t *testing.T, fields []byte) {
		e := codec{data: slices.Clone(fields)}
		data := e.seal()
		header, headerErr := DecodeHeader(data)
		if again, err := DecodeHeader(EncodeHeader(header)); headerErr == nil && (err != nil || !cmp.Equal(header, again)) {
			t.Errorf("%+v reads back as %+v, %v", header, again, err)
		}
		record, recordErr := DecodeRecord(data)
		if again, err := DecodeRecord(EncodeRecord(record)); recordErr == nil && (err != nil || !cmp.Equal(record, again)) {
			t.Errorf("%+v reads back as %+v, %v", record, again, err)
		}
		for _, err := range []error{headerErr, recordErr} {
			if err != nil && !errors.Is(err, ErrCorrupt) && !errors.Is(err, ErrNewerFormat) {
				t.Errorf("got %v, want ErrCorrupt or ErrNewerFormat", err)
			}
		}
	})
}
