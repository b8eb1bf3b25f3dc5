package gpunb

import (
	"fmt"
	"strings"
	"sync"

	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/module"
)

// Kernel is a __global__ function, or a Go function from package jit, that can be launched.
// [Show] draws its resources, occupancy and PTX.
type Kernel struct {
	module   *Module
	launchOp string
	home     *compiledKernel // for the device that the module was compiled for

	mu     sync.Mutex
	others map[*Device]*compiledKernel
}

type compiledKernel struct {
	*module.Kernel
	resources Resources
	// params has one for each argument of a launch.
	params []compiler.Param
}

// Resources is what a kernel takes of a GPU. With no GPU they are those for a T4.
type Resources struct {
	// Registers and LocalBytes are for each thread. Local memory holds the stack and what does not fit in registers.
	Registers, LocalBytes int
	// SharedBytes is the shared memory that the kernel declares, for each block.
	SharedBytes int
	// MaxThreadsPerBlock is the largest block that its registers and __launch_bounds__ allow.
	MaxThreadsPerBlock int
	// Target is the architecture that it was compiled for, such as "sm_90".
	Target string
}

func newKernel(m *Module, name string) *Kernel {
	k := &Kernel{module: m, launchOp: "Launch " + name, others: map[*Device]*compiledKernel{}}
	// Kernel often ends a top-level declaration, where an error needs the same way out as one from MustCompile.
	check("Kernel", Try(func() { k.home = m.compileKernel("Kernel", m.home, name) }))
	return k
}

func (m *Module) compileKernel(op string, d *Device, name string) *compiledKernel {
	compiled := new(compiledKernel)
	d.core.Do(op, nil, func(c *device.Call) { compiled.Kernel = m.source.Kernel(c, name) })
	if compiled.params = compiled.Params; m.fromGo != nil {
		compiled.params = withoutLengths(m.fromGo, compiled.Params)
	}
	compiled.resources = Resources{
		Registers:          compiled.Registers,
		LocalBytes:         compiled.LocalBytes,
		SharedBytes:        compiled.SharedBytes,
		MaxThreadsPerBlock: compiled.MaxBlockThreads(),
		Target:             fmt.Sprintf("sm_%d", d.core.Target().SM()),
	}
	return compiled
}

func (k *Kernel) valid(op string) *Kernel {
	if k == nil || k.home == nil {
		refuse(op, "the kernel is nil; take one from Module.Kernel")
	}
	return k
}

func (k *Kernel) on(op string, d *Device) *compiledKernel {
	if d == k.module.home {
		return k.home
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.others[d] == nil {
		k.others[d] = k.module.compileKernel(op, d, k.home.Name)
	}
	return k.others[d]
}

// Name returns the name that the kernel was asked for by.
func (k *Kernel) Name() string {
	if f := k.valid("Name").module.fromGo; f != nil {
		return f.Name
	}
	return k.home.Name
}

// Signature returns the kernel's name and parameters, as in "scale(float *x, int n)".
// For a Go function they are Go's, without the Thread, as in "scale(x []float32, by float32)".
func (k *Kernel) Signature() string {
	var params []string
	for i, p := range k.valid("Signature").home.params {
		params = append(params, k.module.fromGo.Declaration(i, &p))
	}
	return k.Name() + "(" + strings.Join(params, ", ") + ")"
}

// Source returns the CUDA C of the kernel's whole module: what Compile was given, or what package jit made of a Go function.
// The latter is for reading, and leaves out the definitions of its helpers in namespace go.
func (k *Kernel) Source() string { return k.valid("Source").module.text }

// PTX returns the kernel in NVIDIA's portable assembly language.
func (k *Kernel) PTX() string { return k.valid("PTX").home.PTX }

// Resources returns the kernel's registers and memory, on the device that its module was compiled for.
func (k *Kernel) Resources() Resources { return k.valid("Resources").home.resources }

// Occupancy returns the share of a multiprocessor's warps, from 0 to 1, that the kernel can keep
// in flight with cfg's block and shared memory. With no GPU it is that of a T4.
func (k *Kernel) Occupancy(cfg Config) (share float64) {
	const op = "Occupancy"
	core := k.valid(op).module.home.core
	shape := cfg.blockShape(op, core.Driver.Properties(), &k.home.resources)
	core.Do(op, nil, func(c *device.Call) { share = k.home.Occupancy(c, shape) })
	return share
}
