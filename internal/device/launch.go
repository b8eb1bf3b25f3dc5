package device

import (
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
	// PrintfCounter is where its module counts calls of printf, or 0 if that never prints.
	PrintfCounter driver.Ptr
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

// Own returns an instance of one of gpunb's kernels, such as "scan<float, Add>" from "scan.cu".
// Each is compiled when a call first needs it.
func (c *Call) Own(file, name string) Kernel {
	d := c.Device
	d.mu.Lock()
	load := d.own[name]
	if load == nil {
		load = sync.OnceValues(func() (f driver.Function, err error) {
			Compiling(func() { f, err = d.loadOwn(file, name) })
			return f, err
		})
		d.own[name] = load
	}
	d.mu.Unlock()
	f, err := load()
	if err != nil {
		d.mu.Lock()
		delete(d.own, name) // a device that was full may have room next time
		d.mu.Unlock()
	}
	c.Check(err)
	return Kernel{Name: name, Function: f}
}

func (d *Device) loadOwn(file, name string) (driver.Function, error) {
	cubin, symbol, err := compiler.Instance(file, kernels.Files, name, d.Target())
	if err != nil {
		return 0, err
	}
	module, err := d.Driver.Load(cubin)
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

// Launch queues k with the parameters from Arg and Word, and then one for each of words.
func (c *Call) Launch(k Kernel, shape Shape, words ...uint64) {
	for _, word := range words {
		c.Word(word)
	}
	l := &c.launch
	l.Function, l.Grid, l.Block, l.SharedBytes, l.Stream = k.Function, shape.Grid, shape.Block, shape.SharedBytes, c.Stream()
	l.Args = l.Args[:0]
	for _, start := range c.argStarts {
		l.Args = append(l.Args, unsafe.Pointer(&c.args[start]))
	}
	c.args, c.argStarts = c.args[:0], c.argStarts[:0]
	c.queue()
	c.Check(c.Device.Driver.Launch(l))
	c.Device.noteLaunch(k.Name, l.Stream)
	if k.PrintfCounter != 0 {
		c.Device.printf.watch(k.PrintfCounter)
	}
}
