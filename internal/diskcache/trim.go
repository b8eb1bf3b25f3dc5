package diskcache

import (
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// abandonedAfter is the age at which a half-written file's writer must have died.
const abandonedAfter = time.Hour

// trim removes abandoned files, then the least recently used entries until the rest fit.
func (c *Cache) trim() {
	files := c.ownFiles()
	slices.SortFunc(files, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, file := range files {
		var remove bool
		if strings.HasSuffix(file.Name(), entrySuffix) {
			total += file.Size()
			remove = total > c.limit
		} else {
			remove = time.Since(file.ModTime()) > abandonedAfter
		}
		if remove {
			_ = os.Remove(filepath.Join(c.dir, file.Name())) // another process may be trimming too
		}
	}
}

// ownFiles lists entries and half-written entries. GPUNB_CACHE may name a folder that holds other things.
func (c *Cache) ownFiles() []os.FileInfo {
	entries, _ := os.ReadDir(c.dir) // what cannot be listed cannot be trimmed
	var files []os.FileInfo
	for _, entry := range entries {
		if !entry.Type().IsRegular() || !isOwnName(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	return files
}

func isOwnName(name string) bool {
	digits, rest, found := strings.Cut(name, entrySuffix)
	key, err := hex.DecodeString(digits)
	return found && err == nil && len(key) == len(Key{}) && strings.Trim(rest, ".0123456789") == ""
}
