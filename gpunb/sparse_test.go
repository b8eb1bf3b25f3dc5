package gpunb_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/gpunb/gpunb/gpunb"
)

// A GPU's tile has 2,048 entries, or 4,096 of one byte. On cpu it has 4,096 entries and row ends together.
const sparseTile = 2048

type csrMatrix[T gpunb.Number] struct {
	cols                int
	rowStarts, colIndex []int
	values              []T
}

// sparseNumbers returns any integers, or floats whose sums are exact in any order.
func sparseNumbers[T gpunb.Number](r *rand.Rand, n int) []T {
	xs := anyBits[T](r, n)
	if isFloat[T]() {
		for i := range xs {
			xs[i] = T(r.IntN(15) - 7)
		}
	}
	return xs
}

// csrOf returns a matrix with rows of the given lengths, whose columns are out of order and may repeat.
func csrOf[T gpunb.Number](r *rand.Rand, cols int, lengths ...int) csrMatrix[T] {
	m := csrMatrix[T]{cols: cols, rowStarts: []int{0}}
	for _, length := range lengths {
		for range length {
			m.colIndex = append(m.colIndex, r.IntN(cols))
		}
		m.rowStarts = append(m.rowStarts, len(m.colIndex))
	}
	m.values = sparseNumbers[T](r, len(m.colIndex))
	return m
}

// rowsUpTo draws the lengths of rows until they have the given number of nonzeros.
func rowsUpTo(nonzeros int, draw func() int) (lengths []int) {
	for nonzeros > 0 {
		length := min(draw(), nonzeros)
		lengths, nonzeros = append(lengths, length), nonzeros-length
	}
	return lengths
}

func (m csrMatrix[T]) rows() int { return len(m.rowStarts) - 1 }

func (m csrMatrix[T]) upload(options ...gpunb.Option) *gpunb.Sparse[T] {
	return gpunb.NewSparse(m.rows(), m.cols, m.rowStarts, m.colIndex, m.values, options...)
}

func (m csrMatrix[T]) times(x []T) []T {
	y := make([]T, m.rows())
	plainSpMV(y, m.rowStarts, m.colIndex, m.values, x)
	return y
}

func plainSpMV[T gpunb.Number](y []T, rowStarts, colIndex []int, values, x []T) {
	for row := range y {
		var sum T
		for i, end := rowStarts[row], rowStarts[row+1]; i < end; i++ {
			sum += values[i] * x[colIndex[i]]
		}
		y[row] = sum
	}
}

// checkSpMV multiplies between views, into one full of rubbish.
func checkSpMV[T gpunb.Number](t tester, r *rand.Rand, lengths ...int) {
	t.Helper()
	csr := csrOf[T](r, 1+r.IntN(3000), lengths...)
	m, xs := csr.upload(), sparseNumbers[T](r, csr.cols)
	defer m.Free()
	x, y := fence(r, xs), fence(r, anyBits[T](r, csr.rows()))
	gpunb.SpMV(m, x.Array, gpunb.Into(y.Array))
	wantBits(t, "y", y.result(t), csr.times(xs))
	wantBits(t, "x", x.result(t), xs)
}

func TestConformanceSpMV(t *testing.T) {
	forEveryNumber{
		testSpMV[int8], testSpMV[int16], testSpMV[int32], testSpMV[int64], testSpMV[int],
		testSpMV[uint8], testSpMV[uint16], testSpMV[uint32], testSpMV[uint64], testSpMV[uint],
		testSpMV[uintptr], testSpMV[float32], testSpMV[float64], testSpMV[celsius],
	}.run(t)
}

// testSpMV makes matrices from runs of rows of different kinds.
func testSpMV[T gpunb.Number](t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := drawRandom(t)
		var rowLengths []int
		for range rapid.IntRange(0, 3).Draw(t, "runs") {
			n := lengths.Draw(t, "n") / sized(1, 4)
			switch longest := rapid.SampledFrom([]int{0, 1, 3, 40, 700, 9000, math.MaxInt32}).Draw(t, "longest row"); longest {
			case 0:
				rowLengths = append(rowLengths, make([]int, n)...)
			default:
				rowLengths = append(rowLengths, rowsUpTo(n, func() int { return r.IntN(longest + 1) })...)
			}
		}
		checkSpMV[T](t, r, rowLengths...)
	})
}

