package pebblestore

import (
	"errors"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// The categories of the files that Pebble creates.
const (
	logCategory        vfs.DiskWriteCategory = "pebble-wal"
	compactionCategory vfs.DiskWriteCategory = "pebble-compaction"
)

// A disk is the file system as Pebble sees it.
type disk struct {
	vfs.FS
	backoff *backoff
	log     logger
}

// Link fails, so that Pebble copies tables into a backup. A link would share their damage.
func (disk) Link(_, _ string) error { return errors.ErrUnsupported }

func (d disk) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	if category == compactionCategory && d.backoff.compactionFailed.Swap(false) {
		d.backoff.pause()
	}
	file, err := d.FS.Create(name, category)
	if err != nil || category != logCategory {
		return file, err
	}
	return logFile{File: file, log: d.log}, nil
}

func (d disk) ReuseForWrite(oldName, newName string, category vfs.DiskWriteCategory) (vfs.File, error) {
	file, err := d.FS.ReuseForWrite(oldName, newName, category)
	if err != nil {
		return nil, err
	}
	return logFile{File: file, log: d.log}, nil
}

// A logFile is a write-ahead log that ends the process if a write or a sync fails. From then
// on Pebble may show what is not on disk. It would stop too, but in places by a panic.
type logFile struct {
	vfs.File
	log logger
}

func (f logFile) Write(data []byte) (int, error) {
	written, err := f.File.Write(data)
	f.log.exitOn(err)
	return written, nil
}

func (f logFile) SyncData() error {
	f.log.exitOn(f.File.SyncData())
	return nil
}
