package sim_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/sim"
)

// guardedView is an array in a larger buffer, whose other bytes are guards.
type guardedView struct{ start, size int }

const guardedBytes = 16 << 10

// One crosses a page, two overlap and end off a word, and one is empty.
var guardedViews = []guardedView{{3584, 2048}, {8192, 1024}, {8704, 1021}, {12288, 0}}

// guardedOutcome is all that a run of the kernel k leaves behind.
type guardedOutcome struct {
	result *sim.Result
	err    error
	memory []byte
}

func guardedPattern() []byte {
	memory := bytes.Repeat([]byte{0xA5}, guardedBytes)
	for _, view := range guardedViews {
		clear(memory[view.start:][:view.size])
	}
	return memory
}

// runGuarded passes the views as the first pointers, and fails if the simulator does, or writes where it must not.
// The outcome has no result if the PTX was refused.
func runGuarded(t *testing.T, source sim.Source, l sim.Launch) guardedOutcome {
	t.Helper()
	module, err := sim.Load(source)
	if err != nil {
		return guardedOutcome{err: err}
	}
	kernel, err := module.Kernel("k")
	if err != nil {
		return guardedOutcome{err: err}
	}
	memory := guardedPattern()
	for i, size := range kernel.ParamSizes() {
		l.Args = append(l.Args, bytes.Repeat([]byte{3}, size))
		if size == 8 && len(l.Arrays) < len(guardedViews) {
			view := guardedViews[len(l.Arrays)]
			l.Arrays = append(l.Arrays, sim.Array{Param: i, ElemSize: 4, Address: 1<<40 + uint64(view.start), Data: memory[view.start:][:view.size]})
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	result, err := kernel.Run(ctx, &l)
	if errors.Is(err, fault.ErrDevice) || errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("%v\n%s", err, source.PTX)
	}
	want := guardedPattern()
	if err == nil && !result.Fatal() {
		if result.Unfinished {
			t.Fatalf("the launch was cut short with no finding to say why\n%s", source.PTX)
		}
		for _, view := range guardedViews[:len(l.Arrays)] {
			copy(want[view.start:], memory[view.start:][:view.size])
		}
	}
	for i := range want {
		if memory[i] != want[i] {
			t.Fatalf("byte %d changed, which is a guard or should have been put back (error: %v)\n%s", i, err, source.PTX)
		}
	}
	return guardedOutcome{result, err, memory}
}

// runGuardedTwice also fails if the runs differ. Where the step limit finds blocks that run at once is a matter of timing.
func runGuardedTwice(t *testing.T, source sim.Source, l sim.Launch) guardedOutcome {
	t.Helper()
	a, b := runGuarded(t, source, l), runGuarded(t, source, l)
	if errors.Is(a.err, sim.ErrStepLimit) || errors.Is(b.err, sim.ErrStepLimit) {
		return a
	}
	if fmt.Sprint(a.err) != fmt.Sprint(b.err) || !reflect.DeepEqual(a.result, b.result) || !slices.Equal(a.memory, b.memory) {
		t.Fatalf("two runs differ:\n%+v, %v\n%+v, %v\n%s", a.result, a.err, b.result, b.err, source.PTX)
	}
	return a
}

var fuzzLaunch = sim.Launch{Grid: [3]int{3, 1, 1}, Block: [3]int{20, 2, 1}, SharedBytes: 200, Count: true, StepLimit: 20_000}

func fuzzSeeds(t testing.TB) (seeds []string) {
	paths, _ := filepath.Glob("testdata/seeds/*.ptx") // the pattern is well formed
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		seeds = append(seeds, string(text))
	}
	if len(seeds) == 0 {
		t.Fatal("there are no seeds")
	}
	return seeds
}

// A seed that is refused, or stops at a fault, would give the fuzzer little to start from.
func TestFuzzSeedsRunCleanly(t *testing.T) {
	for _, seed := range fuzzSeeds(t) {
		got := runGuarded(t, sim.Source{PTX: seed}, fuzzLaunch)
		if got.err != nil || len(got.result.Findings) > 0 || slices.Equal(got.memory, guardedPattern()) {
			t.Errorf("got %+v, %v, want output and no findings from\n%s", got.result, got.err, seed)
		}
	}
}

func FuzzRun(f *testing.F) {
	for _, seed := range fuzzSeeds(f) {
		f.Add(seed, uint64(0), uint64(0))
	}
	f.Fuzz(func(t *testing.T, text string, swaps, moreSwaps uint64) {
		runGuardedTwice(t, sim.Source{PTX: swapWords(swapWords(text, swaps), moreSwaps)}, fuzzLaunch)
	})
}

// swapWords overwrites one word of the text with another that starts alike, for each 32 bits of choices.
// Unlike most changes to bytes, that tends to leave PTX which still parses.
func swapWords(text string, choices uint64) string {
	for ; choices != 0; choices >>= 32 {
		words := ptxWord.FindAllStringIndex(text, -1)
		if words == nil {
			break
		}
		to := words[int(uint16(choices))%len(words)]
		alike := slices.DeleteFunc(words, func(w []int) bool {
			a, b := text[w[0]], text[to[0]]
			return a != b && (a < '0' || a > '9' || b < '0' || b > '9')
		})
		from := alike[int(uint16(choices>>16))%len(alike)]
		text = text[:to[0]] + text[from[0]:from[1]] + text[to[1]:]
	}
	return text
}

var ptxWord = regexp.MustCompile(`[%$.]?\w+`)
