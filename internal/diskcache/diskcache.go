// Package diskcache keeps compiled kernels between processes, in a bounded folder that only the user can write.
package diskcache

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gpunb/gpunb/internal/userdir"
)

// Limit is the most bytes that the user's cache holds.
const Limit = 256 << 20

// Cache is a folder of entries, each a list of byte strings. Many processes may use it at once.
type Cache struct {
	dir   string
	limit int64
}

// Open returns the user's cache, making its folder if need be. It refuses a folder that another user
// could write, since the GPU would run whatever they put there.
func Open() (*Cache, error) {
	dir, err := userdir.Cache()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, unwritable(err, dir, "GPUNB_CACHE")
	}
	info, err := os.Stat(dir)
	if err != nil {
		return nil, err
	}
	if err := checkPrivate(dir, info); err != nil {
		return nil, err
	}
	return &Cache{dir: dir, limit: Limit}, nil
}

func checkPrivate(path string, info os.FileInfo) error {
	if stat, ok := info.Sys().(*syscall.Stat_t); !ok || int(stat.Uid) != os.Geteuid() {
		return fmt.Errorf("%s belongs to another user; set GPUNB_CACHE to a folder of your own", path)
	}
	if info.Mode().Perm()&0o022 != 0 {
		return fmt.Errorf("other users can write to %s; chmod it to 700, or set GPUNB_CACHE to another folder", path)
	}
	return nil
}

// Status describes the user's cache.
type Status struct {
	Dir     string
	Entries int
	Bytes   int64
}

// Check reports on the user's cache. Its error says why compiled kernels cannot be kept, and what to do.
func Check() (Status, error) {
	c, err := Open()
	if err != nil {
		return Status{}, err
	}
	status := Status{Dir: c.dir}
	for _, file := range c.ownFiles() {
		status.Entries++
		status.Bytes += file.Size()
	}
	return status, TryWrite(c.dir, "GPUNB_CACHE")
}

// TryWrite says why a cache in dir cannot take another entry, and what to do. variable is the one that moves it.
func TryWrite(dir, variable string) error {
	const typicalEntry = 256 << 10
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		c, trial := Cache{dir: dir}, KeyOf("trial")
		err = c.write(trial, make([]byte, typicalEntry))
		_ = os.Remove(c.path(trial)) // another process's trial may have removed it
	}
	return unwritable(err, dir, variable)
}

func unwritable(err error, dir, variable string) error {
	var cause syscall.Errno
	switch {
	case !errors.As(err, &cause):
		return err
	case cause == syscall.ENOSPC || cause == syscall.EDQUOT:
		return fmt.Errorf("%s is full (%w); free some space, or set %s to a folder on another disk", dir, cause, variable)
	case cause == syscall.EROFS || errors.Is(cause, os.ErrPermission):
		return fmt.Errorf("%s is read-only (%w); make it writable, or set %s to a folder that you can write", dir, cause, variable)
	}
	return fmt.Errorf("%w; set %s to a folder that you can write", err, variable)
}

func (c *Cache) path(key Key) string { return filepath.Join(c.dir, key.String()+entrySuffix) }

// Get returns the entry for key. A damaged entry counts as absent, and the next Put replaces it.
func (c *Cache) Get(key Key) (parts [][]byte, ok bool) {
	path := c.path(key)
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > c.limit || checkPrivate(path, info) != nil {
		return nil, false
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, false
	}
	if parts, ok = decode(key, data); ok {
		now := time.Now()
		_ = os.Chtimes(path, now, now) // marks the entry as used; a read-only cache still serves it
	}
	return parts, ok
}

// Put stores an entry, and removes the least recently used ones if the cache is then over its limit.
func (c *Cache) Put(key Key, parts [][]byte) error {
	data := encode(key, parts)
	if int64(len(data)) > c.limit {
		return fmt.Errorf("an entry of %d bytes is larger than the whole cache", len(data))
	}
	defer c.trim()
	return c.write(key, data)
}

// write does not wait for the disk, as renameio would: the checksum catches what a crash leaves behind.
func (c *Cache) write(key Key, data []byte) error {
	file, err := os.CreateTemp(c.dir, key.String()+entrySuffix+".*")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), c.path(key))
	}
	if err != nil {
		_ = os.Remove(file.Name()) // trim gets it otherwise
	}
	return err
}
