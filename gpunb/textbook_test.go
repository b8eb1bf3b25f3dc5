package gpunb_test

import (
	"math"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

// These run what the stand-in headers provide, which the compiler's own tests can only compile.

func TestCooperativeGroups(t *testing.T) {
	nvrtctest.Require(t)
	m := gpunb.MustCompile(`
		#include <cooperative_groups.h>
		#include <cooperative_groups/reduce.h>
		namespace cg = cooperative_groups;
		static __device__ int total;
		namespace course {
		static __global__ void tiles(int *out) {
			cg::thread_block block = cg::this_thread_block();
			auto tile = cg::tiled_partition<8>(block);
			int rank = cg::this_grid().thread_rank(), *mine = out + 6 * rank;
			mine[0] = cg::reduce(tile, rank, cg::plus<int>());
			mine[1] = cg::reduce(tile, double(rank), cg::greater<double>());
			mine[2] = tile.shfl(rank, 3);
			mine[3] = tile.shfl_down(rank, 2);
			mine[4] = tile.ballot(rank % 3 == 0);
			mine[5] = 100 * tile.meta_group_rank() + tile.thread_rank();
			block.sync();
			atomicAdd(&total, 1);
		}
		}`)
	const threads, blockSize = 128, 64
	got, want := make([][6]int32, threads), make([][6]int32, threads)
	m.Kernel("course::tiles").Launch(gpunb.Threads2D(2*16, 4, 16, 4), got)
	for rank := range int32(threads) {
		first, lane := rank/8*8, rank%8
		want[rank] = [6]int32{8*first + 28, first + 7, first + 3, rank + 2, 0b1001001 << ((3 - first%3) % 3) & 0xff, 100*(rank%blockSize/8) + lane}
		if lane >= 6 {
			want[rank][3] = rank
		}
	}
	wantBits(t, "the tiles", got, want)
	var total int32
	if m.Get("total", &total); total != threads {
		t.Errorf("total is %d", total)
	}
}

func TestSixteenBitFloats(t *testing.T) {
	nvrtctest.Require(t)
	k := gpunb.MustCompile(`
		#include <cuda_fp16.h>
		#include <cuda_bf16.h>
		__global__ void narrow(float *out, half *bits, float third) {
			half a = __float2half(1.5f), b = __float2half(-0.25f);
			half2 pair = __hfma2(__floats2half2_rn(1, 2), __floats2half2_rn(3, 4), __half2half2(b));
			float all[] = {__half2float(a + b), __half2float(a * b), __half2float(a / b), float(b < a), __half22float2(pair).x,
				__half22float2(pair).y, __half2float(__float2half(2049)), __half2float(__float2half(1e5f)),
				__bfloat162float(__float2bfloat16(257)), __bfloat162float(__float2bfloat16(259)),
				__bfloat162float(__float2bfloat16(3) * __float2bfloat16(0.5f))};
			if (threadIdx.x == 0) {
				for (int i = 0; i < 11; i++) out[i] = all[i];
				bits[0] = __float2half(third);
			}
			atomicAdd(&bits[1], __float2half(0.5f));
		}`).Kernel("narrow")
	out, bits := make([]float32, 11), make([]uint16, 2)
	k.Launch(gpunb.Threads(32, 32), out, bits, 1.0/3)
	// Ties round to even: 2049 and 257 down, 259 up.
	wantBits(t, "values", out, []float32{1.25, -0.375, -6, 1, 2.75, 7.75, 2048, float32(math.Inf(1)), 256, 260, 1.5})
	wantBits(t, "a third and sixteen", bits, []uint16{0x3555, 0x4c00})
}

func TestHabitsFromNVCC(t *testing.T) {
	nvrtctest.Require(t)
	m := gpunb.MustCompile(`
		#include <math.h>
		__managed__ int hits;
		static __managed__ float scale = 2;
		struct Box {
			float side;
			Box(const Box &other) : side(other.side) {}
			~Box() { puts("gone"); }
		};
		__global__ void powers(double *out, Box box, int n) {
			out[0] = pow(2, n);
			out[1] = pow(box.side, 0.5);
			out[2] = scale * pow(box.side, n);
			hits++;
		}`)
	m.Set("hits", 41)
	out := make([]float64, 3)
	m.Kernel("powers").Launch(one, out, struct{ Side float32 }{4}, 3)
	var hits int32
	m.Get("hits", &hits)
	if err := gpunb.Compare(append(out, float64(hits)), []float32{8, 2, 128, 42}).Err(); err != nil {
		t.Error(err)
	}
}
