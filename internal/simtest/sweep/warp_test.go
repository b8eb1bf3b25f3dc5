package sweep

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

// warpCalls are patterns for expand, with ; for the commas that it must leave alone. The lanes in members make each
// call. Of the values, few differs little between lanes, and flag is the same in all lanes of some warps.
var warpCalls = []string{
	"__shfl{,_up,_down,_xor}_sync(~0u; {(unsigned)x,x}; {y & 31,y & 63,1,5,16}; {1,2,4,8,16,32})",
	"__float_as_uint(__shfl{,_up,_down,_xor}_sync(~0u; __uint_as_float(x); 3))",
	"shuffle_{idx,up,down,bfly}(x; y; {z,z & 31,0x1f,0x181f,0x1800,0})",
	"__{all,any,uni,ballot}_sync(~0u; {flag,!flag})",
	"member ? __{all,any,uni,ballot}_sync(members; {flag,!flag}) : 7",
	"__match_any_sync(~0u; {(unsigned)few,few,few << 32})",
	"member ? __match_any_sync(members; {(unsigned)few,few << 32}) : 7",
	"{,!member ? 7 : }__match_all_sync(MASK; {(unsigned)few,few << 32}; &same)",
	"{,!member ? 7 : }(__match_all_sync(MASK; {(unsigned)few,few << 32}; &same); same)",
	"member ? __shfl_sync(members; x; __ffs(members) - 1) : 7",
	"__shfl_xor_sync(lane < 16 ? 0xffff : 0xffff0000; x; y & 15)",
	"__ballot_sync(lane < 16 ? 0xffff : 0xffff0000; flag)",
	"__activemask()",
	"member ? __activemask() : 7",
	"__syncthreads_{count,and,or}(flag)",
}

func warpKernel() kernel {
	const rows = 1024
	k := kernel{inputs: inputs("warp", []scalar{"u64", "u64", "u64"}, rows)}
	g := newGenerator("warp")
	for first := 0; first < rows; first += 32 {
		members := g.pattern(32)
		for row := first; row < first+32; row++ {
			k.inputs[0][row], k.inputs[1][row] = g.Uint64(), g.Uint64()
			k.inputs[2][row] = members<<32 | g.Uint64()>>32
		}
	}
	k.body = `const u64 x = in[0], few = row / 64 % 3 == 0 ? row / 64 : x % 5;
const unsigned y = in[rows], z = in[2 * rows], members = in[2 * rows] >> 32, lane = row % 32;
const bool member = members >> lane & 1, flag = few & 1;
int same;
`
	for _, mode := range []string{"idx", "up", "down", "bfly"} {
		k.body += fmt.Sprintf(`auto shuffle_%s = [](unsigned a, unsigned b, unsigned c) {
unsigned d, inside;
asm volatile("{ .reg .pred p; shfl.sync.%[1]s.b32 %%0|p, %%2, %%3, %%4, -1; selp.b32 %%1, 1, 0, p; }" : "=r"(d), "=r"(inside) : "r"(a), "r"(b), "r"(c));
return (u64)inside << 32 | d;
};
`, mode)
	}
	for _, pattern := range warpCalls {
		for _, call := range expand(pattern) {
			mask := "~0u"
			if strings.Contains(call, "member") {
				mask = "members"
			}
			call = strings.NewReplacer(";", ",", "MASK", mask).Replace(call)
			k.body += fmt.Sprintf("out[%d * rows] = %s;\n__syncwarp();\n", len(k.columns), call)
			k.columns = append(k.columns, column{name: call, result: "u64"})
		}
	}
	return k
}

var atomicOperations = map[scalar]string{
	"b16": "cas", "b32": "{and,or,xor,exch,cas}", "b64": "{and,or,xor,exch,cas}",
	"u32": "{add,min,max,inc,dec}", "s32": "{add,min,max}", "u64": "{add,min,max}", "s64": "{min,max}",
	"f16": "add.noftz", "f16x2": "add.noftz", "f32": "add", "f64": "add",
}

// atomicKernel gives each thread a cell of its own, and keeps what the cell then holds and what atom returned.
func atomicKernel(t scalar) kernel {
	k := kernel{inputs: inputs("atomic "+string(t), []scalar{t, t}, 1024)}
	word := map[int]struct{ name, constraint string }{16: {"unsigned short", "h"}, 32: {"unsigned", "r"}, 64: {"u64", "l"}}[t.bits()]
	k.body = fmt.Sprintf("typedef %s T;\n__shared__ T shared[%d];\nconst T x = in[0], y = in[rows], z = ~x;\nT *cell, old;\n", word.name, blockSize)
	for _, place := range []struct{ name, space, cell, address string }{
		{"global memory", ".global", "(T *)(out + %d * rows)", "__cvta_generic_to_global(cell)"},
		{"shared memory", ".shared", "shared + threadIdx.x", "__cvta_generic_to_shared(cell)"},
		{"global memory", "", "(T *)(out + %d * rows)", "cell"},
		{"shared memory", "", "shared + threadIdx.x", "cell"},
	} {
		for _, instruction := range expand("{atom,red}" + place.space + "." + atomicOperations[t] + "." + string(t)) {
			operands, returns := "[%1], %2", strings.HasPrefix(instruction, "atom")
			swaps := strings.Contains(instruction, ".cas") || strings.Contains(instruction, ".exch")
			if swaps && !returns {
				continue
			}
			if strings.Contains(instruction, ".cas") {
				operands += ", %3"
			}
			if returns {
				operands = "%0, " + operands
			}
			name, at := instruction+" on "+place.name, len(k.columns)
			k.body += fmt.Sprintf(`cell = %s;
*cell = x;
asm volatile("%s %s;" : "=%[4]s"(old) : "l"(%s), "%[4]s"(y), "%[4]s"(z) : "memory");
*(T *)(out + %[6]d * rows) = *(volatile T *)cell;
`, strings.Replace(place.cell, "%d", fmt.Sprint(at), 1), instruction, operands, word.constraint, place.address, at)
			k.columns = append(k.columns, column{name: name, result: t})
			if returns {
				k.body += fmt.Sprintf("out[%d * rows] = old;\n", at+1)
				k.columns = append(k.columns, column{name: name + ", returned", result: t})
			}
		}
	}
	return k
}

func TestWarpInstructions(t *testing.T) {
	nvrtctest.Require(t)
	t.Parallel()
	checkOrRecord(t, "warp", launch(t, []kernel{warpKernel()}))
}

func TestAtomics(t *testing.T) {
	nvrtctest.Require(t)
	t.Parallel()
	var kernels []kernel
	for _, name := range slices.Sorted(maps.Keys(atomicOperations)) {
		kernels = append(kernels, atomicKernel(name))
	}
	columns := launch(t, kernels)
	for _, c := range columns {
		if c.result == "f64" { // The card's memory and its cores hand on different NaNs.
			settleNaNs(c)
		}
	}
	checkOrRecord(t, "atomics", columns)
}
