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

// peer is peer.cu, loaded into this process so that both sides share arrays, stream and events.
type peer struct {
	library uintptr
}

func buildPeer(d *gpunb.Device) (*peer, error) {
	dir, err := os.MkdirTemp("", "gpunb-race")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	source, built := filepath.Join(dir, "peer.cu"), filepath.Join(dir, "peer.so")
	if err := os.WriteFile(source, peerSource, 0o600); err != nil {
		return nil, err
	}
	arch := "-arch=sm_" + strings.ReplaceAll(d.Properties().ComputeCapability, ".", "")
	nvcc := exec.Command("nvcc", "-O3", "-std=c++17", arch, "-shared", "-Xcompiler=-fPIC", "-o", built, source)
	if output, err := nvcc.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building the peers needs nvcc from the CUDA toolkit: %w\n%s", err, output)
	}
	library, err := purego.Dlopen(built, purego.RTLD_NOW|purego.RTLD_LOCAL)
	return &peer{library}, err
}

func symbol(library uintptr, name string) uintptr {
	address, err := purego.Dlsym(library, name)
	if err != nil {
		panic(err)
	}
	return address
}

func (p *peer) version() string {
	r, _, _ := purego.SyscallN(symbol(p.library, "cubVersion"))
	v := int32(r)
	return fmt.Sprintf("%d.%d.%d", v/100000, v/100%1000, v%100)
}

// bind returns a call of the named function. It is looked up now, so that only the call is timed.
func (p *peer) bind(name string, args ...uintptr) func() {
	function := symbol(p.library, name)
	return func() {
		if code, _, _ := purego.SyscallN(function, args...); int32(code) != 0 {
			panic(fmt.Sprintf("the peer's %s failed with CUDA error %d", name, int32(code)))
		}
	}
}

// bindCUB is bind for a function that starts with CUB's scratch arguments. It allocates that memory now.
func (r *round) bindCUB(name string, args ...uintptr) func() {
	size := r.hostWord()
	r.peer.bind(name, append([]uintptr{0, hostAddress(size)}, args...)...)()
	scratch := r.array(int(*size)/4 + 1)
	return r.peer.bind(name, append([]uintptr{address(scratch), hostAddress(size)}, args...)...)
}

func address(a *array) uintptr { return uintptr(raw.Memory(a).Ptr) }

func hostAddress(word *int32) uintptr { return uintptr(unsafe.Pointer(word)) }
