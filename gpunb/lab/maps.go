package lab

import "github.com/gpunb/gpunb/gpunb"

// The lesson quotes each function whose name starts with "plain", and a test holds it to that.

func plainGuardedMap(out, a []float32) {
	for i := range a {
		out[i] = 2*a[i] + 1
	}
}

func plainGridStride(out, a, b []float32) {
	for i := range a {
		out[i] = a[i] * b[i]
	}
}

func plainReverse(a []float32) {
	for i, n := 0, len(a); i < n/2; i++ {
		a[i], a[n-1-i] = a[n-1-i], a[i]
	}
}

func plainOuterSum(out, a, b []float32, rows, cols int) {
	for row := range rows {
		for col := range cols {
			out[row*cols+col] = a[row] + b[col]
		}
	}
}

// blockFor gives a picture's few elements several blocks.
func blockFor(n int) int {
	if n <= 16 {
		return 4
	}
	return 64
}

func groups(n, size int) int { return (n + size - 1) / size }

// GuardedMap gives each element a thread, in a launch that has threads to spare.
var GuardedMap = Exercise{
	Name: "guardedMap", Task: "Double each element and add 1.",
	Spec: func(c *Case) {
		plainGuardedMap(Out[float32](c, "out", c.N), In[float32](c, "a", c.N))
		c.Launch = gpunb.Threads(Scalar(c, "n", c.N), blockFor(c.N))
	},
}

// GridStride has fewer threads than elements.
var GridStride = Exercise{
	Name: "gridStride", Task: "Multiply two arrays, with too few threads to give each element its own.",
	Spec: func(c *Case) {
		plainGridStride(Out[float32](c, "out", c.N), In[float32](c, "a", c.N), In[float32](c, "b", c.N))
		Scalar(c, "n", c.N)
		c.Launch = gpunb.Config{Grid: gpunb.Dim{X: 2 + c.N%2}, Block: gpunb.Dim{X: blockFor(c.N)}}
		c.Limit(Sectors, 3*groups(c.N, 4))
	},
}

// Reverse works in place, where the obvious kernel races.
var Reverse = Exercise{
	Name: "reverse", Task: "Reverse an array in place.",
	Spec: func(c *Case) {
		start := make([]float32, c.N)
		for i, rank := range c.Rand.Perm(c.N) {
			start[i] = float32(rank)
		}
		plainReverse(InOut(c, "a", start))
		c.Launch = gpunb.Threads(Scalar(c, "n", c.N), blockFor(c.N))
	},
}

// OuterSum has a launch of two dimensions.
var OuterSum = Exercise{
	Name: "outerSum", Task: "Make the table of all sums of an element of a and one of b.",
	Sizes: []int{3, 1, 2, 7, 8, 9, 16, 33},
	Spec: func(c *Case) {
		rows, cols := sides(c)
		plainOuterSum(Out[float32](c, "out", rows, cols), In[float32](c, "a", rows), In[float32](c, "b", cols),
			Scalar(c, "rows", rows), Scalar(c, "cols", cols))
		c.Launch = gpunb.Threads2D(cols, rows, 8, 4)
	},
}

// sides makes wide and tall matrices, in which rows and columns cannot be confused unnoticed.
func sides(c *Case) (rows, cols int) {
	if c.N%2 == 0 {
		return c.N, c.N / 2
	}
	return c.N, c.N + 2
}
