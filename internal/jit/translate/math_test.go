package translate_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

func unary(f func(float64) float64) func(x, y float64) float64 {
	return func(x, _ float64) float64 { return f(x) }
}

// ulps returns how many floats lie between two, or infinity if they differ in kind or in sign.
func ulps(a, b float64) float64 {
	switch {
	case math.IsNaN(a) && math.IsNaN(b):
		return 0
	case math.IsNaN(a) || math.IsNaN(b) || math.Signbit(a) != math.Signbit(b) || math.IsInf(a, 0) != math.IsInf(b, 0):
		return math.Inf(1)
	}
	return math.Abs(float64(int64(math.Float64bits(a) - math.Float64bits(b))))
}

func TestMathAgreesWithGo(t *testing.T) {
	functions := []struct {
		call string
		inGo func(x, y float64) float64
		most float64
	}{
		{"Abs(x)", unary(math.Abs), 0}, {"Ceil(x)", unary(math.Ceil), 0}, {"Floor(x)", unary(math.Floor), 0}, {"Trunc(x)", unary(math.Trunc), 0},
		{"Round(x)", unary(math.Round), 0}, {"RoundToEven(x)", unary(math.RoundToEven), 0}, {"Sqrt(x)", unary(math.Sqrt), 0},
		{"Logb(x)", unary(math.Logb), 0}, {"Mod(x, y)", math.Mod, 0}, {"Remainder(x, y)", math.Remainder, 0}, {"Copysign(x, y)", math.Copysign, 0},
		{"FMA(x, y, x)", func(x, y float64) float64 { return math.FMA(x, y, x) }, 0},
		{"Exp(x)", unary(math.Exp), 4}, {"Exp2(x)", unary(math.Exp2), 4}, {"Expm1(x)", unary(math.Expm1), 4}, {"Cbrt(x)", unary(math.Cbrt), 4},
		{"Log(x)", unary(math.Log), 4}, {"Log10(x)", unary(math.Log10), 4}, {"Log1p(x)", unary(math.Log1p), 4}, {"Hypot(x, y)", math.Hypot, 4},
		{"Sin(x)", unary(math.Sin), 4}, {"Cos(x)", unary(math.Cos), 4}, {"Tan(x)", unary(math.Tan), 4},
		{"Asin(x)", unary(math.Asin), 16}, {"Atan(x)", unary(math.Atan), 4}, {"Atan2(x, y)", math.Atan2, 4},
		{"Sinh(x)", unary(math.Sinh), 4}, {"Cosh(x)", unary(math.Cosh), 4}, {"Tanh(x)", unary(math.Tanh), 4},
		{"Asinh(x)", unary(math.Asinh), 4}, {"Acosh(x)", unary(math.Acosh), 4}, {"Atanh(x)", unary(math.Atanh), 4},
		{"Erf(x)", unary(math.Erf), 4}, {"Erfc(x)", unary(math.Erfc), 4}, {"Erfinv(x)", unary(math.Erfinv), 16}, {"Erfcinv(x)", unary(math.Erfcinv), 16},
		{"Gamma(x)", unary(math.Gamma), 16}, {"Pow(x, y)", math.Pow, 24},
		{"Pow10(int(math.Float64bits(x)>>20%640) - 325)", func(x, _ float64) float64 { return math.Pow10(int(math.Float64bits(x)>>20%640) - 325) }, 4},
		// Near their zeros, Go's own results for these are good only in absolute terms.
		{"Acos(x) + 1", func(x, _ float64) float64 { return math.Acos(x) + 1 }, 16},
		{"Abs(math.Log2(x)) + 1", func(x, _ float64) float64 { return math.Abs(math.Log2(x)) + 1 }, 4},
		{"Copysign(math.Abs(l)+1, float64(sign))", func(x, _ float64) float64 {
			l, sign := math.Lgamma(x)
			return math.Copysign(math.Abs(l)+1, float64(sign))
		}, 16},
	}
	specials := []float64{0, math.Copysign(0, -1), 1, -1, 0.5, -0.5, 2, -2, 3, -3, math.Inf(1), math.Inf(-1), math.NaN()}
	var inputs [][2]float64
	for _, x := range specials {
		for _, y := range specials {
			inputs = append(inputs, [2]float64{x, y})
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for len(inputs) < 1024 {
		scale := []float64{0.01, 1, 4, 20}[len(inputs)%4]
		inputs = append(inputs, [2]float64{scale * (2*random.Float64() - 1), scale * (2*random.Float64() - 1)})
	}

	body := "row := &out[t.Global()]; x, y := row[0], row[1]; l, sign := math.Lgamma(x)"
	for i, f := range functions {
		body += fmt.Sprintf("\nrow[%d] = math.%s", i, f.call)
	}
	rows := make([][64]float64, len(inputs))
	for i := range rows {
		copy(rows[i][:], inputs[i][:])
	}
	out := inKernel(t, "[64]float64", body)
	compiled(t, out).Kernel(out.Kernel).Launch(gpunb.Threads(len(rows), 64), rows, len(rows))
	for i, f := range functions {
		worst, at := 0.0, 0
		for j, in := range inputs {
			if off := ulps(rows[j][i], f.inGo(in[0], in[1])); off > worst {
				worst, at = off, j
			}
		}
		if worst > f.most {
			t.Errorf("%s at %v is %v, which is %v ULPs from Go's %v", f.call, inputs[at], rows[at][i], worst, f.inGo(inputs[at][0], inputs[at][1]))
		}
	}
}
