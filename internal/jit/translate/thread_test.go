package translate_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/jit/translate"
)

// launch runs a translation from inKernel, and wants no findings.
func launch[T any](t *testing.T, out *translate.Output, cfg gpunb.Config, n int) []T {
	t.Helper()
	k, results := compiled(t, out).Kernel(out.Kernel), make([]T, n)
	if findings := k.Inspect(cfg, results, n).Findings; len(findings) > 0 {
		t.Errorf("%v\n%s", findings, out.CUDA)
	}
	k.Launch(cfg, results, n)
	return results
}

func TestIndices(t *testing.T) {
	out := inKernel(t, "[5]int", `
		x, y, z := t.Global3D()
		block, size := t.BlockIdx(), t.BlockDim()
		out[(z*t.GridDim().Y*size.Y+y)*t.GlobalSize()+x] = [5]int{t.ThreadIdx().X, t.ThreadIdx().Z, block.Y, block.Z, t.Lane()}`)
	got := launch[[5]int](t, out, gpunb.Config{Grid: gpunb.Dim{X: 2, Y: 3, Z: 2}, Block: gpunb.Dim{X: 5, Y: 2, Z: 4}}, 10*6*8)
	for i := range got {
		x, y, z := i%10, i/10%6, i/60
		if want := [5]int{x % 5, z % 4, y / 2, z / 4, (x%5 + y%2*5 + z%4*10) % 32}; got[i] != want {
			t.Fatalf("thread (%d, %d, %d) gives %v, want %v", x, y, z, got[i], want)
		}
	}
}

func TestWarpAndBlock(t *testing.T) {
	out := inKernel(t, "[8]int", `
		type odd struct { a [3]int16; ok bool; b int8 }
		i := t.Global()
		s := jit.Shared[int](t, 32)
		s[i] = i
		t.SyncWarp()
		t.Fence()
		far := jit.ShuffleXor(t, odd{[3]int16{2: int16(i)}, true, 1}, 5)
		out[i] = [8]int{s[31-i], jit.Shuffle(t, i, i+33), jit.ShuffleUp(t, i, 2), int(jit.ShuffleDown(t, float64(i), 3)), jit.ShuffleDown(t, i, 33),
			int(jit.ShuffleUp(t, uint8(i), len(out)/8)), int(far.a[2]), int(t.Ballot(i%2 == 1))}`)
	for i, got := range launch[[8]int](t, out, gpunb.Threads(32, 32), 32) {
		from := func(lane int) int {
			if lane < 0 || lane > 31 {
				return i
			}
			return lane
		}
		if want := [8]int{31 - i, (i + 1) % 32, from(i - 2), from(i + 3), i, from(i - 4), i ^ 5, 0xaaaaaaaa}; got != want {
			t.Errorf("lane %d gives %v, want %v", i, got, want)
		}
	}
}

func testAtomics[T int32 | uint32 | int | uint64 | float32 | float64](t *testing.T) {
	name := fmt.Sprintf("%T", T(0))
	body := `
		v := T(t.Global() + 1)
		s := jit.Shared[T](t, 1)
		if v == 1 { s[0] = 50 }
		t.Sync()
		jit.AtomicAdd(t, &out[0], v)
		jit.AtomicMax(t, &out[1], v)
		jit.AtomicMin(t, &s[0], v+2)
		t.Sync()
		if v == 1 { out[2] = jit.AtomicSwap(t, &s[0], 9); out[3] = s[0] }`
	want := []T{820, 40, 3, 9}
	if !strings.HasPrefix(name, "float") {
		body += `
		jit.AtomicOr(t, &out[4], v)
		jit.AtomicXor(t, &out[5], v)
		if v == 1 { jit.AtomicCAS(t, &out[6], 0, 14); jit.AtomicCAS(t, &out[6], 0, 1); jit.AtomicAnd(t, &out[6], 7) }`
		want = append(want, 63, 40, 6)
	}
	got := launch[T](t, inKernel(t, name, "type T = "+name+body), gpunb.Threads(40, 40), len(want))
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", name, got, want)
	}
}

