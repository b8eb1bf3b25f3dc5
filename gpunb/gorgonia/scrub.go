//go:build gorgonia && cgo

package gorgonia

// #include <stdlib.h>
import "C"

import "unsafe"

// scrubParameterBlocks comes before cu's Launch, on the same locked thread. That takes two blocks from malloc and stores pointers
// in one without clearing it, so a running collector reads its old contents as pointers. The driver leaves addresses of Go
// slices in such blocks, and one that has been freed since ends the process with "found bad pointer in Go heap".
// A thread gets back the blocks that it freed last, so these are the two.
func scrubParameterBlocks(parameters uintptr) {
	size := parameters * unsafe.Sizeof(uintptr(0))
	for _, block := range [2]unsafe.Pointer{C.malloc(C.size_t(size)), C.malloc(C.size_t(size))} {
		clear(unsafe.Slice((*byte)(block), size))
		C.free(block)
	}
}
