// Package solutions has an answer in Go to each exercise. Tests hand in its text as a cell.
package solutions

import "github.com/gpunb/gpunb/gpunb/jit"

func guardedMap(t jit.Thread, out, a []float32, n int) {
	if i := t.Global(); i < n {
		out[i] = 2*a[i] + 1
	}
}

func gridStride(t jit.Thread, out, a, b []float32, n int) {
	for i := t.Global(); i < n; i += t.GlobalSize() {
		out[i] = a[i] * b[i]
	}
}

func reverse(t jit.Thread, a []float32, n int) {
	if i := t.Global(); i < n/2 {
		a[i], a[n-1-i] = a[n-1-i], a[i]
	}
}

func outerSum(t jit.Thread, out, a, b []float32, rows, cols int) {
	if col, row := t.Global2D(); row < rows && col < cols {
		out[row*cols+col] = a[row] + b[col]
	}
}

func orZero[T int32 | float32](a []T, i int) T {
	if i < 0 || i >= len(a) {
		return 0
	}
	return a[i]
}

func stencil(t jit.Thread, out, a []float32, n int) {
	tile, x, i := jit.Shared[float32](t, 64+2), t.ThreadIdx().X, t.Global()
	tile[x+1] = orZero(a, i)
	if x == 0 {
		tile[0] = orZero(a, i-1)
	}
	if x == t.BlockDim().X-1 {
		tile[x+2] = orZero(a, i+1)
	}
	t.Sync()
	if i < n {
		out[i] = tile[x] + tile[x+1] + tile[x+2]
	}
}

// treeSum gives the block's sum to thread 0.
func treeSum(t jit.Thread, value float32) float32 {
	part, x := jit.Shared[float32](t, 64), t.ThreadIdx().X
	part[x] = value
	for step := t.BlockDim().X / 2; step > 0; step /= 2 {
		t.Sync()
		if x < step {
			part[x] += part[x+step]
		}
	}
	return part[x]
}

func blockSum(t jit.Thread, sums, a []float32, n int) {
	if sum := treeSum(t, orZero(a, t.Global())); t.ThreadIdx().X == 0 {
		sums[t.BlockIdx().X] = sum
	}
}

func dot(t jit.Thread, total, a, b []float32, n int) {
	if sum := treeSum(t, orZero(a, t.Global())*orZero(b, t.Global())); t.ThreadIdx().X == 0 {
		jit.AtomicAdd(t, &total[0], sum)
	}
}

func histogram(t jit.Thread, counts, digits []int32, n int) {
	bins, x := jit.Shared[int32](t, 10), t.ThreadIdx().X
	if x < len(bins) {
		bins[x] = 0
	}
	t.Sync()
	if i := t.Global(); i < n {
		jit.AtomicAdd(t, &bins[digits[i]], 1)
	}
	t.Sync()
	if x < len(bins) {
		jit.AtomicAdd(t, &counts[x], bins[x])
	}
}

func runningSum(t jit.Thread, value int32) (upToMine, total int32) {
	part, x := jit.Shared[int32](t, 128), t.ThreadIdx().X
	part[x] = value
	for step := 1; step < t.BlockDim().X; step *= 2 {
		t.Sync()
		left := orZero(part, x-step)
		t.Sync()
		part[x] += left
	}
	t.Sync()
	return part[x], part[t.BlockDim().X-1]
}

func blockScan(t jit.Thread, out, a []int32, n int) {
	if sum, _ := runningSum(t, orZero(a, t.Global())); t.Global() < n {
		out[t.Global()] = sum
	}
}

func compact(t jit.Thread, out, count, a []int32, n int) {
	i, keep := t.Global(), int32(0)
	if i < n && a[i]%2 == 0 {
		keep = 1
	}
	kept, total := runningSum(t, keep)
	if keep == 1 {
		out[kept-1] = a[i]
	}
	if i == 0 {
		count[0] = total
	}
}

func split(t jit.Thread, out, a, flags []int32, n int) {
	i, set := t.Global(), int32(0)
	if orZero(flags, i) != 0 {
		set = 1
	}
	switch setSoFar, total := runningSum(t, set); {
	case set == 1:
		out[setSoFar-1] = a[i]
	case i < n:
		out[total+int32(i)-setSoFar] = a[i]
	}
}

func transpose(t jit.Thread, out, a []float32, rows, cols int) {
	tile := jit.Shared[[33]float32](t, 32)
	x, y, top, left := t.ThreadIdx().X, t.ThreadIdx().Y, t.BlockIdx().Y*32, t.BlockIdx().X*32
	if top+y < rows && left+x < cols {
		tile[y][x] = a[(top+y)*cols+left+x]
	}
	t.Sync()
	if left+y < cols && top+x < rows {
		out[(left+y)*rows+top+x] = tile[x][y]
	}
}

func product(t jit.Thread, c, a, b []float32, rows, inner, cols int) {
	if col, row := t.Global2D(); row < rows && col < cols {
		var sum float32
		for k := range inner {
			sum += a[row*inner+k] * b[k*cols+col]
		}
		c[row*cols+col] = sum
	}
}

func tiledProduct(t jit.Thread, c, a, b []float32, rows, inner, cols int) {
	const size = 8
	tileA := jit.Shared[[size]float32](t, size)
	tileB := jit.Shared[[size]float32](t, size)
	x, y := t.ThreadIdx().X, t.ThreadIdx().Y
	col, row := t.Global2D()
	var sum float32
	for start := 0; start < inner; start += size {
		tileA[y][x], tileB[y][x] = 0, 0
		if row < rows && start+x < inner {
			tileA[y][x] = a[row*inner+start+x]
		}
		if start+y < inner && col < cols {
			tileB[y][x] = b[(start+y)*cols+col]
		}
		t.Sync()
		for k := range size {
			sum += tileA[y][k] * tileB[k][x]
		}
		t.Sync()
	}
	if row < rows && col < cols {
		c[row*cols+col] = sum
	}
}
