package cpu

import (
	"math"
	"syscall"
)

func installedMemory() int {
	var info syscall.Sysinfo_t
	if syscall.Sysinfo(&info) != nil {
		return math.MaxInt
	}
	return int(info.Totalram) * int(info.Unit)
}

// preferHugePages spares a sort's scatter most of its TLB misses. It is only advice, so a refusal changes nothing.
func preferHugePages(host []byte) { _ = syscall.Madvise(host, syscall.MADV_HUGEPAGE) }
