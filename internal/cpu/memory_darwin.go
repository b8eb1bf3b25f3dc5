package cpu

import (
	"math"

	"golang.org/x/sys/unix"
)

func installedMemory() int {
	size, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return math.MaxInt
	}
	return int(size)
}

// preferHugePages does nothing: macOS takes no such advice.
func preferHugePages([]byte) {}
