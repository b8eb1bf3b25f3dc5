package lab_test

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/jit"
	"github.com/gpunb/gpunb/gpunb/lab"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

var exercises = []lab.Exercise{
	lab.GuardedMap, lab.GridStride, lab.Reverse, lab.OuterSum, lab.Stencil, lab.BlockSum, lab.Dot, lab.Histogram,
	lab.BlockScan, lab.Compact, lab.Split, lab.Transpose, lab.Product, lab.TiledProduct,
}

// solution returns an exercise's CUDA C, after replacing the first of each pair of strings with the second.
func solution(t *testing.T, e lab.Exercise, edits ...string) string {
	t.Helper()
	nvrtctest.Require(t)
	data, err := os.ReadFile(filepath.Join("testdata", "solutions", e.Name+".cu"))
	if err != nil {
		t.Fatal(err)
	}
	source := string(data)
	for i := 0; i < len(edits); i += 2 {
		if !strings.Contains(source, edits[i]) {
			t.Fatalf("the solution of %s has no %q", e.Name, edits[i])
		}
		source = strings.Replace(source, edits[i], edits[i+1], 1)
	}
	return source
}

func wantFailure(t *testing.T, v *lab.Verdict, kind error, phrases ...string) {
	t.Helper()
	if !errors.Is(v.Err(), kind) {
		t.Errorf("the verdict is %v, want one of kind %q", v.Err(), kind)
	}
	for _, phrase := range phrases {
		if !strings.Contains(v.String(), phrase) {
			t.Errorf("%q is missing from:\n%v", phrase, v)
		}
	}
}

