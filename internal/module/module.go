// Package module keeps a user's CUDA source compiled and loaded on each device that uses it.
package module

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/notebook"
)

// Module is a source with its builds. A device's first build has the plain kernels and the variables;
// template instances need further ones.
type Module struct {
	request compiler.Request
	origin  Origin

	// mu is held for reading while a kernel is queued, so that no launch slips between a build and its replacement.
	mu      sync.RWMutex
	builds  map[*device.Device][]*build
	noticed map[string]bool
}

// Compile compiles a source for d. Its origin is nil unless it was translated from Go.
func Compile(origin Origin, d *device.Device, request compiler.Request) (*Module, *compiler.Program, error) {
	m := &Module{request: request, origin: origin, builds: map[*device.Device][]*build{}, noticed: map[string]bool{}}
	b, err := m.first(d)
	if err != nil {
		return nil, nil, err
	}
	return m, b.program, nil
}

func (m *Module) compile(d *device.Device, instances []string) (*build, error) {
	request := m.request
	request.Target, request.Instances = d.Target(), instances
	b := &build{request: request, origin: m.origin}
	var err error
	device.Compiling(func() { b.program, err = compiler.Compile(request) })
	if err != nil {
		return nil, err
	}
	for _, notice := range b.program.Notices {
		if !m.noticed[notice] && m.origin == nil { // nobody can mend a translation's warnings
			m.noticed[notice] = true
			notebook.Warn(notice)
		}
	}
	return b, nil
}

func (m *Module) first(d *device.Device) (*build, error) {
	if len(m.builds[d]) == 0 {
		b, err := m.compile(d, nil)
		if err != nil {
			return nil, err
		}
		m.builds[d] = []*build{b}
	}
	return m.builds[d][0], nil
}

// Kernel is a kernel as compiled for one device.
type Kernel struct {
	*compiler.Kernel
	Device *device.Device

	module *Module
	build  *build
	loaded device.Kernel
}

// Kernel finds a kernel by its name, or instantiates a template such as "gemm<128, 8>".
func (m *Module) Kernel(c *device.Call, name string) *Kernel {
	m.mu.Lock()
	defer m.mu.Unlock()
	k := &Kernel{Device: c.Device, module: m}
	k.build, k.Kernel = m.find(c, name)
	return k
}

func (m *Module) find(c *device.Call, name string) (*build, *compiler.Kernel) {
	first, err := m.first(c.Device)
	c.Check(err)
	for _, b := range m.builds[c.Device] {
		switch found := b.named(name); len(found) {
		case 0:
		case 1:
			return b, found[0]
		default:
			c.Check(fault.New(fault.ErrArgument, "%d kernels are named %s; give each its own name", len(found), name))
		}
	}
	template, _, isInstance := strings.Cut(name, "<")
	if !isInstance {
		c.Check(unknownKernel(first.program, name))
	}
	b, err := m.instantiate(c, first, name)
	if errors.Is(err, fault.ErrCompile) && !slices.Contains(first.program.Templates, strings.TrimSpace(template)) {
		err = unknownKernel(first.program, name)
	}
	c.Check(err)
	return b, b.named(name)[0]
}

// instantiate builds a template instance. Each build has variables of its own, so if the source
// has any, one build must hold all kernels: it replaces the old one and takes over its values.
func (m *Module) instantiate(c *device.Call, first *build, name string) (*build, error) {
	shareVariables := len(first.program.Variables) > 0
	instances := []string{name}
	if shareVariables {
		instances = slices.Concat(first.request.Instances, instances)
	}
	b, err := m.compile(c.Device, instances)
	if err != nil {
		return nil, err
	}
	if shareVariables {
		b.takeOver(c, first)
		m.builds[c.Device] = nil
	}
	m.builds[c.Device] = append(m.builds[c.Device], b)
	return b, nil
}

func unknownKernel(program *compiler.Program, name string) error {
	if slices.Contains(program.Templates, name) {
		return fault.New(fault.ErrArgument, "%s is a template; give its arguments, as in \"%[1]s<float>\" or \"%[1]s<32>\"", name)
	}
	var names []string
	for _, k := range program.Kernels {
		names = append(names, k.Name)
	}
	for _, template := range program.Templates {
		names = append(names, template+"<...>")
	}
	return unknown("__global__ function", name, names)
}

func unknown(what, name string, names []string) error {
	choices := "it has none"
	if len(names) > 0 {
		choices = fmt.Sprintf("it has %s", strings.Join(names, ", "))
	}
	return fault.New(fault.ErrArgument, "the source has no %s named %q; %s", what, name, choices)
}

// With calls use on the loaded kernel, which is valid until use returns.
func (k *Kernel) With(c *device.Call, use func(loaded device.Kernel)) {
	for !k.tryWith(use) {
		k.load(c)
	}
}

func (k *Kernel) tryWith(use func(device.Kernel)) bool {
	k.module.mu.RLock()
	defer k.module.mu.RUnlock()
	if k.loaded.Function == 0 || k.build.replaced {
		return false
	}
	use(k.loaded)
	return true
}

func (k *Kernel) load(c *device.Call) {
	k.module.mu.Lock()
	defer k.module.mu.Unlock()
	b, current := k.module.find(c, k.Name)
	device.Compiling(func() {
		b.load(c)
		function, err := c.Device.Driver.Function(b.handle, current.Symbol)
		c.Check(err)
		k.build, k.loaded = b, device.Kernel{Name: k.Name, Function: function, PrintfCounter: b.printfCounter, Status: b.status}
	})
}

// Variable finds a __device__ or __constant__ variable.
func (m *Module) Variable(c *device.Call, name string) *compiler.Variable {
	m.mu.Lock()
	defer m.mu.Unlock()
	b, err := m.first(c.Device)
	c.Check(err)
	var names []string
	for i, v := range b.program.Variables {
		if v.Name == name {
			return &b.program.Variables[i]
		}
		names = append(names, v.Name)
	}
	c.Check(unknown("__device__ or __constant__ variable", name, names))
	return nil
}

// WithVariable calls use on a variable's memory, which is valid until use returns.
func (m *Module) WithVariable(c *device.Call, v *compiler.Variable, use func(driver.Memory)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	b := m.builds[c.Device][0]
	device.Compiling(func() { b.load(c) })
	use(b.variable(c, v.Name))
}

// WithVariables calls use on the memory of all variables, by their names. It is valid until use returns.
func (m *Module) WithVariables(c *device.Call, use func(map[string]driver.Memory)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	b, memory := m.builds[c.Device][0], map[string]driver.Memory{}
	for _, v := range b.program.Variables {
		device.Compiling(func() { b.load(c) })
		memory[v.Name] = b.variable(c, v.Name)
	}
	use(memory)
}
