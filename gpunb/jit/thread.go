package jit

// This file is all that a kernel can use of this package. The translator reads it too, so it imports nothing.

// Thread is a kernel's first parameter. Its methods, and the functions that take one, work only inside a kernel.
type Thread struct{ _ struct{} }

// Index is a place or a size in three dimensions.
type Index struct{ X, Y, Z int }

const outsideKernel = "jit: a kernel cannot be called as a Go function; compile it with jit.Compile, and launch that"

// Global returns the thread's place in the whole launch, along X.
func (Thread) Global() int { panic(outsideKernel) }

// Global2D returns its place along X and Y.
func (Thread) Global2D() (x, y int) { panic(outsideKernel) }

// Global3D returns its place along all three axes.
func (Thread) Global3D() (x, y, z int) { panic(outsideKernel) }

// GlobalSize returns the number of threads in the launch along X, which is the step of a grid-stride loop.
func (Thread) GlobalSize() int { panic(outsideKernel) }

// ThreadIdx returns the thread's place in its block.
func (Thread) ThreadIdx() Index { panic(outsideKernel) }

// BlockIdx returns its block's place in the grid.
func (Thread) BlockIdx() Index { panic(outsideKernel) }

// BlockDim returns the size of a block, in threads.
func (Thread) BlockDim() Index { panic(outsideKernel) }

// GridDim returns the size of the grid, in blocks.
func (Thread) GridDim() Index { panic(outsideKernel) }

// Lane returns the thread's place in its warp, from 0 to 31.
func (Thread) Lane() int { panic(outsideKernel) }

// Sync waits for all threads of the block, as __syncthreads does.
func (Thread) Sync() { panic(outsideKernel) }

// SyncWarp waits for all threads of the warp, as __syncwarp does.
func (Thread) SyncWarp() { panic(outsideKernel) }

// Fence makes the thread's writes visible to all blocks before its later ones, as __threadfence does.
func (Thread) Fence() { panic(outsideKernel) }

// Ballot returns a bit for each lane of the warp that passes true. All lanes must call it.
func (Thread) Ballot(bool) uint32 { panic(outsideKernel) }

// Printf prints numbers, booleans and constant strings with the verbs of package fmt. The format must be a constant.
// Floats are written as C writes them, and no String method is called.
func (Thread) Printf(format string, args ...any) { panic(outsideKernel) }

// Shared returns n elements that the threads of a block share. N must be a constant. Each call in the source has
// memory of its own, which starts with no particular value.
func Shared[T any](t Thread, n int) []T { panic(outsideKernel) }

// Integer is the integers that atomics take.
type Integer interface {
	~int32 | ~uint32 | ~int64 | ~uint64 | ~int | ~uint
}

// Atomic is the numbers that atomics take.
type Atomic interface {
	Integer | ~float32 | ~float64
}

// AtomicAdd adds v to *p in one step. Like the other atomics, it returns what *p was before.
func AtomicAdd[T Atomic](t Thread, p *T, v T) (old T) { panic(outsideKernel) }

// AtomicMin sets *p to min(*p, v).
func AtomicMin[T Atomic](t Thread, p *T, v T) (old T) { panic(outsideKernel) }

// AtomicMax sets *p to max(*p, v).
func AtomicMax[T Atomic](t Thread, p *T, v T) (old T) { panic(outsideKernel) }

// AtomicAnd sets *p to *p & v.
func AtomicAnd[T Integer](t Thread, p *T, v T) (old T) { panic(outsideKernel) }

// AtomicOr sets *p to *p | v.
func AtomicOr[T Integer](t Thread, p *T, v T) (old T) { panic(outsideKernel) }

// AtomicXor sets *p to *p ^ v.
func AtomicXor[T Integer](t Thread, p *T, v T) (old T) { panic(outsideKernel) }

// AtomicSwap sets *p to v.
func AtomicSwap[T Atomic](t Thread, p *T, v T) (old T) { panic(outsideKernel) }

// AtomicCAS sets *p to v if it equals expected.
func AtomicCAS[T Integer](t Thread, p *T, expected, v T) (old T) { panic(outsideKernel) }

// Shuffle returns the v of the given lane. All lanes of the warp must call it, as they must the other shuffles.
func Shuffle[T any](t Thread, v T, lane int) T { panic(outsideKernel) }

// ShuffleUp returns the v of the lane that is delta lower, or the thread's own if there is none.
func ShuffleUp[T any](t Thread, v T, delta int) T { panic(outsideKernel) }

// ShuffleDown returns the v of the lane that is delta higher, or the thread's own if there is none.
func ShuffleDown[T any](t Thread, v T, delta int) T { panic(outsideKernel) }

// ShuffleXor returns the v of the lane whose number is the thread's own ^ mask.
func ShuffleXor[T any](t Thread, v T, mask int) T { panic(outsideKernel) }
