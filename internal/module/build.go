package module

import (
	"bytes"
	"slices"

	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
)

// build is one compilation for one device. Once loaded it stays so, since the device may hold pointers into it.
type build struct {
	request compiler.Request
	program *compiler.Program
	origin  Origin

	handle        driver.Module
	printfCounter *driver.Memory    // nil if nothing prints
	initial       map[string][]byte // small variables as they were loaded, if the build may be replaced
	status        *device.Status
	replaced      bool
}

func (b *build) named(name string) []*compiler.Kernel {
	var found []*compiler.Kernel
	for i, k := range b.program.Kernels {
		if k.Name == name {
			found = append(found, &b.program.Kernels[i])
		}
	}
	return found
}

func (b *build) code() *driver.Code {
	code := b.codeOf(b.program)
	code.Unoptimized = func() (*driver.Code, error) {
		request := b.request
		request.Unoptimized = true
		program, err := compiler.Compile(request)
		if err != nil {
			return nil, err
		}
		return b.codeOf(program), nil
	}
	return code
}

func (b *build) codeOf(p *compiler.Program) *driver.Code {
	code := &driver.Code{Cubin: p.Cubin, PTX: p.LinedPTX, Sources: p.Sources, Names: map[string]string{}}
	for _, k := range p.Kernels {
		code.Names[k.Symbol] = k.Name
	}
	for _, v := range p.Variables {
		code.Names[v.Symbol] = v.Name
	}
	if b.origin != nil && code.PTX != "" {
		b.origin.Adapt(code)
	}
	return code
}

func (b *build) load(c *device.Call) {
	if b.handle != 0 {
		return
	}
	d := c.Device.Driver
	if b.program.PrintfCounter != "" {
		d.EnablePrintf(compiler.PrintfLimit)
	}
	handle, err := d.Load(b.code())
	c.Check(err)
	if b.program.PrintfCounter != "" {
		counter, err := d.Variable(handle, b.program.PrintfCounter)
		c.Check(err)
		b.printfCounter = &counter
	}
	b.handle = handle
	if b.origin != nil {
		b.adopt(c)
	}
	if len(b.program.Templates) == 0 {
		return
	}
	const small = 64 << 10
	b.initial = map[string][]byte{}
	for _, v := range b.program.Variables {
		if v.Size <= small {
			b.initial[v.Name] = b.read(c, v.Name)
		}
	}
}

func (b *build) variable(c *device.Call, name string) driver.Memory {
	i := slices.IndexFunc(b.program.Variables, func(v compiler.Variable) bool { return v.Name == name })
	memory, err := c.Device.Driver.Variable(b.handle, b.program.Variables[i].Symbol)
	c.Check(err)
	return memory
}

func (b *build) read(c *device.Call, name string) []byte {
	memory := b.variable(c, name)
	value := make([]byte, memory.Size)
	c.Check(c.Device.Driver.Download(value, memory, 0))
	c.Check(c.Device.Driver.Sync(0))
	return value
}

// takeOver replaces old, and copies the variables that have changed there. The others keep their
// own initial values, which may be addresses of this build's functions and variables.
func (b *build) takeOver(c *device.Call, old *build) {
	if old.handle != 0 {
		device.Compiling(func() {
			b.load(c)
			for _, v := range old.program.Variables {
				if initial, known := old.initial[v.Name]; !known || !bytes.Equal(initial, old.read(c, v.Name)) {
					c.Check(c.Device.Driver.Copy(b.variable(c, v.Name), old.variable(c, v.Name), 0))
				}
			}
		})
	}
	old.replaced = true
}
