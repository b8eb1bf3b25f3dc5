package main

import (
	"bytes"
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/parallel"
)

const grain = 1 << 18

func bytesOf(xs []uint32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&xs[0])), len(xs)*wordBytes)
}

// sliceAddress returns the address of xs for the peer, and keeps xs for the rest of the round.
func (r *round) sliceAddress(xs []uint32) uintptr {
	r.frees = append(r.frees, func() { runtime.KeepAlive(xs) })
	return uintptr(unsafe.Pointer(&xs[0]))
}

// fills is a side that copies want's values to out, which is cleared before each run.
func fills(out, want []uint32, run func()) side {
	reset := func() { parallel.For(len(out), grain, func(lo, hi int) { clear(out[lo:hi]) }) }
	return side{reset, run, func() error {
		var differs atomic.Bool
		parallel.For(len(out), grain, func(lo, hi int) {
			if !bytes.Equal(bytesOf(out[lo:hi]), bytesOf(want[lo:hi])) {
				differs.Store(true)
			}
		})
		if differs.Load() {
			return gpunb.Compare(out, want).Err()
		}
		return nil
	}}
}

func uploadRows(r *round) []row {
	want, host := random[uint32](r)
	xs, out := host.Download(), zeros[uint32](r, r.n)
	into, check := gpunb.Into(out), func() error { return identical(out, want) }
	return []row{{"Upload of a Go slice", "cuMemcpyHtoD", 1, traffic{up: r.n * wordBytes},
		writes(out, func() { gpunb.Upload(xs, into) }, check),
		writes(out, r.peer.bind("upload", address(out), r.sliceAddress(xs), uintptr(r.n)), check)}}
}

func downloadRows(r *round) []row {
	in, host := random[uint32](r)
	want, out := host.Download(), make([]uint32, r.n)
	return []row{{"CopyTo a Go slice", "cuMemcpyDtoH", 1, traffic{down: r.n * wordBytes},
		fills(out, want, func() { in.CopyTo(out) }),
		fills(out, want, r.peer.bind("download", r.sliceAddress(out), address(in), uintptr(r.n)))}}
}
