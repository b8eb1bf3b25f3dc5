package cpu

import (
	"math"

	"golang.org/x/sys/unix"
)

func installedMemory() int {
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) != nil {
		return math.MaxInt
	}
	return int(info.Totalram) * int(info.Unit)
}

// preferHugePages spares a sort's scatter most of its TLB misses. It is only advice, so a refusal changes nothing.
func preferHugePages(host []byte) { _ = unix.Madvise(host, unix.MADV_HUGEPAGE) }
