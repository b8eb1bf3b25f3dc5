package main

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/raw"
)

//go:embed peer.cu
var peerSource []byte

// peer holds the other side's C functions, each of which returns an error code.
type peer interface {
	// bind returns a call of the named function. It is looked up now, so that only the call is timed.
	bind(name string, args ...uintptr) func()
}

// library is a peer loaded into this process, so that both sides share arrays, stream and events.
type library uintptr

func buildPeer(d *gpunb.Device, text []byte, nvccFlags ...string) (library, error) {
	dir, err := os.MkdirTemp("", "gpunb-race")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	source, built := filepath.Join(dir, "peer.cu"), filepath.Join(dir, "peer.so")
	if err := os.WriteFile(source, text, 0o600); err != nil {
		return 0, err
	}
	arch := "-arch=sm_" + strings.ReplaceAll(d.Properties().ComputeCapability, ".", "")
	nvcc := exec.Command("nvcc", append([]string{"-O3", "-std=c++17", arch, "-shared", "-Xcompiler=-fPIC", "-o", built, source}, nvccFlags...)...)
	if output, err := nvcc.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("building the peers needs nvcc from the CUDA toolkit: %w\n%s", err, output)
	}
	handle, err := purego.Dlopen(built, purego.RTLD_NOW|purego.RTLD_LOCAL)
	return library(handle), err
}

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
