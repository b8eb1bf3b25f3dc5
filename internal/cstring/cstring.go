// Package cstring converts between Go's strings and C's. Package unix does so too, but is large enough
// to slow the link of every notebook cell.
package cstring

import "unsafe"

// Of returns s with a zero byte after it.
func Of(s string) *byte { return &append([]byte(s), 0)[0] }

// String copies the text at first, up to a zero byte.
func String(first *byte) string {
	n := 0
	for first != nil && *(*byte)(unsafe.Add(unsafe.Pointer(first), n)) != 0 {
		n++
	}
	return string(unsafe.Slice(first, n))
}
