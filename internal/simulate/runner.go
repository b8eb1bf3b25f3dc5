// Package simulate decides how the simulator is used: which builds of a kernel run, what is too large, and what the user is told.
package simulate

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/sim"
)

// Runner implements driver.Runner. A launch is done when it returns.
type Runner struct{}

// loaded has what the handles stand for, each at its handle minus 1.
var loaded struct {
	sync.Mutex
	modules []*module
	kernels []*kernel
}

type module struct {
	*sim.Module
	code *driver.Code
	// unoptimized is nil for gpunb's own kernels.
	unoptimized func() (*module, error)
	teller      Teller
}

// kernel is the two builds of a kernel. The optimized one gives a GPU's results and counts, but may have lost its bugs.
type kernel struct {
	code                   *driver.Code
	optimized, unoptimized *sim.Kernel
	// noUnoptimized is why that one is nil.
	noUnoptimized error
	teller        Teller // nil for CUDA C

	mu     sync.Mutex
	warned map[warning]bool
	// tooLong has the shapes whose unoptimized runs have outlasted a rehearsal.
	tooLong map[[2][3]int]bool
}

func newModule(code *driver.Code) (*module, error) {
	parsed, err := sim.Load(sim.Source{PTX: code.PTX, Files: code.Sources, Names: code.Names, Aliases: code.Aliases})
	if err != nil {
		return nil, err
	}
	m := &module{Module: parsed, code: code}
	if code.Unoptimized != nil {
		m.unoptimized = sync.OnceValues(func() (*module, error) {
			code, err := code.Unoptimized()
			if err != nil {
				return nil, err
			}
			return newModule(code)
		})
	}
	return m, nil
}

// Load implements driver.Runner.
func (Runner) Load(code *driver.Code) (driver.Module, error) {
	m, err := newModule(code)
	if err != nil {
		return 0, err
	}
	loaded.Lock()
	defer loaded.Unlock()
	loaded.modules = append(loaded.modules, m)
	return driver.Module(len(loaded.modules)), nil
}

func moduleOf(handle driver.Module) *module {
	loaded.Lock()
	defer loaded.Unlock()
	return loaded.modules[handle-1]
}

func kernelOf(handle driver.Function) *kernel {
	loaded.Lock()
	defer loaded.Unlock()
	return loaded.kernels[handle-1]
}

// Function implements driver.Runner.
func (Runner) Function(handle driver.Module, symbol string) (driver.Function, error) {
	m := moduleOf(handle)
	optimized, err := m.Kernel(symbol)
	if err != nil {
		return 0, err
	}
	k := &kernel{code: m.code, teller: m.teller, optimized: optimized, warned: map[warning]bool{}, tooLong: map[[2][3]int]bool{}}
	if m.unoptimized != nil {
		k.unoptimized, k.noUnoptimized = m.unoptimizedKernel(symbol)
	}
	if k.unoptimized != nil {
		optimized.BorrowShapes(k.unoptimized)
	}
	loaded.Lock()
	defer loaded.Unlock()
	loaded.kernels = append(loaded.kernels, k)
	return driver.Function(len(loaded.kernels)), nil
}

func (m *module) unoptimizedKernel(symbol string) (*sim.Kernel, error) {
	twin, err := m.unoptimized()
	if err != nil {
		return nil, err
	}
	name := m.code.Names[symbol]
	for twinSymbol, twinName := range twin.code.Names {
		if twinName == name {
			symbol = twinSymbol
		}
	}
	return twin.Kernel(symbol)
}

// Variable implements driver.Runner.
func (Runner) Variable(handle driver.Module, symbol string) (driver.Memory, error) {
	variables := moduleOf(handle).Variables()
	i := slices.IndexFunc(variables, func(v *sim.Variable) bool { return v.Symbol == symbol })
	if i < 0 {
		return driver.Memory{}, fault.New(fault.ErrArgument, "the PTX has no variable %s", symbol)
	}
	return driver.Memory{Ptr: driver.Ptr(variables[i].Address), Size: len(variables[i].Data), Host: variables[i].Data}, nil
}

// ResidentBlocks implements driver.Runner by refusing, since the simulator has no multiprocessors.
func (Runner) ResidentBlocks(driver.Function, int, int) (int, error) {
	return 0, fault.New(fault.ErrUnavailable, "only a GPU knows how many blocks it holds")
}

// EnablePrintf implements driver.Runner. There is always room.
func (Runner) EnablePrintf(int) {}

// Launch implements driver.Runner.
func (Runner) Launch(l *driver.Launch) error {
	k := kernelOf(l.Function)
	return k.launch(k.describe(l))
}

// describe copies a launch's parameters. Both builds get the optimized one's variables.
func (k *kernel) describe(l *driver.Launch) *sim.Launch {
	described := &sim.Launch{Grid: l.Grid, Block: l.Block, SharedBytes: l.SharedBytes, Variables: map[string][]byte{}}
	for i, size := range k.optimized.ParamSizes() {
		described.Args = append(described.Args, slices.Clone(unsafe.Slice((*byte)(l.Args[i]), size)))
	}
	described.NilParams = l.NilParams
	for _, a := range l.Arrays {
		described.Arrays = append(described.Arrays,
			sim.Array{Param: a.Param, Name: a.Name, ElemSize: a.ElemSize, Address: uint64(a.Ptr), Data: a.Host})
	}
	for _, v := range k.optimized.Module.Variables() {
		if v.Key != "" {
			described.Variables[v.Key] = v.Data
		}
	}
	return described
}