// A budget that some size or input broke would fail a right answer now and then.
func TestSolutionsPassAtEverySize(t *testing.T) {
	for _, e := range exercises {
		t.Run(e.Name, func(t *testing.T) {
			source, greatest := solution(t, e), 200
			if e.Sizes != nil {
				greatest = min(e.Sizes[len(e.Sizes)-1], greatest)
			}
			if err := e.Check(source).Err(); err != nil {
				t.Error(err)
			}
			e.Sizes = nil
			for n := range greatest {
				e.Sizes = append(e.Sizes, n+1)
			}
			if err := e.CheckSeed(source, 7).Err(); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestMistakes(t *testing.T) {
	for name, test := range map[string]struct {
		of      lab.Exercise
		edits   []string
		kind    error
		phrases []string
	}{
		"one wrong element": {lab.GuardedMap, []string{"+ 1", "+ (i != 200)"}, gpunb.ErrMismatch,
			[]string{"1 of 257 elements wrong", "out[200] should be", "thread 8 of block 3 wrote", "on line 3", "(i != 200)"}},
		"the writer is not the element's own thread": {lab.GuardedMap, []string{"out[i]", "out[n - 1 - i]"}, gpunb.ErrMismatch,
			[]string{"out[0] should be", "thread 1 of block 2 wrote"}},
		"in two dimensions": {lab.OuterSum, []string{"b[col]", "b[col] + (row == 5 && col == 8)"}, gpunb.ErrMismatch,
			[]string{"out[53], in row 5 and column 8,", "thread (0, 1) of block (1, 1) wrote"}},
		"an element left out": {lab.GuardedMap, []string{"i < n", "i < n - 1"}, gpunb.ErrMismatch, []string{"out[9] should be", "no thread wrote it"}},
		"a wrong atomic":      {lab.Dot, []string{"total, part[0]", "total, 1"}, gpunb.ErrMismatch, []string{"atomics left 3 there", "thread 0 of block"}},
		"a changed input": {lab.GuardedMap, []string{"const float", "float", "+ 1;", "+ 1, a[i] = 0;"}, gpunb.ErrMismatch,
			[]string{"a[0] is only to be read"}},
		"a flag of 7":  {lab.Split, []string{"flags[t] != 0", "flags[t] == 1"}, gpunb.ErrMismatch, []string{"wrong in out"}},
		"no guard":     {lab.GuardedMap, []string{"if (i < n)", ""}, gpunb.ErrDevice, []string{"out of bounds", "[10]"}},
		"a tile races": {lab.TiledProduct, []string{"__syncthreads();  // nobody", "//"}, gpunb.ErrDevice, []string{"race"}},
		"a stuck loop": {lab.GridStride, []string{"i += gridDim.x * blockDim.x", "i += 0"}, context.DeadlineExceeded, []string{"hang"}},
		"a loop that never repeats itself": {lab.GuardedMap, []string{"if (i < n)", "if (i < n) for (long long j = 0; j < n; j--)", "+ 1", "+ j"},
			context.DeadlineExceeded, []string{"does not end"}},
		"too many loads":   {lab.BlockScan, []string{"? a[i] : 0", "? a[i] + 0 * *(volatile int*)a : 0"}, gpunb.ErrMismatch, []string{"took 20 loads", "budget is 10"}},
		"too many stores":  {lab.Product, []string{"float sum = 0;", "volatile float& sum = c[row * cols + col] = 0;"}, gpunb.ErrMismatch, []string{"stores"}},
		"too many atomics": {lab.Histogram, []string{"if (t < 10) atomicAdd(&counts[t], bins[t])", "if (i < n) atomicAdd(&counts[digits[i]], 1)"}, gpunb.ErrMismatch, []string{"over budget"}},
		"bank conflicts":   {lab.Transpose, []string{"[33]", "[32]"}, gpunb.ErrMismatch, []string{"bank conflicts", "budget is 0"}},
		"a loop over the array": {lab.Split, []string{"part[t] = set;", "part[t] = set; for (int j = 0; j < t && t < n; j++) *(volatile int*)&flags[j];"},
			gpunb.ErrMismatch, []string{"sectors", "over budget"}},
		"a typo": {lab.GuardedMap, []string{"2 *", "two *"}, gpunb.ErrCompile, []string{"does not compile", `"two" is undefined`}},
		"other parameters": {lab.GuardedMap, []string{"float* out", "double* out"}, gpunb.ErrArgument,
			[]string{"double *out", "float32", "declare the kernel as", "guardedMap(float *out, const float *a, int n)"}},
		"swapped parameters": {lab.GuardedMap, []string{"float* out, const float* a", "const float* a, float* out"}, gpunb.ErrMismatch,
			[]string{"a[0] is only to be read"}},
	} {
		t.Run(name, func(t *testing.T) {
			wantFailure(t, test.of.Check(solution(t, test.of, test.edits...)), test.kind, test.phrases...)
		})
	}
}

func TestRightResultsWithARaceFail(t *testing.T) {
	// A warp's lanes all read before any writes, so without the second barrier one warp still scans rightly.
	racy := solution(t, lab.BlockScan, "__syncthreads();\n    part[t] +=", "part[t] +=")
	out := gpunb.Zeros[int32](4, gpunb.On(gpunb.CPU()))
	gpunb.MustCompile(racy).Kernel("blockScan").Launch(gpunb.Threads(4, 4), out, []int32{1, 2, 3, 4}, 4)
	if err := gpunb.Compare(out, []int32{1, 3, 6, 10}).Err(); err != nil {
		t.Fatal(err)
	}
	wantFailure(t, lab.BlockScan.Check(racy), gpunb.ErrDevice, "race", "part[")
}

func TestFormsOfAnAnswer(t *testing.T) {
	source := solution(t, lab.GuardedMap)
	inGo := func(t jit.Thread, out, a []float32, n int) {
		if i := t.Global(); i < n {
			out[i] = a[i] + a[i] + 1
		}
	}
	for name, answer := range map[string]any{
		"another name":    strings.Replace(source, "guardedMap", "mine", 1),
		"several kernels": "__global__ void other() {}\n" + source,
		"a kernel":        gpunb.MustCompile(source).Kernel("guardedMap"),
		"a Go function":   inGo,
		"a Go kernel":     jit.MustCompile(inGo),
	} {
		if err := lab.GuardedMap.Check(answer).Err(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	for _, answer := range []any{nil, 3, "", (*gpunb.Kernel)(nil), (func())(nil), func(jit.Thread) {}} {
		wantFailure(t, lab.GuardedMap.Check(answer), gpunb.ErrArgument, "✗")
	}
	wantFailure(t, lab.GridStride.Check(func(t jit.Thread, out, a, b []float32, n int) {
		if i := t.Global(); i < n {
			out[i] = a[i] * b[i]
		}
	}), gpunb.ErrMismatch, "out[8] should be", "no thread wrote it")
	wantFailure(t, lab.GuardedMap.Check(func(t jit.Thread, out, a []float32, n int) {
		if i := t.Global(); i < n {
			out[i] = 2*a[i] + 1
			a[i] = 0
		}
	}), gpunb.ErrMismatch, "a[0] is only to be read", "a[i] = 0")
}

func TestCheckRunsOnlyInTheSimulator(t *testing.T) {
	// Only the simulator compiles for 7.5 whatever the card, and on a GPU a launch of this would lose the device.
	source := solution(t, lab.GuardedMap, "+ 1", "+ __CUDA_ARCH__ / 750.0f")
	if err := lab.GuardedMap.Check(source).Err(); err != nil {
		t.Error(err)
	}
	wantFailure(t, lab.GuardedMap.Check(solution(t, lab.GuardedMap, "out[i]", "out[i + (1ll << 36)]")), gpunb.ErrDevice, "out of bounds")
	if got := gpunb.Reduce(gpunb.Iota[int](4), gpunb.Add); got != 6 {
		t.Errorf("the default device now sums 0 to 3 as %d", got)
	}
}

func TestSeeds(t *testing.T) {
	wrong := solution(t, lab.GuardedMap, "+ 1", "+ (n != 1000)")
	text := func(seed uint64) string { return lab.GuardedMap.CheckSeed(wrong, seed).String() }
	if first := text(1); first != text(1) || first == text(2) {
		t.Errorf("a seed should settle the inputs:\n%s\n%s", first, text(2))
	}
}

func TestComparing(t *testing.T) {
	nvrtctest.Require(t)
	wanting := func(want, tolerance float64) lab.Exercise {
		return lab.Exercise{Name: "one", Sizes: []int{1}, Tolerance: tolerance, Spec: func(c *lab.Case) {
			lab.In[int32](c, "none", 0)
			lab.Out[float64](c, "out", 1)[0], c.Launch = want, gpunb.Threads(1, 1)
		}}
	}
	one, nothing := `__global__ void k(int *, double *out) { *out = 1; }`, `__global__ void k(int *, double *out) {}`
	nan := `__global__ void k(int *, double *out) { *out = nan(""); }`
	for i, test := range []struct {
		e      lab.Exercise
		answer string
		passes bool
	}{
		{wanting(1.000001, 0), one, true}, {wanting(1.001, 0), one, false}, {wanting(1.001, 0.01), one, true},
		{wanting(math.Inf(1), 0), one, false}, {wanting(math.NaN(), 0), one, false}, {wanting(math.NaN(), 0), nan, true},
		{wanting(1, 0), nan, false}, {wanting(123, 0), nothing, false}, // 123 is the junk
	} {
		if err := test.e.Check(test.answer).Err(); (err == nil) != test.passes {
			t.Errorf("case %d: the verdict is %v", i, err)
		}
	}
}

func TestFaultyExercisesPanic(t *testing.T) {
	out := func(c *lab.Case) { lab.Out[int32](c, "out", 1) }
	for phrase, e := range map[string]lab.Exercise{
		"needs a Name":        {Spec: out},
		"and a Spec":          {Name: "e"},
		"size of 0":           {Name: "e", Spec: out, Sizes: []int{3, 0}},
		"Tolerance of -1":     {Name: "e", Spec: out, Tolerance: -1},
		"launches no threads": {Name: "e", Spec: out},
		"declares no output":  {Name: "e", Spec: func(*lab.Case) {}},
		"has the shape []":    {Name: "e", Spec: func(c *lab.Case) { lab.In[int32](c, "a") }},
		"a limit of -1":       {Name: "e", Spec: func(c *lab.Case) { c.Limit(lab.Loads, -1) }},
	} {
		if err := gpunb.Try(func() { e.Check("") }); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got %v, want %q", err, phrase)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	e := lab.GuardedMap
	source := solution(t, e, "if (i < n)", `printf("<b>"); if (i < 1)`)
	e.Name, e.Task = "<b>", "<b>"
	for _, shown := range []gpunb.Displayer{e, e.Check(source)} {
		if html, text := shown.Display(); strings.Contains(html, "<b>") || strings.Count(text, "<b>") < 2 {
			t.Errorf("got\n%s\n%s", html, text)
		}
	}
}
