package gpunb_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"path"
	"runtime"
	"slices"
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

var wholeScanProduct = flag.Bool("every-scan", false, "on sim, scan and reduce with every type, operator and option")

// scanKind is an operator with the options that go with it.
type scanKind struct {
	op                  gpunb.Operator
	exclusive, backward bool
}

func (k scanKind) String() string {
	return fmt.Sprintf("%v, exclusive %t, backward %t", k.op, k.exclusive, k.backward)
}

func (k scanKind) options(more ...gpunb.Option) []gpunb.Option {
	return append(more, optionsIf(map[gpunb.Option]bool{gpunb.Exclusive: k.exclusive, gpunb.Backward: k.backward})...)
}

var scanOperators = []gpunb.Operator{gpunb.Add, gpunb.Mul, gpunb.Min, gpunb.Max}

func everyScanKind() (kinds []scanKind) {
	for _, op := range scanOperators {
		for options := range 4 {
			kinds = append(kinds, scanKind{op, options&1 != 0, options&2 != 0})
		}
	}
	return kinds
}

// sampledScanKinds is every kind or, on sim, both forms of one kernel, which the test's name picks.
func sampledScanKinds(t *testing.T) []scanKind {
	if !onSim() || *wholeScanProduct {
		return everyScanKind()
	}
	if slices.Contains([]string{"Int", "Uint", "Uintptr", "NamedFloatValue"}, path.Base(t.Name())) {
		t.Skip("another type has the same kernels")
	}
	pick := 0
	for _, letter := range t.Name() {
		pick += int(letter)
	}
	return everyScanKind()[pick%8*2:][:2]
}

// scanTile is the number of elements that one block scans.
func scanTile[T any]() int { return min(8192, 32768/len(rawBytes(make([]T, 1)))) }

// checkScanOf runs a scan on unaligned views, in place or not.
func checkScanOf[T gpunb.Number](
	t tester, r *rand.Rand, what string, xs, want []T, scan func(a *gpunb.Array[T], into gpunb.Option),
) {
	t.Helper()
	in := fence(r, xs)
	out := in
	if r.IntN(2) == 0 {
		out = fence(r, anyBits[T](r, len(xs)))
	}
	scan(in.Array, gpunb.Into(out.Array))
	if out.Array != in.Array {
		wantBits(t, "the input", in.result(t), xs)
	}
	wantValues(t, what, out.result(t), want)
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
		for _, op := range scanOperators {
			for _, backward := range []bool{false, true} {
				xs := scanInput[T](r, n, op, backward)
				k := scanKind{op, r.IntN(2) == 0, backward}
				t.Log(k)
				checkScanOf(t, r, "the scan", xs, plainScan(xs, op, k.exclusive, backward), func(a *gpunb.Array[T], into gpunb.Option) {
					gpunb.Scan(a, op, k.options(into)...)
				})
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
