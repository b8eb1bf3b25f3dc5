package host

import (
	"unsafe"

	"github.com/gpunb/gpunb/internal/primitive"
)

// These need AVX2. Each takes one or more groups of 8 elements, and its output may be an input of the same size.

// calculateGroups combines floats of the given size.
//
//go:noescape
func calculateGroups(out, a, b unsafe.Pointer, groups, size int, operation primitive.Operation)

// floatGroups turns integers of 1 or 2 bytes, or signed ones of 4, into float32.
//
//go:noescape
func floatGroups(out, in unsafe.Pointer, groups, inSize int, signed bool)

// truncateGroups turns floats into integers, and stops before the first group that has one outside the span from
// -offset up. That must lie within int32, short of its least value, and span+1 must be a power of two.
//
//go:noescape
func truncateGroups(out, in unsafe.Pointer, groups, outSize, inSize int, offset, span uint32) (done int)
