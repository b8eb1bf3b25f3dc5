package main

import (
	"fmt"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/raw"
)

// peer holds the other side's C functions, each of which returns an error code.
type peer interface {
	// bind returns a call of the named function. It is looked up now, so that only the call is timed.
	bind(name string, args ...uintptr) func()
}

// library is a peer loaded into this process, so that both sides share arrays, stream and events.
type library uintptr

func (l library) symbol(name string) uintptr {
	address, err := purego.Dlsym(uintptr(l), name)
	if err != nil {
		panic(err)
	}
	return address
}

func (l library) cubVersion() string {
	r, _, _ := purego.SyscallN(l.symbol("cubVersion"))
	v := int32(r)
	return fmt.Sprintf("%d.%d.%d", v/100000, v/100%1000, v%100)
}

func (l library) bind(name string, args ...uintptr) func() {
	function := l.symbol(name)
	return func() {
		if code, _, _ := purego.SyscallN(function, args...); int32(code) != 0 {
			panic(fmt.Sprintf("the peer's %s failed with error %d", name, int32(code)))
		}
	}
}

// bindCUB is bind for a function that starts with CUB's scratch arguments. It allocates that memory now.
func (r *round) bindCUB(name string, args ...uintptr) func() {
	size := r.hostWord()
	r.peer.bind(name, append([]uintptr{0, hostAddress(size)}, args...)...)()
	scratch := zeros[byte](r, int(*size)+1)
	return r.peer.bind(name, append([]uintptr{address(scratch), hostAddress(size)}, args...)...)
}

func address[T any](a *gpunb.Array[T]) uintptr { return uintptr(raw.Memory(a).Ptr) }

func hostAddress(word *int32) uintptr { return uintptr(unsafe.Pointer(word)) }
