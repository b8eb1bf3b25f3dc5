package gpunb_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gpunb/gpunb/gpunb"
)

func TestCompareVerdicts(t *testing.T) {
	type padded struct {
		Tag   int8
		Value [2]float32
	}
	type xy struct{ X, Y int32 }
	type yx struct{ Y, X int32 }
	nan, inf := math.NaN(), math.Inf(1)
	six, onCPU := gpunb.Iota[int32](6), gpunb.On(gpunb.CPU())
	raw := gpunb.Upload([]uint8{1, 0xAA, 0xBB, 0xCC, 0, 0, 0, 0, 0, 0, 0, 0})
	for _, c := range []struct {
		got, want any
		verdict   string
	}{
		{gpunb.Zeros[float32](0), []float32(nil), "match: 0 elements equal"},
		{six, gpunb.Iota[int32](6, onCPU), "match: 6 elements equal"},
		{[]int{0, 1, 2, 3, 4, 5}, six.Reshape(2, 3), "match: 6"},
		{six.Slice(1, 3), [2]uint8{1, 2}, "match: 2"},
		{gpunb.Upload([]float32{0.1}), []float64{0.1}, "match: 1 element within tolerance"},
		{[]float64{nan, inf, 0}, []float64{-nan, inf, math.Copysign(0, -1)}, "match: 3 elements equal"},
		{gpunb.Reinterpret[padded](raw), []padded{{Tag: 1}}, "match: 1"},
		{gpunb.Reinterpret[bool](raw.Slice(1, 2)), []bool{true}, "match: 1"},
		{[]complex64{1 + 2i}, []complex128{1 + 2.0000001i}, "match: 1"},
		{[]xy{{1, 2}}, []struct{ A, B int64 }{{1, 2}}, "match: 1"},
		{[]xy{{1, 2}}, [][2]int32{{1, 2}}, "match: 1"},
		{gpunb.Zeros[float32](4).Reshape(2, 2), [2][2]float32{}, "match: 4"},
		{gpunb.Zeros[xy](4).Reshape(2, 2), [2][2]xy{}, "match: 4"},
		{gpunb.Reinterpret[[3]int32](six), six, "match: 6"},
		{six.Reshape(3, 1, 2), [][][]int{{{0, 1}}, {{2, 3}}, {{4, 5}}}, "match: 6"},
		{six.Reshape(1, 2, 3), [][2][]int{{{0, 1, 2}, {3, 4, 5}}}, "match: 6"},
		{gpunb.Zeros[int](0), [][]int{}, "match: 0"},
		{gpunb.Zeros[int](0).Reshape(0, 3), [][]int{}, "match: 0"},

		{[]xy{{X: 1, Y: 2}}, []yx{{X: 2, Y: 1}}, "mismatch: got holds gpunb_test.xy, but want holds gpunb_test.yx; field Y is in a different place"},
		{[]struct{ P xy }{{}}, []struct{ Q yx }{{}}, "mismatch: got holds"},
		{[]xy{{}}, []struct{ Y, Z int32 }{{}}, "mismatch: got holds"},
		{six.Reshape(2, 3), [3][2]int32{}, "mismatch: got is 2 × 3 × int32, but want is 3 × 2 × int32"},
		{[2][3]int32{{0, 1, 2}, {3, 9, 5}}, six, "mismatch: 1 of 6 elements wrong; first at index [1, 1]: got 9, want 4"},
		{[]float32{1e6 + 1, 0.5}, []float32{1e6, 0.4}, "mismatch: 1 of 2 elements wrong; first at index 1: got 0.5, want 0.4; largest error 0.1 at index 1"},
		{[]float64{1 + 1e-9}, []float64{1}, "mismatch: 1 of 1"},
		{[]float32{1.0001}, []float32{1}, "mismatch: 1 of 1"},
		{[]float64{nan, 1, inf, 1, inf}, []float64{1, nan, -inf, inf, math.MaxFloat64}, "mismatch: 5 of 5"},
		{[]int64{1<<62 + 1}, []int64{1 << 62}, "mismatch: 1 of 1 element wrong; first at index 0: got 4611686018427387905, want 4611686018427387904; largest error 1 "},
		{[]int64{-1, math.MinInt64}, []uint64{math.MaxUint64, 1 << 63}, "mismatch: 2 of 2"},
		{[]int8{-128}, []int8{127}, "mismatch: 1 of 1 element wrong; first at index 0: got -128, want 127; largest error 255 "},
		{[]padded{{1, [2]float32{1, 2}}}, []padded{{2, [2]float32{1, 3}}}, "mismatch: 1 of 1"},
		{six.Reshape(2, 3), [][]int32{{0, 1, 2}, {3, 9, 5}}, "mismatch: 1 of 6 elements wrong; first at index [1, 1]: got 4, want 9"},
		{six, []int32{0, 1}, "mismatch: got has 6 elements, but want has 2; wrong among the first 2: 0"},
		{six, []int32{}, "mismatch: got has 6 elements, but want has 0"},
		{six, make([]float32, 6), "mismatch: got holds int32, but want holds float32"},
		{six.Reshape(2, 3), six.Reshape(3, 2), "mismatch: got is 2 × 3 × int32, but want is 3 × 2 × int32"},
	} {
		result := gpunb.Compare(c.got, c.want)
		if !strings.HasPrefix(result.String(), c.verdict) {
			t.Errorf("Compare(%v, %v) is %q, want %q", c.got, c.want, result, c.verdict)
		}
		if err := result.Err(); (err != nil) != strings.HasPrefix(c.verdict, "mismatch") || err != nil && !errors.Is(err, gpunb.ErrMismatch) {
			t.Errorf("Compare(%v, %v) is %q, but has error %v", c.got, c.want, result, err)
		}
	}
}

