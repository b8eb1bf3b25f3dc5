package gpunb

import (
	"os"
	"strings"

	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/hook"
	"github.com/gpunb/gpunb/internal/module"
)

// Module is compiled CUDA source. It is compiled for the default device, and again for any other that launches it.
type Module struct {
	source  *module.Module
	program *compiler.Program
	home    *Device
	text    string
	fromGo  *hook.Function // nil for CUDA C
}

// Compile compiles CUDA C or C++ with NVRTC, and keeps the result in a cache on disk. The usual includes work,
// kernels need no extern "C", and host code is left out with a notice. Flags such as "-DTILE=16" go to NVRTC.
func Compile(src string, nvrtcFlags ...string) (*Module, error) {
	return compile("Compile", compiler.Request{Source: src, Flags: nvrtcFlags})
}

// MustCompile is like [Compile], but panics with the error.
func MustCompile(src string, nvrtcFlags ...string) *Module {
	m, err := Compile(src, nvrtcFlags...)
	check("MustCompile", err)
	return m
}

// CompileFile is like [Compile] for the source in a file. It finds #include "x.h" beside that file.
func CompileFile(path string, nvrtcFlags ...string) (*Module, error) {
	src, err := os.ReadFile(path)
	if err != nil {
		return nil, fault.In("CompileFile", err)
	}
	return compile("CompileFile", compiler.Request{Name: path, Source: string(src), Flags: nvrtcFlags})
}

func compile(op string, request compiler.Request) (*Module, error) {
	m := &Module{text: request.Source}
	err := Try(func() { m.home = Default() })
	if err == nil {
		request.Flags = append([]string(nil), request.Flags...)
		m.source, m.program, err = module.Compile(nil, m.home.core, request)
	}
	if err != nil {
		return nil, fault.In(op, err)
	}
	return m, nil
}

func (m *Module) valid(op string) *Module {
	if m == nil || m.source == nil {
		refuse(op, "the module is nil; check the error from Compile")
	}
	return m
}

// Kernel returns the __global__ function with the given name. The name may be in a namespace, or
// instantiate a template, as "gemm<128, 8>" does. It panics if there is no such kernel.
func (m *Module) Kernel(name string) *Kernel {
	return newKernel(m.valid("Kernel"), strings.TrimSpace(name))
}

// Kernels returns the kernels that are not templates, in the source's order. It leaves out overloaded names.
func (m *Module) Kernels() []*Kernel {
	uses := map[string]int{}
	for _, k := range m.valid("Kernels").program.Kernels {
		uses[k.Name]++
	}
	var kernels []*Kernel
	for _, k := range m.program.Kernels {
		if uses[k.Name] == 1 {
			kernels = append(kernels, newKernel(m, k.Name))
		}
	}
	return kernels
}

// PTX returns the module in NVIDIA's portable assembly language.
func (m *Module) PTX() string { return m.valid("PTX").program.PTX }
