package gpunb_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"pgregory.net/rapid"

	"github.com/gpunb/gpunb/gpunb"
)

func plainScan[T gpunb.Number](xs []T, op gpunb.Operator, exclusive, backward bool) []T {
	lowest, highest := extremes[T]()
	running := [...]T{gpunb.Add: 0, gpunb.Mul: 1, gpunb.Min: highest, gpunb.Max: lowest}[op]
	out := make([]T, len(xs))
	for i := range xs {
		if backward {
			i = len(xs) - 1 - i
		}
		out[i] = running
		switch op {
		case gpunb.Add:
			running += xs[i]
		case gpunb.Mul:
			running *= xs[i]
		case gpunb.Min:
			running = min(running, xs[i])
		case gpunb.Max:
			running = max(running, xs[i])
		}
		if !exclusive {
			out[i] = running
		}
	}
	return out
}

// scanInput returns values whose scan is exact in any order, and does not settle on one value early.
func scanInput[T gpunb.Number](r *rand.Rand, n int, op gpunb.Operator, backward bool) []T {
	xs := anyBits[T](r, n)
	for i := range xs {
		progress := i
		if backward {
			progress = n - i
		}
		switch {
		case op == gpunb.Min:
			xs[i] = T(120 - 100*progress/n - r.IntN(30))
		case op == gpunb.Max:
			xs[i] = T(100*progress/n + r.IntN(30) - 10*r.IntN(2)*min(n%2, 1))
		case op == gpunb.Add && isFloat[T]():
			xs[i] = T(r.IntN(9)) - 4
		case op == gpunb.Mul && isFloat[T]():
			xs[i] = T(2*r.IntN(2)-1) * []T{2, T(1) / 2}[i%2]
		case op == gpunb.Mul:
			xs[i] = 2*xs[i] + 1 // even factors would soon wrap to 0
		}
	}
	if edges := edgeValues[T](); n > 0 && r.IntN(2) == 0 {
		xs[r.IntN(n)] = edges[r.IntN(len(edges))]
	}
	return xs
}

func TestConformanceScan(t *testing.T) {
	forEveryNumber{
		testScan[int8], testScan[int16], testScan[int32], testScan[int64], testScan[int],
		testScan[uint8], testScan[uint16], testScan[uint32], testScan[uint64], testScan[uint],
		testScan[uintptr], testScan[float32], testScan[float64], testScan[celsius],
	}.run(t)
}

func testScan[T gpunb.Number](t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, n := drawRandom(t), lengths.Draw(t, "n")
		for _, op := range []gpunb.Operator{gpunb.Add, gpunb.Mul, gpunb.Min, gpunb.Max} {
			for _, backward := range []bool{false, true} {
				xs, exclusive := scanInput[T](r, n, op, backward), r.IntN(2) == 0
				t.Logf("%v, exclusive %t, backward %t", op, exclusive, backward)
				in := fence(r, xs)
				out := in
				if r.IntN(2) == 0 {
					out = fence(r, anyBits[T](r, n))
				}
				options := optionsIf(map[gpunb.Option]bool{gpunb.Exclusive: exclusive, gpunb.Backward: backward})
				gpunb.Scan(in.Array, op, append(options, gpunb.Into(out.Array))...)
				if out.Array != in.Array {
					wantBits(t, "the input", in.result(t), xs)
				}
				wantValues(t, "the scan", out.result(t), plainScan(xs, op, exclusive, backward))
			}
		}
	})
}

func TestConformanceScanCases(t *testing.T) {
	wantArray(t, gpunb.Scan(upload(1, 2, 3, 4), gpunb.Add, gpunb.Exclusive, gpunb.Backward), 9, 7, 4, 0)
	wantArray(t, gpunb.Scan(upload[uint32](4e9, 3e9, 7), gpunb.Min, gpunb.Exclusive), math.MaxUint32, 4e9, 3e9)
	wantArray(t, gpunb.Scan(upload[int8](127, 1, -1), gpunb.Add), 127, -128, 127)
	minusZero := math.Copysign(0, -1)
	wantArray(t, gpunb.Scan(upload(0, minusZero, 0), gpunb.Min), 0, minusZero, minusZero)
	wantArray(t, gpunb.Scan(upload(minusZero, 0, minusZero), gpunb.Max), minusZero, 0, 0)
	wantRefusal(t, func() { gpunb.Scan(upload(1), 0) }, "Operator(0)", "Add, Mul, Min or Max")
}

func TestConformanceFloatScanIsRepeatableAndAccurate(t *testing.T) {
	const n = 1_000_000
	tenths := gpunb.Full(n+1, float32(0.1))
	first := gpunb.Scan(tenths.Slice(0, n), gpunb.Add).Download()
	for i, got := range first {
		// A plain float32 loop ends 1% off.
		if want := float64(i+1) * float64(float32(0.1)); math.Abs(float64(got)-want) > 2e-5*want {
			t.Fatalf("element %d is %v, want %v", i, got, want)
		}
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for run := range 20 {
		runtime.GOMAXPROCS(1 + run%5)
		wantBits(t, "another run", gpunb.Scan(tenths.Slice(run%2, n+run%2), gpunb.Add).Download(), first)
	}
}
