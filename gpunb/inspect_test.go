package gpunb_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

const tiledSource = `__global__ void product(const float *a, const float *b, float *c, int n) {
	__shared__ float tileA[4][4], tileB[4][4];
	int y = threadIdx.y, x = threadIdx.x, row = blockIdx.y * 4 + y, col = blockIdx.x * 4 + x;
	float sum = 0;
	for (int start = 0; start < n; start += 4) {
		tileA[y][x] = a[row * n + start + x];
		tileB[y][x] = b[(start + y) * n + col];
		__syncthreads();
		for (int k = 0; k < 4; k++) sum += tileA[y][k] * tileB[k][x];
		BARRIER;
	}
	if (row < n && col < n) c[row * n + col] = sum;
}`

func inspectProduct(t *testing.T, barrier string, n int) *gpunb.Report {
	t.Helper()
	k := onlyKernel(t, strings.Replace(tiledSource, "BARRIER", barrier, 1))
	a, b, c := gpunb.Random[float32](n*n, 1), gpunb.Random[float32](n*n, 2), gpunb.Zeros[float32](n*n)
	report := k.Inspect(gpunb.Threads2D(n, n, 4, 4), a, b, c, n)
	wantArray(t, c, make([]float32, n*n)...)
	return report
}

func TestInspectFindsARefilledTile(t *testing.T) {
	findings := inspectProduct(t, "", 8).Findings
	if len(findings) != 2 {
		t.Fatalf("the findings are %v", findings)
	}
	for i, f := range findings {
		if f.Kind != gpunb.Race || f.Line != 6+i || f.OtherLine != 9 || f.Array != []string{"tileA", "tileB"}[i] {
			t.Errorf("finding %d is %+v", i, f)
		}
	}
	wantText(t, findings[0].Message, "thread (0, 0) of block (0, 0) writes tileA[0][0]", "reads it on line 9")
}

func TestInspectFindsUnguardedEdges(t *testing.T) {
	report := inspectProduct(t, "__syncthreads()", 5)
	if len(report.Findings) != 2 {
		t.Fatalf("the findings are %v", report.Findings)
	}
	f := report.Findings[0]
	if f.Kind != gpunb.OutOfBounds || f.Line != 7 || f.Array != "b" || f.Index != 25 || f.Thread != [3]int{0, 1, 0} || f.Block != [3]int{} {
		t.Errorf("the first finding is %#v", f)
	}
	wantPhrases(t, report, "2 findings", "b[25]", "a[25]", "tileB[y][x] = b[(start + y) * n + col];")
}

func TestInspectCounts(t *testing.T) {
	report := inspectProduct(t, "__syncthreads()", 8)
	got := report.Total
	got.Instructions, got.ActiveLanes, got.Branches, got.SharedRequests = 0, 0, 0, 0 // the compiler's choice
	// Each of 4 blocks is half a warp, and takes 2 steps. A tile is 4 rows of half a sector.
	want := gpunb.Counts{
		Barriers: 4 * 2 * 2, Flops: 2 * 8 * 8 * 8,
		Loads:  gpunb.Traffic{Requests: 4 * 2 * 2, Sectors: 4 * 2 * 2 * 4, Bytes: 4 * 2 * 2 * 64},
		Stores: gpunb.Traffic{Requests: 4, Sectors: 4 * 4, Bytes: 4 * 64},
	}
	if diff := cmp.Diff(want, got); diff != "" || report.Findings != nil {
		t.Errorf("findings %v, and (-want +got):\n%s", report.Findings, diff)
	}
	if report.Total.ActiveLanes != 16*report.Total.Instructions {
		t.Errorf("%d lanes ran %d instructions", report.Total.ActiveLanes, report.Total.Instructions)
	}
	wantPhrases(t, report.Accesses(6, 0), "tileA[3][3]")
	for _, line := range report.Lines {
		if (line.Flops > 0) != (line.Line == 9) || (line.Stores.Requests > 0) != (line.Line == 12) {
			t.Errorf("line %d has %+v", line.Line, line.Counts)
		}
	}
}

