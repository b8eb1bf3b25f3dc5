package device

import (
	"unsafe"

	"github.com/gpunb/gpunb/internal/driver"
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
