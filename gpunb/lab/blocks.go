package lab

import "github.com/gpunb/gpunb/gpunb"

func plainStencil(out, a []float32) {
	for i := range a {
		for j := max(i-1, 0); j <= min(i+1, len(a)-1); j++ {
			out[i] += a[j]
		}
	}
}

func plainBlockSum(sums, a []float32, blockSize int) {
	for i := range a {
		sums[i/blockSize] += a[i]
	}
}

func plainDot(total, a, b []float32) {
	for i := range a {
		total[0] += a[i] * b[i]
	}
}

func plainHistogram(counts, digits []int32) {
	for _, digit := range digits {
		counts[digit]++
	}
}

func plainBlockScan(out, a []int32, blockSize int) {
	for i := range a {
		out[i] = a[i]
		if i%blockSize > 0 {
			out[i] += out[i-1]
		}
	}
}

func plainCompact(out, count, a []int32) {
	for _, x := range a {
		if x%2 == 0 {
			out[count[0]] = x
			count[0]++
		}
	}
}

func plainSplit(out, a, flags []int32) {
	next := 0
	for _, set := range []bool{true, false} {
		for i := range a {
			if (flags[i] != 0) == set {
				out[next] = a[i]
				next++
			}
		}
	}
}

// Stencil shares each element between three threads.
var Stencil = Exercise{
	Name: "stencil", Task: "Add to each element its two neighbours, as far as it has them.",
	Spec: func(c *Case) {
		plainStencil(Out[float32](c, "out", c.N), In[float32](c, "a", c.N))
		c.Launch = gpunb.Threads(Scalar(c, "n", c.N), blockFor(c.N))
		c.Limit(Loads, c.N+2*c.Launch.Grid.X)
	},
}

// BlockSum is a reduction within each block.
var BlockSum = Exercise{
	Name: "blockSum", Task: "Sum the elements of each block.",
	Spec: func(c *Case) {
		block := blockFor(c.N)
		blocks := groups(c.N, block)
		plainBlockSum(Out[float32](c, "sums", blocks), In[float32](c, "a", c.N), block)
		c.Launch = gpunb.Threads(Scalar(c, "n", c.N), block)
		c.Limit(Sectors, groups(c.N, 4)+blocks)
		c.Limit(Atomics, 0)
	},
}

// Dot is a reduction across blocks.
var Dot = Exercise{
	Name: "dot", Task: "Add the products of all pairs to total[0].",
	Spec: func(c *Case) {
		plainDot(InOut(c, "total", []float32{0}), In[float32](c, "a", c.N), In[float32](c, "b", c.N))
		c.Launch = gpunb.Threads(Scalar(c, "n", c.N), blockFor(c.N))
		c.Limit(Sectors, 2*groups(c.N, 4)+c.Launch.Grid.X)
		c.Limit(Atomics, c.Launch.Grid.X)
	},
}

// Histogram counts in shared memory first.
var Histogram = Exercise{
	Name: "histogram", Task: "Count how often each digit from 0 to 9 occurs.",
	Sizes: []int{12, 1, 31, 33, 64, 65, 257, 1000},
	Spec: func(c *Case) {
		const bins = 10
		counts, digits := InOut(c, "counts", make([]int32, bins)), In[int32](c, "digits", c.N)
		for i := range digits {
			digits[i] = c.Rand.Int32N(bins)
		}
		plainHistogram(counts, digits)
		c.Launch = gpunb.Threads(Scalar(c, "n", c.N), 64)
		c.Limit(Loads, c.N)
		c.Limit(Atomics, bins*c.Launch.Grid.X)
	},
}

// BlockScan is an inclusive scan within each block.
var BlockScan = Exercise{
	Name: "blockScan", Task: "Make running sums, which start afresh in each block.",
	Spec: func(c *Case) {
		plainBlockScan(Out[int32](c, "out", c.N), In[int32](c, "a", c.N), blockFor(c.N))
		c.Launch = gpunb.Threads(Scalar(c, "n", c.N), blockFor(c.N))
		c.Limit(Loads, c.N)
		c.Limit(Sectors, 2*groups(c.N, 4))
	},
}

const oneBlock = 128

var oneBlockSizes = []int{10, 1, 2, 31, 32, 33, 64, 65, 127, oneBlock}

// fewPasses is the sectors that whole warps need to go over n elements several times. A loop over the array takes more.
func fewPasses(n int) int { return n + 16 }

// Compact keeps some elements, with one block.
var Compact = Exercise{
	Name: "compact", Task: "Put the even elements at the start of out, in order, and their number in count[0]. Leave the rest of out alone.",
	Sizes: oneBlockSizes,
	Spec: func(c *Case) {
		plainCompact(InOut(c, "out", make([]int32, c.N)), Out[int32](c, "count", 1), In[int32](c, "a", c.N))
		Scalar(c, "n", c.N)
		c.Launch = gpunb.Threads(oneBlock, oneBlock)
		c.Limit(Sectors, fewPasses(c.N))
	},
}

// Split is one pass of a radix sort, with one block.
var Split = Exercise{
	Name: "split", Task: "Put the elements whose flag is not 0 first, and the others after them. Both groups keep their order.",
	Sizes: oneBlockSizes,
	Spec: func(c *Case) {
		out, a, flags := Out[int32](c, "out", c.N), In[int32](c, "a", c.N), In[int32](c, "flags", c.N)
		for i := range flags {
			switch {
			case c.N == 31: // none is set
				flags[i] = 0
			case c.N == 33: // all are
				flags[i] = 1
			case c.pictured:
				flags[i] = c.Rand.Int32N(2)
			default:
				flags[i] *= c.Rand.Int32N(2)
			}
		}
		plainSplit(out, a, flags)
		Scalar(c, "n", c.N)
		c.Launch = gpunb.Threads(oneBlock, oneBlock)
		c.Limit(Sectors, fewPasses(c.N))
	},
}