func TestInspectAdvises(t *testing.T) {
	const n = 1024
	for body, says := range map[string]string{
		"if (i < 600) out[i] *= 2;":     "out is only partly written",
		"if (i % 256 > 0) out[i] *= 2;": "",
		"if (i % 32 >= 24) return; atomicAdd(out, __shfl_down_sync(~0u, in[i], 1));": "line 3: A shuffle reads from a lane that has returned",
		"for (int k = 0; k < 8; k++) if ((i + k) % 4) atomicAdd(out, in[k]);":        "line 3: A warp's lanes part at",
		"out[i] = in[i];":                     "",
		"out[i] = in[i % 32 * 32 + i / 32];":  "line 3: The loads are scattered: a request touches 32.0 sectors of 32 bytes, where 4.0",
		"out[i % 32 * 32 + i / 32] = in[i];":  "line 3: The stores are scattered",
		"if (i < 600) out[i] = in[i];":        "line 0: out is only partly written: 600 of its 1,024 elements, and not out[600]",
		"if (i < 100) atomicAdd(out, in[i]);": "line 0: Most threads are idle: only 100 of 1,024",
		"__shared__ float s[512]; s[threadIdx.x * 2] = in[i]; __syncthreads(); out[i] = s[(threadIdx.x ^ 1) * 2];": "line 3: Bank conflicts make a request to shared memory take 2.0 passes",
		"float x = in[i]; if (i % 32 == 0) while (x < 1e6) x += x + 1; out[i] = x;":                                "line 0: Most lanes are idle",
	} {
		k := onlyKernel(t, "__global__ void k(const float *in, float *out) {\nint i = blockIdx.x * 256 + threadIdx.x;\n"+body+"\n}")
		report := k.Inspect(gpunb.Threads(n, 256), make([]float32, n), make([]float32, n))
		var advice []string
		for _, a := range report.Advice {
			advice = append(advice, fmt.Sprintf("line %d: %s", a.Line, a.Message))
		}
		if len(advice) != min(len(says), 1) || report.Findings != nil {
			t.Errorf("%s has the findings %v and the advice %q", body, report.Findings, advice)
		}
		wantText(t, strings.Join(advice, ""), says)
	}
}

func TestInspectTellsLookalikesApart(t *testing.T) {
	const padded = "struct P { double v; int i; }; __shared__ P s[64]; s[t].v = t; s[t].i = t; __syncthreads();"
	for body, want := range map[string][]gpunb.FindingKind{
		padded + "P p = s[63 - t]; __syncthreads(); s[t] = p; __syncthreads(); out[t] = s[t ^ 1].i;": nil,
		"__shared__ int s[64]; if (t < 63) s[t] = t; __syncthreads(); out[t] = s[t];":                {gpunb.Uninitialized},

		"*(volatile int *)out += t;":                                  {gpunb.Race},
		"volatile int *v = out; for (int k = 0; k < 3; k++) *v += k;": {gpunb.Race},
		"volatile int *v = out; __shared__ int stop; if (t == 0) stop = *v; __syncthreads(); if (!stop && t == 9) *v = 1;": nil,

		"if (t >= 40) return; out[t] = 1; __syncthreads(); out[t] = 2;": nil,
		"if (t < 40) {\nout[t] = 1; __syncthreads(); out[t] = 2;\n}":    {gpunb.DivergentBarrier},

		`while (t < 100) printf("%d\n", t);`:                                       {gpunb.Hang},
		"for (unsigned char c = 0; c != 255; c += 2) if (t == 0) out[c % 64] = c;": {gpunb.Hang},
	} {
		k := onlyKernel(t, "__global__ void k(int *out) {\nint t = threadIdx.x;\n"+body+"\n}")
		var got []gpunb.FindingKind
		for _, f := range k.Inspect(gpunb.Threads(64, 64), make([]int32, 64)).Findings {
			got = append(got, f.Kind)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", body, diff)
		}
	}
}

