package storetest

import "github.com/cockroachdb/pebble/v2/vfs"

// Cloneable wraps a disk so that CrashClone may run beside its writes. MemFS's own
// ReuseForWrite takes a read lock twice, and deadlocks if a clone begins in between.
type Cloneable struct {
	*vfs.MemFS
}

// ReuseForWrite implements [vfs.FS].
func (d Cloneable) ReuseForWrite(oldName, newName string, category vfs.DiskWriteCategory) (vfs.File, error) {
	if err := d.Rename(oldName, newName); err != nil {
		return nil, err
	}
	return d.OpenReadWrite(newName, category)
}
