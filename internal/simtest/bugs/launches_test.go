package bugs

import "github.com/gpunb/gpunb/gpunb"

// launch is a shape and arguments: slices, views, ints and nil. The first argument takes the result.
type launch struct {
	shape gpunb.Config
	args  []any
}

// view stands for the first n elements of an array.
type view struct {
	whole []float32
	n     int
}

// plan says how to run a buggy kernel and its twin.
type plan struct {
	launch launch
	// cure is the twin's launch, if that differs.
	cure *launch
	// want gives element i of the twin's result.
	want func(i int) int
}

func on(shape gpunb.Config, args ...any) launch { return launch{shape, args} }

func (l launch) gives(want func(i int) int) plan { return plan{launch: l, want: want} }

func (p plan) curedBy(l launch) plan {
	p.cure = &l
	return p
}

func block(threads int) gpunb.Config { return gpunb.Threads(threads, threads) }

func blocks(n, threads int) gpunb.Config { return gpunb.Threads(n*threads, threads) }

func withShared(threads, bytes int) gpunb.Config {
	shape := block(threads)
	shape.SharedBytes = bytes
	return shape
}

// ramp returns 1, 2, ..., n.
func ramp[T gpunb.Number](n int) []T {
	xs := make([]T, n)
	for i := range xs {
		xs[i] = T(i + 1)
	}
	return xs
}

func out(n int) []float32   { return make([]float32, n) }
func in(n int) []float32    { return ramp[float32](n) }
func outInts(n int) []int32 { return make([]int32, n) }
func inInts(n int) []int32  { return ramp[int32](n) }

func all(value int) func(int) int { return func(int) int { return value } }
func twice(i int) int             { return 2 * i }
func copied(i int) int            { return i + 1 }
func swapped(i int) int           { return i ^ 1 + 1 }
func reversed(n int) func(int) int {
	return func(i int) int { return n - i }
}

func sumTo(n int) int { return n * (n + 1) / 2 }

func when(condition bool, value int) int {
	if condition {
		return value
	}
	return 0
}

// squared gives the product of ramp(n*n), as a matrix, with itself.
func squared(n int) func(int) int {
	return func(i int) (sum int) {
		for k := range n {
			sum += (i/n*n + k + 1) * (k*n + i%n + 1)
		}
		return sum
	}
}