func TestInspectCopiesVariablesAndViews(t *testing.T) {
	nvrtctest.Require(t)
	m := gpunb.MustCompile(`__constant__ int shift; static __device__ int calls;
		__global__ void move(const int *from, int *to) {
			assert(from[threadIdx.x] == threadIdx.x || threadIdx.x >= 4);
			to[threadIdx.x + shift] = from[threadIdx.x] + 100;
			if (threadIdx.x == 0) printf("call %d\n", ++calls);
		}`)
	k, a, eight := m.Kernel("move"), gpunb.Iota[int32](32), gpunb.Threads(8, 8)
	m.Set("calls", 41)
	if report := k.Inspect(eight, a.Slice(0, 8), a.Slice(8, 16)); report.Findings != nil {
		t.Errorf("views that only touch give %v", report.Findings)
	} else {
		wantPhrases(t, report, "no findings", "call 42")
	}
	if found := k.Inspect(eight, a.Slice(0, 8), a.Slice(4, 12)).Findings; len(found) != 1 || found[0].Kind != gpunb.Race {
		t.Errorf("views that overlap give %v", found)
	}
	m.Set("shift", 1)
	if found := k.Inspect(eight, a.Slice(0, 8), a.Slice(8, 16)).Findings; len(found) != 1 || found[0].Array != "to" || found[0].Index != 8 {
		t.Errorf("a shift gives %v", found)
	}
	var calls int32
	if m.Get("calls", &calls); calls != 41 {
		t.Errorf("calls is now %d", calls)
	}
	wantArray(t, a, gpunb.Iota[int32](32).Download()...)
	wantPhrases(t, k.Inspect(gpunb.Threads(0, 8), a, a), "no findings")
	wantRefusal(t, func() { k.Inspect(eight, a, gpunb.Zeros[float32](8)) }, "Inspect move", "parameter 2")
}

func TestAccessesDrawsAChosenWarp(t *testing.T) {
	k := onlyKernel(t, `__global__ void spread(float *out) {
		int i = blockIdx.x * blockDim.x + threadIdx.x; // <b>
		out[2 * i] = i;
	}`)
	report := k.Inspect(gpunb.Threads(256, 64), gpunb.Zeros[float32](512))
	wantPhrases(t, report.Accesses(3, 5), "warp 1 of block 2", "8 sectors", "320")
	wantPhrases(t, report, "warp 0 of block 0")
	if html, _ := report.Display(); strings.Contains(html, "<b>") {
		t.Error("the source is not escaped")
	}
	wantRefusal(t, func() { report.Accesses(3, 8) }, "no warp 8", "0 to 7")
	wantRefusal(t, func() { report.Accesses(2, 0) }, "line 2 touched no", "are 3")
	wantRefusal(t, func() { new(gpunb.Report).Accesses(1, 0) }, "no line")
}

func TestInspectOfNewerInstructionsNeedsAFlag(t *testing.T) {
	nvrtctest.Require(t)
	const source = `__global__ void k(int *out) { assert(__reduce_add_sync(~0u, threadIdx.x) == 496); }`
	warp := gpunb.Threads(32, 32)
	arch, _ := strconv.Atoi(strings.ReplaceAll(gpunb.Default().Properties().ComputeCapability, ".", "")) // 0 on cpu
	if arch >= 80 {
		wantError(t, gpunb.ErrCompile, func() { onlyKernel(t, source).Inspect(warp, nil) }, "7.5", "-arch=sm_80")
	} else if arch != 0 {
		t.Skip("this card lacks the instruction")
	}
	if found := gpunb.MustCompile(source, "-arch=sm_"+strconv.Itoa(max(arch, 80))).Kernel("k").Inspect(warp, nil).Findings; found != nil {
		t.Error(found)
	}
}
