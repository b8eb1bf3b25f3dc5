package gpunb

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
)

// Dim is the size of a grid in blocks, or of a block in threads. A Y or Z of 0 means 1.
type Dim struct {
	X, Y, Z int
}

// Config is the shape of a launch.
type Config struct {
	Grid, Block Dim
	// SharedBytes is the size of each block's extern __shared__ array.
	SharedBytes int
	// Stream, if not nil, takes the launch, which then returns at once.
	Stream *Stream

	// noWork tells the empty grid of Threads(0, b) from one that was left out by mistake.
	noWork bool
}

// Threads returns enough blocks of blockSize threads to give each of n elements a thread. The last block may have
// threads to spare, so the kernel must check its index. If n is 0, a launch does nothing.
func Threads(n, blockSize int) Config {
	blocks := blocksFor("Threads", n, blockSize)
	return Config{Grid: Dim{blocks, 1, 1}, Block: Dim{blockSize, 1, 1}, noWork: n == 0}
}

// Threads2D is like [Threads] for w columns, along X, and h rows, along Y.
func Threads2D(w, h, blockW, blockH int) Config {
	grid := Dim{blocksFor("Threads2D", w, blockW), blocksFor("Threads2D", h, blockH), 1}
	return Config{Grid: grid, Block: Dim{blockW, blockH, 1}, noWork: w == 0 || h == 0}
}

func blocksFor(op string, n, blockSize int) int {
	if n < 0 || blockSize <= 0 {
		refuse(op, "there cannot be %d elements in blocks of %d; the count must be 0 or more, and the block size 1 or more", n, blockSize)
	}
	return n/blockSize + min(n%blockSize, 1)
}

func (d Dim) axes() [3]int {
	axes := [3]int{d.X, d.Y, d.Z}
	for axis := 1; axis < len(axes); axis++ {
		if axes[axis] == 0 {
			axes[axis] = 1
		}
	}
	return axes
}

func checkAxes(op, what string, sizes, limits *[3]int) {
	for axis, size := range sizes {
		if size < 1 || size > limits[axis] {
			refuse(op, "%s.%c is %d; it must be from 1 to %d (Threads makes a shape for n elements)", what, "XYZ"[axis], size, limits[axis])
		}
	}
}

// blockShape checks all of cfg but its grid, against a device and a kernel's needs.
func (cfg *Config) blockShape(op string, limits *driver.Properties, needs *Resources) device.Shape {
	block := cfg.Block.axes()
	checkAxes(op, "Block", &block, &limits.MaxBlock)
	switch threads := block[0] * block[1] * block[2]; {
	case threads > limits.MaxThreadsPerBlock:
		refuse(op, "a block of %d × %d × %d has %d threads, and the limit is %d",
			block[0], block[1], block[2], threads, limits.MaxThreadsPerBlock)
	case threads > needs.MaxThreadsPerBlock:
		refuse(op, "the block has %d threads, but this kernel's __launch_bounds__ or its %d registers a thread allow only %d",
			threads, needs.Registers, needs.MaxThreadsPerBlock)
	}
	if free := limits.MaxSharedPerBlock - needs.SharedBytes; cfg.SharedBytes < 0 || cfg.SharedBytes > free {
		refuse(op, "SharedBytes is %d; it must be from 0 to %d, as a block has %d bytes and the kernel declares %d",
			cfg.SharedBytes, free, limits.MaxSharedPerBlock, needs.SharedBytes)
	}
	return device.Shape{Block: block, SharedBytes: cfg.SharedBytes}
}
