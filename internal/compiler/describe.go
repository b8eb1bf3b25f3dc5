package compiler

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gpunb/gpunb/internal/cusource"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/nvrtc"
)

// program gathers what the scanner, the probes, the PTX and the log each know of the compiled source.
func (j *job) program(probes []probe, out *nvrtc.Output) (*Program, error) {
	program := &Program{Cubin: out.Cubin, PTX: out.PTX, Templates: j.templates()}
	if j.request.needsLines() {
		program.LinedPTX = withGivenNames(withoutClutter(out.PTX), append(fileNames(j.input), j.source.FileNames()...))
		program.PTX, program.Sources = withoutLines(out.PTX), j.source.Files()
	}
	if !j.request.Unoptimized {
		program.Notices = j.notices(out.Log)
	}
	program.PTX = withoutClutter(program.PTX)
	module, usage := parsePTX(program.PTX), parseUsage(out.Log)
	program.PrintfCounter = module.printfCounter()

	var instances []Kernel
	for _, a := range answers(probes, out.Symbols) {
		types, size, err := decodeDescription(a.description)
		if err != nil {
			return nil, fault.New(fault.ErrCompile, "NVRTC %s described %s in a way that gpunb cannot read: %v",
				j.library.Version, a.name, err)
		}
		if a.kind == variableProbe {
			a.symbol = cmp.Or(module.managedSymbol(a.name), a.symbol) // an anonymous namespace's tag may have changed
			program.Variables = append(program.Variables, Variable{Name: a.name, Symbol: a.symbol, Type: types[0], Size: size})
			continue
		}
		entry, ok := module.entry(a.symbol)
		if !ok {
			return nil, fault.New(fault.ErrCompile, "%s is not a __global__ function with a body in this source", a.name)
		}
		used := usage[entry.symbol]
		kernel := Kernel{
			Name: a.name, Symbol: entry.symbol, Params: j.nameParams(a.name, types),
			Registers: used.registers, SharedBytes: used.sharedBytes, LocalBytes: used.localBytes,
			MaxThreads: entry.maxThreads, PTX: entry.text,
		}
		if a.kind == instanceProbe {
			instances = append(instances, kernel)
		} else {
			program.Kernels = append(program.Kernels, kernel)
		}
	}
	slices.SortStableFunc(program.Kernels, func(a, b Kernel) int { return j.position(a.Name) - j.position(b.Name) })
	program.Kernels = append(program.Kernels, instances...)
	return program, nil
}

func (j *job) templates() (names []string) {
	for _, k := range j.source.Kernels {
		if k.Template && !slices.Contains(names, k.Name) {
			names = append(names, k.Name)
		}
	}
	return names
}

// position returns how many kernels the source defines before the named one.
func (j *job) position(name string) int {
	name, _, _ = strings.Cut(name, "<")
	if i := slices.IndexFunc(j.source.Kernels, func(k cusource.Kernel) bool { return k.Name == name }); i >= 0 {
		return i
	}
	return len(j.source.Kernels)
}

// nameParams takes the parameters' names from the definitions that the kernel could be. Where
// overloads of one length disagree, it gives no name in place of a wrong one.
func (j *job) nameParams(name string, types []Type) []Param {
	name, _, isInstance := strings.Cut(strings.TrimPrefix(strings.ReplaceAll(name, " ", ""), "::"), "<")
	params, first := make([]Param, len(types)), true
	for i, t := range types {
		params[i].Type = t
	}
	for _, k := range j.source.Kernels {
		if k.Name != name || k.Template != isInstance || len(k.Params) != len(types) {
			continue
		}
		for i, paramName := range k.Params {
			if first {
				params[i].Name = paramName
			} else if params[i].Name != paramName {
				params[i].Name = ""
			}
		}
		first = false
	}
	return params
}
