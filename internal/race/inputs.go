package main

import (
	"fmt"
	"sync"

	"github.com/gpunb/gpunb/gpunb"
)

// input is a kind of keys to sort. They come from a kernel of inputs.cu if it names one, and else from create.
type input[K gpunb.Number] struct {
	name, kernel string
	create       func(n int) *gpunb.Array[K]
	// inOrder says that a sort has only to read the keys.
	inOrder bool
	// hint, unless it is 0, is how many of the keys' low bits CUB is told to sort pairs by.
	hint int
}

var (
	uniform       = input[uint32]{name: "uniform", create: func(n int) *gpunb.Array[uint32] { return gpunb.Random[uint32](n, 1) }}
	uniform64     = input[uint64]{name: "uint64, uniform", create: func(n int) *gpunb.Array[uint64] { return gpunb.Random[uint64](n, 1) }}
	unitFloats    = input[float32]{name: "float32 in [0.1, 1.1)", create: between[float32](0.1, 1.1)}
	normalFloats  = input[float32]{name: "float32, normal", kernel: "normal"}
	upTo999       = input[uint32]{name: "keys 1 to 999", create: between[uint32](1, 1000)}
	upTo999Hinted = input[uint32]{name: upTo999.name, create: upTo999.create, hint: 10}

	otherInputs = []input[uint32]{
		{name: "Zipf", kernel: "zipf"},
		{name: "16 distinct keys", kernel: "few"},
		{name: "all equal", kernel: "equal", inOrder: true},
		{name: "sorted", kernel: "sorted", inOrder: true},
		{name: "reversed", kernel: "reversed"},
		{name: "low entropy, the AND of 4 words", kernel: "entropy"},
		{name: "90% share their top 16 bits", kernel: "bucket"},
	}
)

func between[K gpunb.Number](lo, hi K) func(int) *gpunb.Array[K] {
	return func(n int) *gpunb.Array[K] { return gpunb.RandomIn(n, 1, lo, hi) }
}

var kernels = sync.OnceValue(func() *gpunb.Module { return gpunb.MustCompile(embedded("inputs.cu")) })

const blockSize = 256

func (in input[K]) keys(r *round) *gpunb.Array[K] {
	if in.kernel == "" {
		return owned(r, in.create(r.n))
	}
	keys := zeros[K](r, r.n)
	kernels().Kernel(in.kernel).Launch(gpunb.Threads(r.n, blockSize), keys, r.n)
	return keys
}

// identical compares two arrays of one length word for word, on their device.
func identical[T any](got, want *gpunb.Array[T]) error {
	a, b := gpunb.Reinterpret[uint32](got), gpunb.Reinterpret[uint32](want)
	first := []uint32{uint32(b.Len())}
	kernels().Kernel("compareWords").Launch(gpunb.Threads(b.Len(), blockSize), a, b, b.Len(), first)
	if int(first[0]) == b.Len() {
		return nil
	}
	i := int(first[0]) / (b.Len() / want.Len())
	return fmt.Errorf("the first wrong element is at index %d: got %v, want %v",
		i, got.Slice(i, i+1).Download()[0], want.Slice(i, i+1).Download()[0])
}