func TestConformanceSpMVAtCUDPPSizes(t *testing.T) {
	t.Parallel()
	r := seeded(1)
	for _, n := range cudppSizes {
		if n <= sized(n, 1<<17) {
			checkSpMV[uint32](t, r, rowsUpTo(n, func() int { return r.IntN(33) })...)
		}
	}
}

func TestConformanceSpMVAroundTiles(t *testing.T) {
	t.Parallel()
	r := seeded(1)
	// A thread's entries, a warp's, a tile's, and the most tiles whose carries one thread adds up.
	for _, edge := range []int{8, 256, sparseTile, 2 * sparseTile, 33 * sparseTile} {
		for n := edge - 2; n <= edge+1; n++ {
			checkSpMV[float32](t, r, n)
			checkSpMV[uint8](t, r, n, 0, 0, 5)
			if edge <= 2*sparseTile {
				checkSpMV[int64](t, r, 1, n, n, 0, n)
				checkSpMV[float32](t, r, make([]int, n)...)
				checkSpMV[float32](t, r, append(slices.Repeat([]int{1}, n), 3)...)
			}
		}
	}
}

// The long row takes two batches to reach a GPU, and its block goes round its carries twice.
func TestConformanceSpMVOneHugeRow(t *testing.T) {
	t.Parallel()
	checkSpMV[uint32](t, seeded(1), 3, 0, (8*256+3)*sparseTile, 0, 5)
}

// More rows are split between tiles than one block finishes.
func TestConformanceSpMVManySplitRows(t *testing.T) {
	t.Parallel()
	lengths := slices.Repeat([]int{sparseTile + 1}, 300)
	lengths[7], lengths[200] = 40*sparseTile, 35*sparseTile
	checkSpMV[uint32](t, seeded(1), lengths...)
}

func TestConformanceSpMVEmpty(t *testing.T) {
	for _, shape := range [][]int{{0, 0}, {0, 5}, {5, 0}, {3, 4}} {
		rows, cols := shape[0], shape[1]
		m := gpunb.NewSparse[float32](rows, cols, make([]int, rows+1), nil, nil)
		wantArray(t, gpunb.SpMV(m, gpunb.Full(cols, float32(math.NaN()))), make([]float32, rows)...)
		if !slices.Equal(m.Shape(), shape) || m.NonZeros() != 0 || m.Device() != gpunb.Default() {
			t.Errorf("%v has shape %v and %d nonzeros on %v", shape, m.Shape(), m.NonZeros(), m.Device())
		}
	}
}

func TestConformanceSpMVKeepsNaNToItsRows(t *testing.T) {
	r := seeded(1)
	csr := csrOf[float32](r, 5000, append([]int{9000, 0, 1, 0}, rowsUpTo(20_000, func() int { return r.IntN(20) })...)...)
	xs, nan := sparseNumbers[float32](r, csr.cols), float32(math.NaN())
	xs[0], xs[1], xs[csr.cols-1] = nan, float32(math.Inf(1)), float32(math.Inf(-1))
	for _, row := range []int{0, 5, 900} {
		csr.colIndex[csr.rowStarts[row]] = row % 2
	}
	y := gpunb.Full(csr.rows(), nan)
	wantValues(t, "y", gpunb.SpMV(csr.upload(), gpunb.Upload(xs), gpunb.Into(y)).Download(), csr.times(xs))
}

func TestConformanceSpMVFloatsAreAccurateAndRepeat(t *testing.T) {
	r := seeded(1)
	lengths := append(rowsUpTo(sized(500_000, 20_000), func() int { return int(2 / (r.Float64() + 1e-4)) }), sized(4_000_000, 100_000))
	exact := csrOf[float64](r, 1000, lengths...)
	csr := csrMatrix[float32]{exact.cols, exact.rowStarts, exact.colIndex, gpunb.Random[float32](len(exact.values), 1).Download()}
	for i, value := range csr.values {
		exact.values[i] = float64(value)
	}
	x := gpunb.Random[float32](csr.cols, 2)
	first := gpunb.SpMV(csr.upload(), x).Download()
	for row, want := range exact.times(gpunb.Convert[float64](x).Download()) {
		if math.Abs(float64(first[row])-want) > 3e-6*want {
			t.Fatalf("row %d, of length %d, is %v, want %v", row, lengths[row], first[row], want)
		}
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 3, 7} {
		runtime.GOMAXPROCS(cores)
		wantArray(t, gpunb.SpMV(csr.upload(), x), first...)
	}
}

