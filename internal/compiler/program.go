// Package compiler turns CUDA source into a cubin and a description of its kernels, through the disk cache.
package compiler

import "github.com/gpunb/gpunb/internal/nvrtc"

// Request is a user's source and how to compile it.
type Request struct {
	// Name is the file's name in messages, "kernel.cu" by default. If it is given, #include "x.h" looks beside it.
	Name   string
	Source string
	// Flags are options for NVRTC.
	Flags []string
	// Instances are kernel templates to instantiate, such as "gemm<128, 8>".
	Instances []string
	Target    nvrtc.Target
	// Unoptimized compiles with -G, whatever the flags, so that the optimizer hides no bug from the simulator.
	// The program has no Cubin and no Notices, and its kernels state no use of registers or memory.
	// Match its kernels and variables with another build's by Name.
	Unoptimized bool
}

// PrintfLimit is the value of Program.PrintfCounter from which printf prints nothing.
const PrintfLimit = 100_000

// Program is compiled source.
type Program struct {
	Cubin []byte
	PTX   string
	// LinedPTX is PTX with its positions and debugging sections, and with the names of files as messages give them.
	// It and Sources are for the simulator, so an optimized program for a GPU has neither.
	LinedPTX string
	// Sources has the text of the user's own files under those names. It lacks any that #line names or renumbers.
	Sources map[string]string
	// Kernels lists every kernel that is not a template, in the source's order, then Request.Instances
	// under exactly the names given. Overloads share a name.
	Kernels []Kernel
	// Templates names the kernel templates.
	Templates []string
	Variables []Variable
	// Notices says what was left out, and holds the compiler's warnings.
	Notices []string
	// PrintfCounter is the symbol of an unsigned long long that each call of printf adds 1 to.
	// It is "" if the program never prints.
	PrintfCounter string
}

// Kernel is a __global__ function.
type Kernel struct {
	Name, Symbol string
	Params       []Param
	Registers    int    // for each thread
	SharedBytes  int    // static shared memory, for each block
	LocalBytes   int    // stack and spills, for each thread
	MaxThreads   int    // from __launch_bounds__, or 0
	PTX          string // this kernel's part of Program.PTX
}

// Param is a kernel's parameter.
type Param struct {
	Name string // "" if the source does not say
	Type Type
}

// Variable is a __device__ or __constant__ variable.
type Variable struct {
	Name, Symbol string
	Type         Type // for an array, of its innermost element
	Size         int  // of the whole variable, in bytes
}

// Class is a family of C types.
type Class uint8

// The classes. An enum has the class of its underlying type. The probe header numbers them in this order too.
const (
	Void     Class = iota // also a function or an incomplete type, which only a pointer can name
	Bool                  // bool
	Char                  // plain char
	Signed                // signed integers
	Unsigned              // unsigned integers
	Float                 // float and double
	Half                  // __half and __nv_bfloat16
	Vector                // float4, uchar3, dim3, half2 and their kin
	Struct                // any other struct, class or union
	Pointer               // any pointer
)

// Type is a C type.
type Type struct {
	Text        string // as a C programmer writes it, with typedefs resolved: "const float *"
	Class       Class
	Size, Align int
	Const       bool
	// Elem is a Vector's component or what a Pointer points at: for a pointer to arrays, their innermost element.
	Elem *Type
}
