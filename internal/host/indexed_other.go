//go:build !amd64

package host

import "unsafe"

func laneExtremes(unsafe.Pointer, int, *[8]uint32, *[8]uint32) {}

func prefetch(unsafe.Pointer, int, unsafe.Pointer, int, int) {}
