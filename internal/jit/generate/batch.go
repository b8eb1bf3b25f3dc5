package generate

import (
	"fmt"
	"strings"
)

// batchSize is the number of functions that share a package and a kernel, which spares the compiler's start-up.
const batchSize = 5

// Mode is the options of package jit that a function is written for.
type Mode struct {
	// Unchecked functions never panic. Unless a function is Unfused, it rounds each product with a conversion.
	Unchecked, Unfused bool
}

// ModeOf returns a seed's mode, which is that of its whole batch.
func ModeOf(seed int) Mode {
	return Mode{Unchecked: seed/batchSize%5 == 4, Unfused: seed/batchSize%3 != 2}
}

// Batches divides count seeds from first on into batches.
func Batches(first, count int) [][]int {
	var batches [][]int
	for seed := first; seed < first+count; seed++ {
		if seed == first || seed%batchSize == 0 {
			batches = append(batches, nil)
		}
		batches[len(batches)-1] = append(batches[len(batches)-1], seed)
	}
	return batches
}

// Package returns the files, by name, of a package with a batch's functions. It exports
//
//	func Call(seed int, in, out []uint64)
//	func Kernel(t jit.Thread, seed int, in, out []uint64)
//
// Call runs a function on one input, and Kernel on one input for each thread.
func Package(name string, batch []int) map[string]string {
	files := map[string]string{}
	var cases strings.Builder
	for _, seed := range batch {
		files[Name(seed)+".go"] = fmt.Sprintf("package %s\n\nimport (\n\t\"math\"\n\t\"math/bits\"\n)\n\n%s", name, Source(seed))
		fmt.Fprintf(&cases, "\tcase %d:\n\t\t%s(&p, in)\n", seed, Name(seed))
	}
	files["kernel.go"] = fmt.Sprintf(kernelFile, name, InputWords, Outputs, &cases)
	return files
}

const kernelFile = `package %s

import (
	"math"

	"github.com/gpunb/gpunb/gpunb/jit"
)

const inputWords, outputs = %d, %d

func Kernel(t jit.Thread, seed int, in, out []uint64) {
	if i := t.Global(); i < len(in)/inputWords {
		Call(seed, in[i*inputWords:][:inputWords], out[i*outputs:][:outputs])
	}
}

func Call(seed int, in, out []uint64) {
	var p probe
	switch seed {
%s	}
	for i, word := range p.seen {
		out[i] = word
	}
}

// probe is touched only by calls, whose order Go fixes.
type probe struct {
	ticks uint64
	seen  [outputs]uint64
}

func (p *probe) tick() uint64 {
	p.ticks += 0x9e3779b97f4a7c15
	return p.ticks
}

func (p *probe) see(k int, word uint64) { p.seen[k] = p.seen[k]*1000003 + word }

func ofBool(b bool) uint64 { return choose[uint64](b, 2, 1) }

// ofFloat takes all NaNs as one, and folds the sign down, where no sum can cancel it.
func ofFloat(x float64) uint64 {
	word := choose(x != x, 1, math.Float64bits(x))
	return word ^ word>>32
}

func choose[T any](first bool, x, y T) T {
	if first {
		return x
	}
	return y
}

func noNaN[F float32 | float64](x F) F { return choose(x != x, 0, x) }

func within[F float32 | float64](x, low, high F) F { return choose(low < x && x < high, x, 1) }
`
