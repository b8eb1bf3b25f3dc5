// Package userfile writes the files that users name, so that a failure leaves the old one whole.
package userfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// ErrNotAFile is for a path that must be neither replaced nor waited on.
var ErrNotAFile = errors.New("it is a folder, a pipe or a device; give the path of a file")

// Replace gives path what write writes, all at once. The caller's error should name the path.
func Replace(path string, write func(io.Writer) error) error {
	err := replace(path, write)
	if failed, ok := errors.AsType[*os.PathError](err); ok {
		return failed.Err // its path is the temporary file's
	}
	return err
}

// Write is Replace for contents that are at hand.
func Write(path string, data []byte) error {
	return Replace(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func replace(path string, write func(io.Writer) error) error {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved // write through a link, not over it
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return ErrNotAFile
	}
	file, err := renameio.NewPendingFile(path,
		renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // it has work only after another error
	if err := write(file); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}
