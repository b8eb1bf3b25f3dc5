package cpu

import (
	"math"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// installedMemory returns the machine's memory, or a container's share of it.
func installedMemory() int {
	size := math.MaxInt
	var info syscall.Sysinfo_t
	if syscall.Sysinfo(&info) == nil {
		size = int(info.Totalram) * int(info.Unit)
	}
	for _, file := range []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"} {
		text, _ := os.ReadFile(file) // a missing file, like "max", is no number and so no limit
		if limit, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil {
			size = min(size, limit)
		}
	}
	return size
}

// preferHugePages spares a sort's scatter most of its TLB misses. It is only advice, so a refusal changes nothing.
func preferHugePages(host []byte) { _ = syscall.Madvise(host, syscall.MADV_HUGEPAGE) }
