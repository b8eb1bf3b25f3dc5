package patterns

import (
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

// pattern is a launch of a kernel that takes an output and an input.
type pattern struct {
	kernel string
	shape  gpunb.Config
	array  func() any
}

// arrayOf uploads, where gpunb.Iota would launch a kernel for the profiler to count.
func arrayOf[T gpunb.Number]() any {
	xs := make([]T, 1<<14)
	for i := range xs {
		xs[i] = T(i)
	}
	return gpunb.Upload(xs)
}

var (
	bytes, shorts, ints = arrayOf[uint8], arrayOf[int16], arrayOf[int32]
	floats, doubles     = arrayOf[float32], arrayOf[float64]

	line, twoWarps, oneBlock = gpunb.Threads(256, 128), gpunb.Threads(64, 64), gpunb.Threads(256, 256)
)

func square(blockW, blockH int) gpunb.Config { return gpunb.Threads2D(64, 64, blockW, blockH) }

func each(shape gpunb.Config, array func() any, kernels ...string) (patterns []pattern) {
	for _, kernel := range kernels {
		patterns = append(patterns, pattern{kernel: kernel, shape: shape, array: array})
	}
	return patterns
}

func globalPatterns() [][]pattern {
	return [][]pattern{
		each(line, floats, "gather<float,1,0>", "gather<float,1,1>", "gather<float,1,8>", "gather<float,2,0>",
			"gather<float,3,0>", "gather<float,8,0>", "gather<float,32,0>", "gather<float,0,5>",
			"scatter<float,1,3>", "scatter<float,2,0>", "scatter<float,33,0>",
			"gather<float2,1,0>", "gather<float4,1,0>", "gather<float4,1,1>", "gather<float4,0,1>", "scatter<float4,2,0>",
			"reversed", "hashed", "guarded", "everyThirdLane", "gridStride", "chunkForEachThread", "stencil", "arrayOfStructs",
			"atomicStrided<1>", "atomicStrided<8>", "atomicStrided<0>"),
		each(line, bytes, "gather<uint8_t,1,0>", "gather<uint8_t,3,1>", "scatter<uint8_t,1,7>"),
		each(line, shorts, "gather<short,1,0>"),
		each(line, doubles, "gather<double,1,0>", "gather<double,1,1>", "gather<double,0,1>", "scatter<double,2,0>"),
		each(line, ints, "atomicHistogram", "atomicWithResult", "atomicCounter"),
		each(square(32, 8), floats, "alongRows<64>", "alongColumns"),
		each(square(16, 16), floats, "alongRows<67>", "naiveTranspose", "naiveProduct"),
		each(square(4, 4), floats, "alongRows<68>"),
	}
}

func sharedPatterns() [][]pattern {
	return [][]pattern{
		each(twoWarps, floats, "load<float,1>", "load<float,2>", "load<float,3>", "load<float,32>", "load<float,33>",
			"load<float,0>", "load<float,1,4>", "load<float,32,8>", "load<float,16,1,4>",
			"store<float,2>", "store<float,32>", "store<float,33>", "storeTogether<float,4>", "firstLanes<float,20>", "hashedLoad<float>",
			"load<float2,1>", "load<float4,1>", "load<float4,2>", "load<float4,3>", "load<float4,8>", "load<float4,0>",
			"load<float4,1,2>", "load<float4,1,4>", "load<float4,1,8>", "load<float4,1,1,2>", "load<float4,1,1,8>", "load<float4,8,4>",
			"store<float4,1>", "store<float4,2>", "storeTogether<float4,2>", "storeTogether<float4,32>",
			"firstLanes<float4,8>", "hashedLoad<float4>", "adjacentLoads", "add<float,1,4>"),
		each(twoWarps, bytes, "load<uint8_t,1>", "load<uint8_t,8>", "store<uint8_t,1>", "store<uint8_t,32>"),
		each(twoWarps, shorts, "load<short,1>", "store<short,4>"),
		each(twoWarps, doubles, "load<double,1>", "load<double,2>", "load<double,3>", "load<double,16>", "load<double,0>",
			"load<double,1,2>", "load<double,2,2>", "load<double,1,1,2>", "load<double,1,1,16>",
			"store<double,1>", "store<double,2>", "storeTogether<double,2>", "firstLanes<double,16>", "hashedLoad<double>"),
		each(twoWarps, ints, "add<int,1,1>", "add<int,2,1>", "add<int,1,4>", "increment"),
		each(square(32, 32), floats, "tiledTranspose<32,0>", "tiledTranspose<32,1>"),
		each(square(16, 16), floats, "tiledTranspose<16,0>", "tiledTranspose<16,1>", "tiledProduct"),
		each(oneBlock, floats, "interleavedSum", "sequentialSum"),
	}
}

func compile(t *testing.T, file string, flags ...string) *gpunb.Module {
	t.Helper()
	nvrtctest.Require(t)
	module, err := gpunb.CompileFile("testdata/"+file, flags...)
	if err != nil {
		t.Fatal(err)
	}
	return module
}

// eachPattern visits the patterns, always in the same order.
func eachPattern(t *testing.T, visit func(p pattern, module *gpunb.Module)) {
	t.Helper()
	for _, file := range []struct {
		name   string
		groups [][]pattern
	}{{"global.cu", globalPatterns()}, {"shared.cu", sharedPatterns()}} {
		module := compile(t, file.name)
		for _, group := range file.groups {
			for _, p := range group {
				visit(p, module)
			}
		}
	}
}
