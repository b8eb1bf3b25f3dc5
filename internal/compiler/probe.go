package compiler

import (
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/gpunb/gpunb/internal/nvrtc"
)

type probeKind uint8

const (
	kernelProbe probeKind = iota
	instanceProbe
	variableProbe
)

// A probe asks NVRTC for the symbol and the type of a kernel or a variable, by way of gpunb/probe.h.
type probe struct {
	kind probeKind
	name string
	// A kernel that was found in the PTX has its symbol already, and its type in place of a usable name.
	symbol, functionType string
	searchesNamespaces   bool
}

// names returns the probe's name expressions: one for the type, then one for the symbol unless that is known.
func (p probe) names() []string {
	switch {
	case p.kind == variableProbe:
		names := []string{"&gpunb_probe<gpunb_variable<decltype(&" + p.name + ")>>"}
		if p.symbol == "" {
			names = append(names, "&"+p.name)
		}
		return names
	case p.symbol != "":
		return []string{"&gpunb_probe<gpunb_kernel<" + p.functionType + ">>"}
	}
	return []string{"&gpunb_probe<gpunb_kernel<decltype(&" + p.name + ")>>", p.name}
}

// An answer is a probe with its symbol filled in.
type answer struct {
	probe
	description string // mangled
}

func answers(probes []probe, symbols []string) []answer {
	all := make([]answer, len(probes))
	for i, p := range probes {
		all[i], symbols = answer{p, symbols[0]}, symbols[1:]
		if p.symbol == "" {
			all[i].symbol, symbols = symbols[0], symbols[1:]
		}
	}
	return all
}

func (j *job) instanceProbes() (probes []probe) {
	for _, instance := range j.instances {
		probes = append(probes, probe{kind: instanceProbe, name: instance})
	}
	return probes
}

// scannedProbes asks about all that the scanner saw, but for overloads, which a name alone cannot pick out.
func (j *job) scannedProbes() []probe {
	probes, definitions := j.instanceProbes(), map[string]int{}
	for _, k := range j.source.Kernels {
		definitions[k.Name]++
	}
	for _, k := range j.source.Kernels {
		if !k.Template && definitions[k.Name] == 1 {
			probes = append(probes, probe{kind: kernelProbe, name: k.Name})
		}
	}
	for _, name := range j.source.Variables {
		probes = append(probes, probe{kind: variableProbe, name: name})
	}
	return probes
}

// missedProbes asks about what the PTX holds and the probes did not cover.
func (j *job) missedProbes(probes []probe, out *nvrtc.Output) (missed []probe) {
	module := parsePTX(out.PTX)
	for _, entry := range module.entries {
		if !slices.Contains(out.Symbols, entry.symbol) {
			missed = append(missed, probeForSymbol(entry.symbol))
		}
	}
	for _, name := range j.source.Variables {
		if slices.Contains(probes, probe{kind: variableProbe, name: name}) {
			continue
		}
		for symbol := range module.variables {
			if strings.HasSuffix("::"+readable(symbol), "::"+name) {
				// NVRTC does not give the symbol of a __managed__ variable, whose address is no constant.
				missed = append(missed, probe{kind: variableProbe, name: name, symbol: module.managedSymbol(name)})
				break
			}
		}
	}
	return missed
}

func probeForSymbol(symbol string) probe {
	p := probe{kind: kernelProbe, symbol: symbol, name: readable(symbol, demangle.NoParams)}
	if _, params, mangled := strings.Cut(readable(symbol), p.name+"("); mangled {
		p.functionType = "void (*)(" + strings.ReplaceAll(params, " restrict", " __restrict__")
	} else { // extern "C", whose symbol does not say what namespace it is in
		p.functionType, p.searchesNamespaces = "gpunb_anywhere::type_of_"+symbol, true
	}
	return p
}

// searchScope returns source that names the type of an extern "C" kernel, whichever namespace it is in.
func searchScope(symbol string, namespaces []string) string {
	text := "namespace gpunb_anywhere {\n"
	for _, namespace := range namespaces {
		text += "using namespace ::" + namespace + ";\n"
	}
	return text + "using type_of_" + symbol + " = decltype(&" + symbol + ");\n}\n"
}

// readable returns a symbol as the source could spell it.
func readable(symbol string, options ...demangle.Option) string {
	return withoutAnonymous(demangle.Filter(symbol, options...))
}

func withoutAnonymous(name string) string {
	return strings.ReplaceAll(name, "(anonymous namespace)::", "")
}
