package holder

import (
	"errors"
	"math"
	"os"

	"golang.org/x/sys/unix"

	"github.com/gpunb/gpunb/internal/fault"
)

// sharedMemory returns a file that has lost its name, and so ends with its last user.
func sharedMemory(size int) (*os.File, error) {
	file, err := os.CreateTemp("", "gpunb-kept")
	if err != nil {
		return nil, err
	}
	if err = os.Remove(file.Name()); err == nil {
		// Claiming the space now turns a full disk into an error, and not a crash of the cell that writes.
		claim := unix.Fstore_t{Flags: unix.F_ALLOCATEALL, Posmode: unix.F_PEOFPOSMODE, Length: int64(size)}
		if errors.Is(unix.FcntlFstore(file.Fd(), unix.F_PREALLOCATE, &claim), unix.ENOSPC) {
			err = fault.New(fault.ErrOutOfMemory, "the disk of %s is full", os.TempDir())
		} else {
			err = file.Truncate(int64(size))
		}
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// availableMemory sets no limit, since a file's pages can go to its disk.
func availableMemory() int { return math.MaxInt }

// awaitExit returns when a process has ended.
func awaitExit(pid int) error {
	queue, err := unix.Kqueue()
	if err != nil {
		return err
	}
	defer unix.Close(queue)
	exit := []unix.Kevent_t{{Ident: uint64(pid), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD, Fflags: unix.NOTE_EXIT}}
	for {
		// A process that is already gone gives an event too, with an error in it.
		if _, err := unix.Kevent(queue, exit, make([]unix.Kevent_t, 1), nil); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}