// Added one after another, the sums of this row's later tiles would each lose their last half.
func TestSpMVOfAHugeRowOnCPUKeepsItsSmallParts(t *testing.T) {
	const n, value = 1 << 24, 1 + 1.0/(1<<13)
	on := gpunb.On(gpunb.CPU())
	m := gpunb.NewSparse(1, 1, []int{0, n}, make([]int, n), slices.Repeat([]float32{value}, n), on)
	defer m.Free()
	wantArray(t, gpunb.SpMV(m, gpunb.Full[float32](1, 1, on)), n*value)
}

func TestConformanceSpMVOnManyStreams(t *testing.T) {
	r := seeded(1)
	csr := csrOf[int32](r, 500, rowsUpTo(sized(200_000, 6000), func() int { return r.IntN(900) })...)
	m := csr.upload(gpunb.On(gpunb.NewStream()))
	var users sync.WaitGroup
	for user := range 8 {
		xs := sparseNumbers[int32](r, csr.cols)
		users.Go(func() {
			on := gpunb.On(gpunb.NewStream())
			x, y := gpunb.Upload(xs, on), gpunb.Zeros[int32](csr.rows(), on)
			for range sized(20, 2) {
				gpunb.SpMV(m, x, gpunb.Into(y), on)
			}
			if !slices.Equal(y.Download(on), csr.times(xs)) {
				t.Errorf("stream %d has a wrong product", user)
			}
		})
	}
	users.Wait()
}

func TestConformanceNewSparseCopies(t *testing.T) {
	rowStarts, colIndex, values := []int{0, 1, 3}, []int{1, 0, 0}, []int{2, 3, 4}
	m := gpunb.NewSparse(2, 2, rowStarts, colIndex, values)
	clear(rowStarts)
	clear(colIndex)
	clear(values)
	wantArray(t, gpunb.SpMV(m, upload(1, 10)), 20, 7)
}

func TestEveryKernelSpMV(t *testing.T) {
	needOurKernels(t)
	r := seeded(1)
	mixed := append(rowsUpTo(3*sparseTile, func() int { return r.IntN(12) }), 700, 2*sparseTile, 0)
	checkSpMV[int8](t, r, mixed...)
	checkSpMV[uint16](t, r, mixed...)
	checkSpMV[int](t, r, mixed...)
	checkSpMV[float64](t, r, mixed...)
	checkSpMV[float32](t, r, append(mixed, 34*sparseTile)...)
	checkSpMV[uint32](t, r, 1)
}

// The widest matrix uses all 31 bits of a column.
func TestHugeSpMVWidth(t *testing.T) {
	needLargeGPU(t)
	const cols = math.MaxInt32
	x := gpunb.Iota[uint32](cols)
	defer x.Free()
	m := gpunb.NewSparse(3, cols, []int{0, 1, 1, 3}, []int{cols - 1, 1 << 30, 5}, []uint32{1, 1, 1})
	wantArray(t, gpunb.SpMV(m, x), cols-1, 0, 1<<30+5)
}

// Most of the columns and values are never written, so they take no memory on the host.
func TestHugeSpMVNonZeros(t *testing.T) {
	needLargeGPU(t)
	const n = 1<<32 + 5
	colIndex, values := make([]int, n), make([]uint8, n)
	values[0], values[1<<31], values[1<<32], values[n-1], colIndex[n-1] = 1, 2, 4, 8, 1
	m := gpunb.NewSparse(4, 2, []int{0, 1, n - 1, n - 1, n}, colIndex, values)
	defer m.Free()
	wantArray(t, gpunb.SpMV(m, upload[uint8](3, 5)), 3, 18, 0, 40)
}