func TestAtomics(t *testing.T) {
	testAtomics[int32](t)
	testAtomics[uint32](t)
	testAtomics[int](t)
	testAtomics[uint64](t)
	testAtomics[float32](t)
	testAtomics[float64](t)
}

func TestPrintf(t *testing.T) {
	const format = "%v %5d %+d %v %x %#X %08b %#o % d|%-6v|\n%t %c%c %v %v %.2f %8.3e %v %q 100%% é\n"
	const args = `-a, int8(a), uint(a), uint64(-a), -a, uint16(a), int32(-a), a, uint8(a), a > 0, a < 0, rune(a/4), '世', float32(a)/1000, 0.1, math.Pi, 1e10, complex(1, -2.5), "%"`
	a := 255
	want := fmt.Sprintf(format, -a, int8(a), uint(a), uint64(-a), -a, uint16(a), int32(-a), a, uint8(a), a > 0, a < 0, rune(a/4), '世', float32(a)/1000, 0.1, math.Pi, 1e10, complex(1, -2.5), "%")
	out := inKernel(t, "int", fmt.Sprintf("a := len(out); t.Printf(%q, %s)", format, args))
	report := compiled(t, out).Kernel(out.Kernel).Inspect(gpunb.Threads(1, 1), make([]int, a), a)
	for line := range strings.Lines(want) {
		if text := report.String(); !strings.Contains(text, strings.TrimSpace(line)) {
			t.Errorf("want %s in\n%s", line, text)
		}
	}
}

func TestChecks(t *testing.T) {
	// Thread 1 of block 2 fails in the way that out[0] picks. The message is Go's own.
	cases := [][2]string{
		{"out[n] = 1", "index out of range [7] with length 3"},
		{"_ = small[n]", "index out of range [7] with length 2"},
		{"_ = out[-n:2]", "slice bounds out of range [-7:]"},
		{"_ = out[uint(-n)]", "index out of range [18446744073709551609] with length 3"},
		{"_ = out[1:][-n]", "index out of range [-7] with length 2"},
		{"_ = out[:n]", "slice bounds out of range [:7] with capacity 3"},
		{"_ = small[:n]", "slice bounds out of range [:7] with length 2"},
		{"_ = out[n:]", "slice bounds out of range [7:3]"},
		{"_ = out[n:2]", "slice bounds out of range [7:2]"},
		{"_ = out[:1:n]", "slice bounds out of range [::7] with capacity 3"},
		{"_ = out[:n:2]", "slice bounds out of range [:7:2]"},
		{"_ = out[n:1:2]", "slice bounds out of range [7:1:]"},
		{"_ = [4]int(out)", "cannot convert slice with length 3 to array or pointer to array with length 4"},
		{"_ = 1 / (n - 7)", "integer divide by zero"},
		{"n %= n - 7", "integer divide by zero"},
		{"_ = 1 << -n", "negative shift amount"},
		{"var p *int; *p = 1", "invalid memory address or nil pointer dereference"},
		{`func() { panic("50% wrong") }()`, "50% wrong"},
	}
	body := "var small [2]int; if n := t.Global(); n == 7 { switch out[0] {"
	for i, c := range cases {
		body += fmt.Sprintf("\ncase %d: %s", i, c[0])
	}
	out := inKernel(t, "int", body+"}; out[1] = 1 }")
	m := compiled(t, out)
	for i, c := range cases {
		var fault [10]int64
		m.Set("gpunb_fault", fault)
		results := []int{i, 0, 0}
		m.Kernel(out.Kernel).Launch(gpunb.Threads(12, 3), results, len(results))
		if m.Get("gpunb_fault", &fault); fault[0] == 0 || results[1] != 0 {
			t.Errorf("%s: the thread went on", c[0])
			continue
		}
		failed := out.Checks[fault[0]-1]
		message := failed.Text([3]int64(fault[1:]))
		if diff := cmp.Diff([]any{c[1], 6 + i, []int64{1, 0, 0, 2, 0, 0}}, []any{message, failed.Pos.Line, fault[4:]}); diff != "" {
			t.Errorf("%s:\n%s", c[0], diff)
		}
	}
}
