package device

import (
	"strconv"
	"strings"
	"sync"

	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/kernels"
)

// ownKernel is an instance of one of gpunb's kernels, which the first call of load compiles.
type ownKernel struct {
	name string
	load func() (driver.Function, error)
}

// Own returns an instance of one of gpunb's kernels, such as "scan<float, Add>" from "scan.cu".
// Each is compiled when a call first needs it.
//
// Each %v in name stands for the next of args, which are strings, ints and bools. Unlike Sprintf, this allocates nothing.
func (c *Call) Own(file, name string, args ...any) Kernel {
	var room [256]byte
	k := c.findOwn(file, appendName(room[:0], name, args))
	f, err := k.load()
	if err != nil {
		c.Device.mu.Lock()
		delete(c.Device.own, k.name) // a device that was full may have room next time
		c.Device.mu.Unlock()
	}
	c.Check(err)
	return Kernel{Name: k.name, Function: f}
}

func appendName(name []byte, format string, args []any) []byte {
	for _, arg := range args {
		before, after, _ := strings.Cut(format, "%v")
		name, format = append(name, before...), after
		switch arg := arg.(type) {
		case string:
			name = append(name, arg...)
		case int:
			name = strconv.AppendInt(name, int64(arg), 10)
		case bool:
			name = strconv.AppendBool(name, arg)
		default:
			panic("a template argument must be a string, an int or a bool")
		}
	}
	return append(name, format...)
}

func (c *Call) findOwn(file string, name []byte) *ownKernel {
	d := c.Device
	d.mu.Lock()
	defer d.mu.Unlock()
	if k := d.own[string(name)]; k != nil {
		return k
	}
	c.traceEnd() // the wait for the compiler is no work
	k := &ownKernel{name: string(name)}
	k.load = sync.OnceValues(func() (f driver.Function, err error) {
		Compiling(func() { f, err = d.loadOwn(file, k.name) })
		return f, err
	})
	d.own[k.name] = k
	return k
}

func (d *Device) loadOwn(file, name string) (driver.Function, error) {
	code := &driver.Code{Strict: true}
	var symbol string
	var err error
	if d.IsGPU() {
		code.Cubin, symbol, err = compiler.Instance(file, kernels.Files, name, d.Target())
	} else {
		code.PTX, symbol, err = compiler.InstancePTX(file, kernels.Files, name, d.UnoptimizedKernels)
	}
	if err != nil {
		return 0, err
	}
	module, err := d.Driver.Load(code)
	if err != nil {
		return 0, err
	}
	return d.Driver.Function(module, symbol)
}