// plans returns the plan of each buggy kernel, with fresh arguments.
func plans() map[string]plan {
	hundred, tiles := gpunb.Threads(100, 64), gpunb.Threads2D(16, 16, 8, 8)
	aliased := in(128)
	return map[string]plan{
		"missingGuard":           on(hundred, out(100), 100).gives(twice),
		"offByOne":               on(hundred, out(100), 100).gives(twice),
		"negativeIndex":          on(hundred, out(100), in(100), 100).gives(all(1)),
		"haloPastTheEnd":         on(hundred, out(100), in(100), 100).gives(func(i int) int { return sumTo(min(i+3, 100)) - sumTo(max(i-2, 0)) }),
		"wrongPitch":             on(tiles, out(120), in(120), 10, 12).gives(copied),
		"unguardedTiles":         on(gpunb.Threads2D(5, 5, 4, 4), out(25), in(25), in(25), 5).gives(squared(5)),
		"pastTheView":            on(hundred, view{out(100), 50}, 100).gives(twice).curedBy(on(hundred, view{out(100), 50}, 50)),
		"nullPointer":            on(hundred, out(100), nil, 100).gives(func(i int) int { return i }),
		"readBeforeGuard":        on(hundred, out(100), in(100), 100).gives(copied),
		"unusedRead":             on(hundred, out(100), in(100), 100).gives(copied),
		"binPastTheLast":         on(block(64), outInts(8), inInts(64)).gives(all(8)),
		"vectorsCountedAsFloats": on(hundred, out(100), 100).gives(func(i int) int { return i % 4 }),

		"sharedTooSmall":      on(block(64), out(64), in(64)).gives(all(1)),
		"globalIndexInShared": on(blocks(2, 64), out(128), in(128)).gives(swapped),
		"dynamicTooSmall":     on(withShared(64, 64), out(64), in(64)).gives(all(1)).curedBy(on(withShared(64, 256), out(64), in(64))),
		"intoTheNextArray":    on(block(64), out(64), in(64)).gives(func(i int) int { return 2 * ((i+1)%64 + 1) }),
		"localWrite":          on(block(32), outInts(32), inInts(32)).gives(func(i int) int { return when(i%10 == 0 || (i+1)/10 == 1, 1) }),
		"localRead":           on(block(32), out(32), in(35), 4).gives(func(i int) int { return 4*i + 10 }),
		"constantRead":        on(block(32), out(32), in(35), 3).gives(func(i int) int { return 4*i + 8 }),

		"oddPitch":             on(block(32), out(32), in(160), 5).gives(func(i int) int { return 20*i + 10 }),
		"wordOfThreeBytePixel": on(block(32), outInts(32), ramp[uint8](100)).gives(func(i int) int { return 0x030201 + 0x030303*i }),
		"doublesAfterInts":     on(withShared(31, 31*12), outInts(31), 31).gives(reversed(30)),
		"wordOfLocalBytes":     on(block(32), outInts(32), ramp[uint8](40), 1).gives(func(i int) int { return 0x0302 + 0x0101*i }),

		"noBarrierAfterLoading":   on(block(64), out(64), in(64)).gives(reversed(64)),
		"noBarrierAfterBroadcast": on(block(64), out(64), in(64)).gives(func(i int) int { return 2 * (i + 1) }),
		"noBarrierBeforeRefill":   on(tiles, out(256), in(256), in(256), 16).gives(squared(16)),
		"noBarrierInReduction":    on(block(128), out(1), in(128)).gives(all(sumTo(128))),
		"everyThreadWrites":       on(block(64), out(64), in(64)).gives(all(1)),
		"scanInPlace":             on(block(64), out(64), in(64)).gives(func(i int) int { return sumTo(i + 1) }),
		"warpInLockstep":          on(block(64), out(1), in(64)).gives(all(sumTo(64))),
		"volatileWarpInLockstep":  on(block(64), out(1), in(64)).gives(all(sumTo(64))),
		"warpBarrierForBlock":     on(block(64), out(64), in(64)).gives(reversed(64)),
		"shuffleForBarrier":       on(block(32), out(32), in(32)).gives(reversed(32)),
		"histogramWithoutAtomics": on(block(64), outInts(8), inInts(64)).gives(all(8)),
		"histogramReadTooSoon":    on(block(64), outInts(8), inInts(64)).gives(all(8)),
		"shiftBytes":              on(block(64), outInts(64), ramp[uint8](64)).gives(func(i int) int { return (i+1)%64 + 1 }),

		"sumWithoutAtomics":       on(blocks(2, 64), outInts(1), inInts(128)).gives(all(sumTo(128))),
		"blockSumsWithoutAtomics": on(blocks(4, 32), outInts(1), inInts(128)).gives(all(sumTo(128))),
		"clearedByFirstThread":    on(blocks(2, 64), outInts(1), inInts(128)).gives(all(sumTo(128))),
		"blockIndexForgotten":     on(blocks(2, 64), out(128), in(128)).gives(copied),
		"stencilInPlace": on(hundred, in(100), 100).gives(func(i int) int { return when(i > 0 && i < 99, 2*(i+1)) }).
			curedBy(on(hundred, out(100), in(100), 100)),
		"transposeInPlace": on(tiles, in(256), 16).gives(func(i int) int { return i%16*16 + i/16 + 1 }),
		"barrierBetweenBlocks": on(blocks(2, 64), out(128), out(128), in(128), 128).gives(func(i int) int { return 2 * (128 - i) }).
			curedBy(on(block(128), out(128), out(128), in(128), 128)),
		"aliasedArguments":      on(blocks(2, 64), aliased, aliased, 128).gives(reversed(128)).curedBy(on(blocks(2, 64), out(128), in(128), 128)),
		"lastBlockWithoutFence": on(blocks(4, 32), outInts(1), outInts(4), outInts(1), inInts(128)).gives(all(sumTo(128))),
		"lockWithoutFence":      on(blocks(4, 32), outInts(1), outInts(1), inInts(4)).gives(all(10)),

		"unclearedHistogram":  on(block(64), outInts(8), inInts(64)).gives(all(8)),
		"partialLastBlock":    on(hundred, out(1), in(100), 100).gives(all(sumTo(100))),
		"haloNotLoaded":       on(blocks(2, 64), out(128), in(130)).gives(func(i int) int { return 3*i + 6 }),
		"fewerWarpsThanSlots": on(block(64), out(1), in(64)).gives(all(sumTo(64))),

		"barrierInsideIf":     on(block(64), out(1), in(64)).gives(all(sumTo(64))),
		"barrierInBothArms":   on(block(64), out(64), in(64)).gives(func(i int) int { return swapped(i) * (i%2*2 - 1) }),
		"unequalTrips":        on(block(64), out(64), in(80), 80).gives(func(i int) int { return swapped(i) + when(i < 16, swapped(i+64)) }),
		"shuffleInsideIf":     on(block(32), out(32), in(20), 20).gives(func(i int) int { return when(i < 20, swapped(i)) }),
		"warpBarrierInsideIf": on(block(32), out(32), in(20), 20).gives(func(i int) int { return when(i < 20, swapped(i)) }),

		"forgottenIncrement":        on(block(32), out(32), in(16), 16).gives(all(16)),
		"strideStuckAtZero":         on(block(32), outInts(32), inInts(16), 16).gives(all(2 + 3 + 5 + 9)),
		"flagNeverSet":              on(blocks(4, 32), outInts(4), outInts(1)).gives(all(1)),
		"lockNeverReleased":         on(blocks(4, 32), outInts(1), outInts(1), inInts(4)).gives(all(10)),
		"barrierAgainstWarpBarrier": on(block(32), out(32), in(32)).gives(reversed(32)),

		"assertBeforeGuard": on(hundred, out(100), 100).gives(twice),
		"blockNoPowerOfTwo": on(block(48), out(64)).gives(reversed(63)).curedBy(on(block(64), out(64))),
	}
}
