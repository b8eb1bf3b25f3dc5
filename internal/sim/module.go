// Package sim runs PTX kernels a warp at a time, and reports what is wrong with them.
//
// A launch means what it would if its blocks ran one after another, each giving way when it waits for another. So that
// is the same on every run. Blocks do run at once for as long as that cannot be told apart from it; otherwise their
// writes are undone, and they run again in order.
package sim

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
	"sync"

	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/ptx"
	"github.com/gpunb/gpunb/internal/sim/code"
)

// Source is compiled CUDA and what is known about it.
type Source struct {
	PTX string
	// Files has the text of the user's files by name. If it is nil, all files count as the user's.
	Files map[string]string
	// Names has the C++ names of variables by their symbols, which may differ between builds of one source.
	Names map[string]string
	// Aliases has what reports call shared and local arrays, by their C++ names.
	Aliases map[string]string
}

// Module is loaded PTX, with the memory of its variables.
type Module struct {
	// Unoptimized reports a build with -G.
	Unoptimized bool

	source    code.Source
	variables []*Variable

	mu      sync.Mutex
	kernels map[string]*Kernel
}

// Variable is in global or constant memory.
type Variable struct {
	Symbol string
	// Key is the same for this variable in each build of the source. It is "" for the compiler's own,
	// and for one that starts with addresses in it.
	Key     string
	Address uint64
	Data    []byte

	shape    ptx.Shape
	constant bool
}

const maxVariableBytes = 1 << 30

// Load reads PTX and gives its variables their initial values.
func Load(source Source) (*Module, error) {
	parsed, err := ptx.Parse(source.PTX)
	if err != nil {
		return nil, fault.New(fault.ErrUnavailable, "the simulator cannot read the kernel's PTX: %v", err)
	}
	unoptimized := strings.Contains(source.PTX, ", debug\n") // in .target
	m := &Module{Unoptimized: unoptimized, kernels: map[string]*Kernel{}, source: code.Source{
		Module:    parsed,
		Owns:      func(file string) bool { _, listed := source.Files[file]; return listed || source.Files == nil },
		MayReturn: returnFinder(source.Files, unoptimized),
		Addresses: map[*ptx.Variable]uint64{},
		Fuses:     !unoptimized,
	}}
	declared := slices.Clone(parsed.Variables)
	for _, f := range parsed.Functions {
		declared = append(declared, f.Variables...)
		for i, local := range f.Locals {
			f.Locals[i].Name = cmp.Or(source.Aliases[local.Name], local.Name)
		}
	}
	for _, v := range declared {
		if v.Space == ptx.Shared {
			v.Shape.Name = cmp.Or(source.Aliases[code.ShapeOf(v).Name], v.Shape.Name)
		}
	}
	declared = slices.DeleteFunc(declared, func(v *ptx.Variable) bool { return v.Extern || v.Space != ptx.Global && v.Space != ptx.Const })

	addresses, room := map[string]uint64{}, maxVariableBytes
	for _, v := range declared {
		if room -= v.Size; room < 0 {
			return nil, fault.New(fault.ErrOutOfMemory, "the module's variables take more than the 1 GiB that the simulator allows; pass arrays instead")
		}
		name := source.Names[v.Name]
		variable := &Variable{Symbol: v.Name, Data: make([]byte, v.Size), shape: code.ShapeOf(v), constant: v.Space == ptx.Const}
		variable.Address = code.VariableAddress(cmp.Or(name, v.Name))
		if len(v.Addresses) == 0 && (name != "" || strings.HasPrefix(v.Name, "_Z")) {
			variable.Key = cmp.Or(name, v.Name)
		}
		copy(variable.Data, v.Init)
		m.variables = append(m.variables, variable)
		m.source.Addresses[v], addresses[v.Name] = variable.Address, variable.Address
	}
	for i, v := range declared {
		for _, a := range v.Addresses {
			address := cmp.Or(addresses[a.Symbol], code.FunctionAddress(a.Symbol)) + uint64(a.Add)
			copy(m.variables[i].Data[a.Offset:][:a.Size], binary.LittleEndian.AppendUint64(nil, address)[a.FirstByte:])
		}
	}
	return m, nil
}

// returnFinder can rule out a return only in a build that keeps the source's jumps, and if no macro could hide one.
func returnFinder(files map[string]string, unoptimized bool) func(code.Place) bool {
	lines := map[string][]string{}
	for name, text := range files {
		for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", "")) {
			if !unoptimized || strings.HasPrefix(strings.TrimSpace(line), "#") && strings.Contains(line, "return") {
				return func(code.Place) bool { return true }
			}
		}
		lines[name] = strings.Split(text, "\n")
	}
	return func(at code.Place) bool {
		return at.Line < 1 || at.Line > len(lines[at.File]) || strings.Contains(lines[at.File][at.Line-1], "return")
	}
}

// Variables returns the module's variables.
func (m *Module) Variables() []*Variable { return m.variables }

// Kernel is a __global__ function that is ready to run.
type Kernel struct {
	Module  *Module
	program *code.Program
	named   sync.Once
}

// Kernel finds a kernel. It refuses one that could reach an instruction which the simulator lacks.
func (m *Module) Kernel(symbol string) (*Kernel, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if k := m.kernels[symbol]; k != nil {
		return k, nil
	}
	i := slices.IndexFunc(m.source.Functions, func(f *ptx.Function) bool { return f.Name == symbol && f.Kernel && f.Defined })
	if i < 0 {
		return nil, fault.New(fault.ErrArgument, "the PTX has no kernel %s", symbol)
	}
	program, err := code.Translate(&m.source, m.source.Functions[i])
	if err != nil {
		return nil, err
	}
	m.kernels[symbol] = &Kernel{Module: m, program: program}
	return m.kernels[symbol], nil
}

// BorrowShapes takes the extents of shared arrays from a build that has debugging information. It comes before any Run.
func (k *Kernel) BorrowShapes(from *Kernel) {
	k.named.Do(func() {
		for i := range k.program.Shared {
			for _, known := range from.program.Shared {
				if own := &k.program.Shared[i]; own.Name == known.Name && own.Size == known.Size {
					own.Shape = known.Shape
				}
			}
		}
	})
}

// ParamSizes returns the size of each parameter in bytes.
func (k *Kernel) ParamSizes() (sizes []int) {
	for _, param := range k.program.Params {
		sizes = append(sizes, param.Size)
	}
	return sizes
}
