package notebook

import (
	"os"

	"golang.org/x/sys/unix"
)

// hasUnread reports whether f is a pipe that holds bytes which its reader has not taken.
func hasUnread(f *os.File) bool {
	if info, err := f.Stat(); err != nil || info.Mode()&os.ModeNamedPipe == 0 {
		return false
	}
	unread, err := unix.IoctlGetUint32(int(f.Fd()), unix.TIOCINQ)
	return err == nil && unread > 0
}
