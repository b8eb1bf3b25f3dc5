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

// availableMemory returns what the machine, and any container, can spare.
func availableMemory() int {
	room := math.MaxInt
	if kibibytes, ok := numberIn("/proc/meminfo", "MemAvailable:"); ok {
		room = kibibytes << 10
	}
	if limit, ok := numberIn("/sys/fs/cgroup/memory.max", ""); ok {
		// The rest of a container's use is mostly cached files, which make way.
		private, _ := numberIn("/sys/fs/cgroup/memory.stat", "anon ")
		shared, _ := numberIn("/sys/fs/cgroup/memory.stat", "shmem ")
		room = min(room, limit-private-shared)
	}
	return room
}

// numberIn returns the number on the first line of a file that starts with label.
func numberIn(file, label string) (number int, ok bool) {
	text, _ := os.ReadFile(file) // a missing file has no number
	_, rest, _ := strings.Cut("\n"+string(text), "\n"+label)
	_, err := fmt.Sscan(rest, &number)
	return number, err == nil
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
