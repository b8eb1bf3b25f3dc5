package lab

import "github.com/gpunb/gpunb/gpunb"

func plainTranspose(out, a []float32, rows, cols int) {
	for row := range rows {
		for col := range cols {
			out[col*rows+row] = a[row*cols+col]
		}
	}
}

func plainProduct(c, a, b []float32, rows, inner, cols int) {
	for row := range rows {
		for col := range cols {
			for k := range inner {
				c[row*cols+col] += a[row*inner+k] * b[k*cols+col]
			}
		}
	}
}

// Transpose passes through a padded tile.
var Transpose = Exercise{
	Name: "transpose", Task: "Turn rows into columns, reading and writing whole rows at a time.",
	Sizes: []int{3, 1, 2, 31, 32, 33, 64, 70},
	Spec: func(c *Case) {
		const tile, sectorFloats = 32, 8
		rows, cols := sides(c)
		plainTranspose(Out[float32](c, "out", cols, rows), In[float32](c, "a", rows, cols), Scalar(c, "rows", rows), Scalar(c, "cols", cols))
		c.Launch = gpunb.Threads2D(cols, rows, tile, tile)
		// A tile's part of a row may start within a sector.
		row := func(n int) int { return groups(n, sectorFloats) + groups(n, tile) }
		c.Limit(Sectors, rows*row(cols)+cols*row(rows))
		c.Limit(BankConflicts, 0)
	},
}

const productTile = 8

var productSizes = []int{3, 1, 2, 7, 8, 9, 16, 21}

func specifyProduct(c *Case) (rows, inner, cols int) {
	rows, cols = sides(c)
	if inner = c.N; c.N%productTile != 0 {
		inner = c.N + 1
	}
	plainProduct(Out[float32](c, "c", rows, cols), In[float32](c, "a", rows, inner), In[float32](c, "b", inner, cols),
		Scalar(c, "rows", rows), Scalar(c, "inner", inner), Scalar(c, "cols", cols))
	c.Launch = gpunb.Threads2D(cols, rows, productTile, productTile)
	c.Limit(Stores, rows*cols)
	return rows, inner, cols
}

// Product gives each element of a matrix product a thread.
var Product = Exercise{
	Name: "product", Task: "Multiply two matrices.",
	Sizes: productSizes,
	Spec:  func(c *Case) { specifyProduct(c) },
}

// TiledProduct is [Product] through tiles in shared memory.
var TiledProduct = Exercise{
	Name: "tiledProduct", Task: "Multiply two matrices, with each block loading what it needs only once.",
	Sizes: productSizes,
	Spec: func(c *Case) {
		rows, inner, cols := specifyProduct(c)
		c.Limit(Loads, rows*inner*c.Launch.Grid.X+inner*cols*c.Launch.Grid.Y)
	},
}
