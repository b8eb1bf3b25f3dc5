package device

import (
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/kernels"
)

// Kernel is a loaded kernel, with the name that errors call it by.
type Kernel struct {
	Name     string
	Function driver.Function
	// PrintfCounter is where its module counts calls of printf, or nil if that never prints.
	PrintfCounter *driver.Memory
	// Status is nil unless it has checks of its own and runs on a GPU.
	Status *Status
}

// Shape is the size of a launch.
type Shape struct {
	Grid, Block [3]int
	SharedBytes int
}

// Blocks returns a one-dimensional shape.
func Blocks(blocks, threads int) Shape {
	return Shape{Grid: [3]int{blocks, 1, 1}, Block: [3]int{threads, 1, 1}}
}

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

// Arg adds a parameter to the next launch, and returns its zeroed bytes to fill in before the next Arg.
func (c *Call) Arg(size int) []byte {
	first := len(c.args)
	for range max(1, (size+7)/8) {
		c.args = append(c.args, 0)
	}
	c.argStarts = append(c.argStarts, first)
	return unsafe.Slice((*byte)(unsafe.Pointer(&c.args[first])), size)
}

// Word adds a parameter to the next launch. One narrower than a word takes its low bytes.
func (c *Call) Word(word uint64) {
	c.argStarts = append(c.argStarts, len(c.args))
	c.args = append(c.args, word)
}

// Pointer adds a parameter to the next launch that points at an array. One with no address is null.
func (c *Call) Pointer(array driver.Array) {
	switch {
	case !c.ListArrays:
	case array.Ptr == 0:
		c.nilParams = append(c.nilParams, array.Name)
	default:
		array.Param = len(c.argStarts)
		c.arrays = append(c.arrays, array)
	}
	c.Word(uint64(array.Ptr))
}

// Param is a parameter of one of gpunb's kernels: a pointer to Memory if that has an address, and otherwise Word.
type Param struct {
	Memory driver.Memory
	Word   uint64
}

// Describe returns the launch that has the parameters added so far. It is valid until the next one is added.
func (c *Call) Describe(f driver.Function, shape Shape) *driver.Launch {
	l := &c.launch
	l.Function, l.Grid, l.Block, l.SharedBytes, l.Stream = f, shape.Grid, shape.Block, shape.SharedBytes, c.Stream()
	l.Args, l.ArgWords, l.Arrays, l.NilParams = l.Args[:0], len(c.args), c.arrays, c.nilParams
	for _, start := range c.argStarts {
		l.Args = append(l.Args, unsafe.Pointer(&c.args[start]))
	}
	c.args, c.argStarts, c.arrays, c.nilParams = c.args[:0], c.argStarts[:0], nil, nil
	return l
}

// Launch queues k with the parameters added so far, and then the given ones.
func (c *Call) Launch(k Kernel, shape Shape, params ...Param) {
	for _, p := range params {
		if p.Memory.Ptr != 0 {
			c.Pointer(driver.Array{Memory: p.Memory})
		} else {
			c.Word(p.Word)
		}
	}
	if k.Status != nil {
		c.launchChecked(k, shape)
		return
	}
	l := c.Describe(k.Function, shape)
	c.Queue()
	if c.ListArrays {
		noteSimulation(c.Device)
		c.traceSimulation()
	}
	c.Check(c.Device.Driver.Launch(l))
	c.Device.noteLaunch(k.Name, l.Stream)
	if k.PrintfCounter != nil {
		c.Device.printf.watch(k.PrintfCounter)
	}
}
