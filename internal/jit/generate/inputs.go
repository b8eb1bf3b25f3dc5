package generate

import (
	"math"
	"math/rand/v2"
)

// An input is a few words that become integers, then the bits of a float32 and those of a float64.
const (
	integerInputs = 4
	float32Input  = integerInputs
	float64Input  = integerInputs + 1

	// InputWords is the length of an input.
	InputWords = integerInputs + 2
	// Outputs is the length of a result. Word k sums up what the function passed to p.see(k, ...).
	Outputs = 16
)

// Inputs returns n inputs for a seed's function: mostly values at the edges of types, and some from anywhere.
func Inputs(seed, n int) [][]uint64 {
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 2))}
	inputs := make([][]uint64, n)
	for i := range inputs {
		in := make([]uint64, InputWords)
		for k := range integerInputs {
			top := uint64(1) << (8<<g.IntN(4) - 1)
			in[k] = pick(g, 0, 1, math.MaxUint64, g.Uint64N(8), g.Uint64N(70), -g.Uint64N(70), top, -top, top-1, 2*top, g.Uint64(), g.Uint64())
		}
		in[float32Input] = uint64(math.Float32bits(float32(g.floatInput(math.SmallestNonzeroFloat32, math.MaxFloat32))))
		in[float64Input] = math.Float64bits(g.floatInput(math.SmallestNonzeroFloat64, math.MaxFloat64))
		inputs[i] = in
	}
	return inputs
}

func (g *generator) floatInput(smallest, largest float64) float64 {
	return pick(g, 1.0, -1.0) * pick(g, 0, 1, math.NaN(), math.Inf(1), smallest, largest, math.Nextafter(0.5, 0), float64(g.IntN(9))/2,
		g.Float64(), 300*g.Float64(), math.Ldexp(g.Float64(), g.IntN(70)), math.Ldexp(1, 8<<g.IntN(4)-1))
}
