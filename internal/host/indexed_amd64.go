package host

import "unsafe"

// laneExtremes reads one or more lines of 64 bytes as rows of 8 words, and finds each column's least and greatest.
//
//go:noescape
func laneExtremes(lines unsafe.Pointer, count int, least, most *[8]uint32)

// prefetch asks the cache for the elements of table that one or more indices name. It is only a hint, so it reads just
// the lowest 4 bytes of each.
//
//go:noescape
func prefetch(table unsafe.Pointer, size int, indices unsafe.Pointer, indexSize, count int)
