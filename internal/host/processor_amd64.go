package host

import "golang.org/x/sys/cpu"

var (
	hasAVX2, hasAVX512 = cpu.X86.HasAVX2, cpu.X86.HasAVX512F
	// Fetching the targets of scattered stores ahead is a gain on a Xeon. On an EPYC it nearly doubles their time.
	prefetchPays = vendorStart() == 'G'|'e'<<8|'n'<<16|'u'<<24
)

// vendorStart returns the first four letters of the vendor's name, which for Intel is "GenuineIntel".
func vendorStart() uint32