func TestCompareFindsErrorsInEveryChunk(t *testing.T) {
	const n = 300_001 // three chunks, the last one partial
	want := gpunb.Iota[int32](n)
	right := want.Download()
	rapid.Check(t, func(t *rapid.T) {
		index := rapid.OneOf(rapid.IntRange(0, n-1), rapid.SampledFrom([]int{0, 1<<17 - 1, 1 << 17, n - 1}))
		wrong := rapid.SliceOfNDistinct(index, 1, 40, rapid.ID).Draw(t, "wrong")
		got := slices.Clone(right)
		for order, i := range wrong {
			got[i] += int32(order + 1)
		}
		verdict := gpunb.Compare(got, want).String()
		for _, phrase := range []string{
			fmt.Sprintf(" %d of 300,001 ", len(wrong)),
			fmt.Sprintf("first at index %d:", slices.Min(wrong)),
			fmt.Sprintf("largest error %d at index %d:", len(wrong), wrong[len(wrong)-1]),
		} {
			if !strings.Contains(verdict, phrase) {
				t.Fatalf("%q lacks %q", verdict, phrase)
			}
		}
	})
}

func TestToleranceAddsItsTwoParts(t *testing.T) {
	for got, matches := range map[float64]bool{-11: true, -5: true, -11.01: false, -4.99: false} {
		if err := gpunb.Compare([]float64{got}, []float64{-8}, gpunb.Tolerance(0.25, 1)).Err(); (err == nil) != matches {
			t.Errorf("%v against -8 ± 3: %v", got, err)
		}
	}
	if gpunb.Compare([]float64{1}, []float64{math.Inf(1)}, gpunb.Tolerance(1, 0)).Err() == nil {
		t.Error("1 is within a relative tolerance of infinity")
	}
}

func TestComparisonOutlivesItsArrays(t *testing.T) {
	got := gpunb.Upload([]int32{1, 777, 3})
	result := gpunb.Compare(got, []int32{1, 2, 3})
	got.Free()
	wantPhrases(t, result, "Mismatch", "777")
}

func TestCompareRefusals(t *testing.T) {
	for phrase, call := range map[string]func(){
		"got is <nil>":     func() { gpunb.Compare(nil, []int{1}) },
		"want is float64":  func() { gpunb.Compare([]float64{1}, 1.0) },
		"type string":      func() { gpunb.Compare([]string{"a"}, []string{"a"}) },
		"one length":       func() { gpunb.Compare([][]int{{1}, {}}, []int{1}) },
		"compared exactly": func() { gpunb.Compare([]int{1}, []int{1}, gpunb.Tolerance(1, 1)) },
		"rel is -1":        func() { gpunb.Tolerance(-1, 0) },
		"abs is NaN":       func() { gpunb.Tolerance(0, math.NaN()) },
		"rel is +Inf":      func() { gpunb.Tolerance(math.Inf(1), 0) },
	} {
		if err := gpunb.Try(call); !errors.Is(err, gpunb.ErrArgument) || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got error %v, want a refusal that says %q", err, phrase)
		}
	}
}

func BenchmarkCompare(b *testing.B) {
	const n = 1 << 24
	got := gpunb.Random[float32](n, 1)
	same, wider := got.Download(), make([]float64, n)
	for i, x := range same {
		wider[i] = float64(x) + 1e-9
	}
	for name, want := range map[string]any{"identical": same, "float64": wider} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := gpunb.Compare(got, want).Err(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
