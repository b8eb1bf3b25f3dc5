package notebook

import (
	"os"
	"syscall"
	"unsafe"
)

// hasUnread reports whether f is a pipe that holds bytes which its reader has not taken.
func hasUnread(f *os.File) bool {
	if info, err := f.Stat(); err != nil || info.Mode()&os.ModeNamedPipe == 0 {
		return false
	}
	var unread int32
	_, _, errno := syscall.Syscall(syscall.SYS_IOCTL, f.Fd(), syscall.TIOCINQ, uintptr(unsafe.Pointer(&unread)))
	return errno == 0 && unread > 0
}
