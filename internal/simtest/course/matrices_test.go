package course_test

import "github.com/gpunb/gpunb/gpunb"

var matrixCases = []testCase{
	{"transposeNaive", exact, transposition(21, 19, gpunb.Threads2D(19, 21, 8, 16))},
	{"transposeTiled<0>", exact, transposition(37, 13, tiles(13, 37, 32, 32, 32))},
	{"transposeTiled<1>", exact, transposition(35, 41, tiles(41, 35, 32, 32, 8))},
	{"matmulNaive", exact, product[float32](19, 21, 23, gpunb.Threads2D(21, 19, 16, 8))},
	{"matmulTiled", exact, product[float32](19, 21, 37, tiles(21, 19, 16, 16, 16))},
	{"matmulDouble", exact, product[float64](13, 17, 19, tiles(17, 13, 8, 8, 8))},
	{"matmulRegisters", exact, product[float32](21, 19, 27, tiles(19, 21, 16, 4, 4))},
	{"matmulFloat4", exact, product[float32](19, 20, 28, tiles(20, 19, 16, 4, 16))},
	{"matvecRowPerThread", exact, matrixVector(1)},
	{"matvecRowPerWarp", exact, matrixVector(32)},
	{"spmvScalar", exact, sparseMatrixVector(1)},
	{"spmvVector", exact, sparseMatrixVector(4)},
}

func transposition(rows, cols int, cfg gpunb.Config) func(*trial) {
	return func(c *trial) {
		in, out := c.floats(rows*cols), make([]float32, rows*cols)
		c.launch(cfg, in, out, rows, cols)
		equal(c, out, table2D(rows, cols, func(x, y int) float32 { return in[x*cols+y] }))
	}
}

func product[F float](m, n, k int, cfg gpunb.Config) func(*trial) {
	return func(c *trial) {
		a, b, out := uniform[F](c.generator, m*k, -1, 1), uniform[F](c.generator, k*n, -1, 1), make([]F, m*n)
		c.launch(cfg, a, b, out, m, n, k)
		near(c, out, table2D(n, m, func(col, row int) float64 {
			return sumOf(k, func(p int) float64 { return float64(a[row*k+p]) * float64(b[p*n+col]) })
		}))
	}
}

func matrixVector(threadsPerRow int) func(*trial) {
	return func(c *trial) {
		const rows, cols = 77, 83
		a, x, y := c.floats(rows*cols), c.floats(cols), make([]float32, rows)
		c.launch(gpunb.Threads(rows*threadsPerRow, 64), a, x, y, rows, cols)
		near(c, y, table(rows, func(row int) float64 { return dot(x, a[row*cols:]) }))
	}
}

func sparseMatrixVector(threadsPerRow int) func(*trial) {
	return func(c *trial) {
		const rows, width = 157, 90
		starts, entries := c.rowStarts(rows, 14)
		cols, values, x, y := c.ints(entries, width), c.floats(entries), c.floats(width), make([]float32, rows)
		c.launch(gpunb.Threads(rows*threadsPerRow, 128), rows, starts, cols, values, x, y)
		gathered := table(entries, func(e int) float32 { return x[cols[e]] })
		near(c, y, table(rows, func(row int) float64 { return dot(values[starts[row]:starts[row+1]], gathered[starts[row]:]) }))
	}
}
