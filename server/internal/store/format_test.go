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
)

var (
	sampleHeader = Header{
		Created: time.UnixMicro(1_700_000_000_000_001), Retention: time.Hour,
		Spec:       engine.Spec{Rows: 2, Cols: 5, Mines: 1, FirstReveal: engine.FirstRevealSafe, Seed: "ß"},
		SecretSeed: true, Rules: engine.Rules{KeepMinesHidden: true}, Start: &engine.Cell{Row: 1, Col: 4},
		Board: PackBoard([]string{"B1MEE", "E1EEB"}),
	}
	sampleMoves  = []engine.Move{{Action: engine.Flag, Cell: engine.Cell{Row: 9999, Col: 300}}, {Action: engine.Resign}}
	sampleRecord = Record{
		Time: time.UnixMicro(1_700_000_000_000_002), Player: "\x00'\x1b",
		Moves:   packed(sampleMoves),
		Request: Request{ID: [16]byte{1}, Content: [16]byte{15: 2}},
		Board:   PackBoard([]string{"EEM"}),
	}
)

func packed(all []engine.Move) (moves Moves) {
	for _, move := range all {
		moves.Add(move)
	}
	return moves
}

func TestEntriesReadBack(t *testing.T) {
	header, err := DecodeHeader(sampleHeader.Encode())
	if diff := cmp.Diff(sampleHeader, header); diff != "" || err != nil {
		t.Errorf("header: %v\n%s", err, diff)
	}
	record, err := DecodeRecord(sampleRecord.Encode())
	if diff := cmp.Diff(sampleRecord, record, cmp.AllowUnexported(Moves{})); diff != "" || err != nil {
		t.Errorf("record: %v\n%s", err, diff)
	}
	if moves := []engine.Move{record.Moves.Next(), record.Moves.Next()}; !slices.Equal(moves, sampleMoves) || record.Moves.Len() != 0 {
		t.Errorf("moves: got %v and %d more, want %v", moves, record.Moves.Len(), sampleMoves)
	}
	game, err := header.Board.Game(2, 5)
	if err != nil || !slices.Equal(game.Layout(), []string{"B1MEE", "E1EEB"}) {
		t.Errorf("board: %v, %v", game, err)
	}
}

func TestEveryFlippedBitAndEveryCutIsCorrupt(t *testing.T) {
	whole := sampleRecord.Encode()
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
func withOptions() (Header, Record) {
	header, record := sampleHeader, sampleRecord
	header.Rules = engine.Rules{Lives: 3, TimeLimit: time.Minute + 1, StartClockAtFirstMove: true}
	header.Difficulty, header.Fingerprint, header.Nonce = 2, 1<<64-1, 7
	record.Nonce, record.TimeOut = 7, true
	return header, record
}

func TestOptionsReadBack(t *testing.T) {
	wantHeader, wantRecord := withOptions()
	header, err := DecodeHeader(wantHeader.Encode())
	if diff := cmp.Diff(wantHeader, header); diff != "" || err != nil {
		t.Errorf("header: %v\n%s", err, diff)
	}
	record, err := DecodeRecord(wantRecord.Encode())
	if diff := cmp.Diff(wantRecord, record, cmp.AllowUnexported(Moves{})); diff != "" || err != nil {
		t.Errorf("record: %v\n%s", err, diff)
	}
}

// The wanted bytes are those that the first release writes.
func TestEntriesWithoutOptionsStayInTheClassicFormat(t *testing.T) {
	for want, got := range map[string][]byte{
		"018180f9c0c1c482030202050180c0e285e36802c39f0d0104020400024302b0270850":                                                     sampleHeader.Encode(),
		"018280f9c0c1c482030300271b02038f4eac0206000001010000000000000000000000000000000000000000000000000000000000000201049d9ea577": sampleRecord.Encode(),
	} {
		if hex.EncodeToString(got) != want {
			t.Errorf("got %x, want %s", got, want)
		}
	}
}

func TestANewerEntryIsRefusedByName(t *testing.T) {
	header, _ := withOptions()
	known := header.Encode()
	unknownOption := protowire.AppendString(protowire.AppendTag(known[:len(known)-4], 40, protowire.BytesType), "later")
	for want, fields := range map[string][]byte{
		"written by a newer release: it has format 3, and this release reads up to format 2": {3},
		"written by a newer release: it has option 40, which this release does not know":     unknownOption,
	} {
		e := encoder{data: fields}
		if _, err := DecodeHeader(e.seal()); !errors.Is(err, ErrNewerFormat) || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// FuzzDecode seals its input, so that the checksum does not hide the decoders.
func FuzzDecode(f *testing.F) {
	header, record := withOptions()
	for _, data := range [][]byte{sampleHeader.Encode(), sampleRecord.Encode(), header.Encode(), record.Encode()} {
		f.Add(data[:len(data)-4])
	}
	f.Fuzz(func(t *testing.T, fields []byte) {
		e := encoder{data: slices.Clone(fields)}
		data := e.seal()
		header, headerErr := DecodeHeader(data)
		if again, err := DecodeHeader(header.Encode()); headerErr == nil && (err != nil || !cmp.Equal(header, again)) {
			t.Errorf("%+v reads back as %+v, %v", header, again, err)
		}
		record, recordErr := DecodeRecord(data)
		if again, err := DecodeRecord(record.Encode()); recordErr == nil && (err != nil || !cmp.Equal(record, again, cmp.AllowUnexported(Moves{}))) {
			t.Errorf("%+v reads back as %+v, %v", record, again, err)
		}
		_, boardErr := header.Board.Game(header.Spec.Rows, header.Spec.Cols)
		for _, err := range []error{headerErr, recordErr, boardErr} {
			if err != nil && !errors.Is(err, ErrCorrupt) && !errors.Is(err, ErrNewerFormat) {
				t.Errorf("got %v, want ErrCorrupt or ErrNewerFormat", err)
			}
		}
	})
}
