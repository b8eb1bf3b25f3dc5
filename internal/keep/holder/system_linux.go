package holder

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// sharedMemory returns a file in memory that has no name, and so ends with its last user.
func sharedMemory(size int) (*os.File, error) {
	fd, err := unix.MemfdCreate("gpunb-kept", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	file := os.NewFile(uintptr(fd), "kept array")
	if err := file.Truncate(int64(size)); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func availableMemory() int {
	text, _ := os.ReadFile("/proc/meminfo") // without it there is no number, and so no limit
	_, rest, _ := strings.Cut(string(text), "MemAvailable:")
	var kibibytes int
	if _, err := fmt.Sscan(rest, &kibibytes); err != nil {
		return math.MaxInt
	}
	return kibibytes << 10
}

// awaitExit returns when a process has ended, even if nobody has reaped it or another has taken its id.
// It polls, since some sandboxes have no pidfd.
func awaitExit(pid int) error {
	const state, startTime = 0, 19 // among the fields after the name
	var started string
	for ; ; time.Sleep(100 * time.Millisecond) {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ESRCH) {
			return nil
		}
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
		if len(fields) <= startTime {
			continue // a failed read says nothing about the process
		}
		if fields[state] == "Z" || started != "" && started != fields[startTime] {
			return nil
		}
		started = fields[startTime]
	}
}
