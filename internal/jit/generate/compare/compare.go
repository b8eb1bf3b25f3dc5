// Package compare runs generated functions natively and as kernels, and reports where the two differ.
package compare

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/jit"
	"github.com/gpunb/gpunb/internal/jit/generate"
)

// inputsEach fills one warp and part of a second.
const inputsEach = 48

// Batch is a package that generate.Package wrote.
type Batch struct {
	Seeds  []int
	Call   func(seed int, in, out []uint64)
	Kernel func(t jit.Thread, seed int, in, out []uint64)
}

// tally counts what agreed.
type tally struct {
	sync.Mutex
	functions, results, panics, failures int
}

// Main compares all batches on the default device. It prints each difference and a summary, and exits.
func Main(batches []Batch) {
	var t tally
	var running sync.WaitGroup
	turns := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, b := range batches {
		turns <- struct{}{}
		running.Go(func() {
			t.compare(b)
			<-turns
		})
	}
	running.Wait()
	fmt.Printf("%d functions agree on %s, in %d results and %d panics; %d do not\n", t.functions, gpunb.Default(), t.results, t.panics, t.failures)
	os.Exit(min(t.failures, 1))
}

func (t *tally) compare(b Batch) {
	kernel, notCompiled := compile(b)
	for _, seed := range b.Seeds {
		results, panics, err := 0, 0, notCompiled
		if err == nil {
			results, panics, err = compareSeed(b, kernel, seed)
		}
		t.Lock()
		if err == nil {
			t.functions, t.results, t.panics = t.functions+1, t.results+results, t.panics+panics
		} else {
			t.failures++
			fmt.Printf("seed %d, %+v: %v\n%s\n", seed, generate.ModeOf(seed), err, listing(seed))
		}
		t.Unlock()
	}
}

func compile(b Batch) (*gpunb.Kernel, error) {
	var options []jit.Option
	mode := generate.ModeOf(b.Seeds[0])
	if mode.Unchecked {
		options = append(options, jit.Unchecked)
	}
	if mode.Unfused {
		options = append(options, jit.Unfused)
	}
	return jit.Compile(b.Kernel, options...)
}

// compareSeed gives all inputs that return to one launch, where their threads diverge. A panic takes a launch of its own.
func compareSeed(b Batch, kernel *gpunb.Kernel, seed int) (results, panics int, err error) {
	var inputs, want []uint64
	met := map[goPanic]bool{}
	for _, in := range generate.Inputs(seed, inputsEach) {
		out, p := callNatively(b, seed, in)
		switch {
		case p == goPanic{}:
			inputs, want = append(inputs, in...), append(want, out...)
		case !met[p]:
			met[p] = true
			if _, err := launch(kernel, seed, in); !p.matches(err) {
				return 0, 0, fmt.Errorf("on input %#x Go panics at %s with %q, but the kernel's error is: %w", in, p.place, p.message, err)
			}
		}
	}
	got, err := launch(kernel, seed, inputs)
	if err != nil {
		return 0, 0, fmt.Errorf("Go does not panic, but the kernel fails: %w", err)
	}
	results = len(want) / generate.Outputs
	for i := range results {
		var wrong []string
		for k := range generate.Outputs {
			if at := i*generate.Outputs + k; got[at] != want[at] {
				wrong = append(wrong, fmt.Sprintf("p.see(%d) sums to %#x, not %#x", k, got[at], want[at]))
			}
		}
		if wrong != nil {
			return 0, 0, fmt.Errorf("on input %#x %s", inputs[i*generate.InputWords:][:generate.InputWords], strings.Join(wrong, "; "))
		}
	}
	return results, len(met), nil
}

func launch(kernel *gpunb.Kernel, seed int, inputs []uint64) ([]uint64, error) {
	n := len(inputs) / generate.InputWords
	out := make([]uint64, n*generate.Outputs)
	return out, gpunb.Try(func() { kernel.Launch(gpunb.Threads(n, 64), seed, inputs, out) })
}

// goPanic is a run-time error's text, and its file and line.
type goPanic struct{ message, place string }

func callNatively(b Batch, seed int, in []uint64) (out []uint64, p goPanic) {
	defer func() {
		if r := recover(); r != nil {
			p = goPanic{strings.TrimPrefix(r.(runtime.Error).Error(), "runtime error: "), panicPlace()}
		}
	}()
	out = make([]uint64, generate.Outputs)
	b.Call(seed, slices.Clone(in), out)
	return out, p
}

// panicPlace returns the innermost line of generated code on the stack.
func panicPlace() string {
	for skip := 0; ; skip++ {
		_, file, line, ok := runtime.Caller(skip)
		if file = filepath.Base(file); !ok || strings.HasPrefix(file, "seed") {
			return fmt.Sprintf("%s:%d", file, line)
		}
	}
}

func (p goPanic) matches(err error) bool {
	says := func(text string) bool {
		firstLine, _, _ := strings.Cut(err.Error(), "\n")
		return regexp.MustCompile(regexp.QuoteMeta(text) + `($|\D)`).MatchString(firstLine)
	}
	return errors.Is(err, gpunb.ErrDevice) && says(p.message) && says(p.place)
}

// listing returns a seed's file with line numbers.
func listing(seed int) string {
	var text strings.Builder
	for i, line := range strings.SplitAfter(generate.Package("batch", []int{seed})[generate.Name(seed)+".go"], "\n") {
		fmt.Fprintf(&text, "%4d  %s", i+1, line)
	}
	return text.String()
}
