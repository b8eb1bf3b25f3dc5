package bench

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

// leastBudget leaves every contender with the fewest samples.
const leastBudget = time.Nanosecond

func contenderOf(name string, trial Trial) Contender {
	return Contender{name, func(Case) Trial { return trial }}
}

func idle() {}

func TestContendersAreCheckedAndThenTakeTurns(t *testing.T) {
	var log []string
	logging := func(name string) Contender {
		return Contender{name, func(c Case) Trial {
			log = append(log, fmt.Sprint(name, ":setup", c.N))
			return Trial{
				Reset: func() { log = append(log, name+":reset") },
				Run:   func() { log = append(log, name+":run") },
				Check: func() error { log = append(log, name+":check"); return nil },
			}
		}}
	}
	result := Sweep{Sizes: []int{7}, Contenders: []Contender{logging("a"), logging("b")}, Budget: leastBudget}.Run()
	want := "a:setup7 a:reset a:run a:check b:setup7 b:reset b:run b:check" + strings.Repeat(" a:reset a:run b:reset b:run", minSamples)
	if got := strings.Join(log, " "); got != want {
		t.Errorf("got steps\n%s\nwant\n%s", got, want)
	}
	if m := result.Measurements[1]; m.Runs != minSamples || !m.Checked || m.On != "cpu" || result.Err() != nil {
		t.Errorf("got %+v", m)
	}
}

func TestAFailureStopsOnlyItsOwnTrial(t *testing.T) {
	runs := 0
	for reason, bad := range map[string]Contender{
		"Setup panicked: no room": {"bad", func(Case) Trial { panic("no room") }},
		"has no Run":              contenderOf("bad", Trial{}),
		"Reset panicked: gpunb: ": contenderOf("bad", Trial{Reset: func() { gpunb.Zeros[int32](-1) }, Run: idle}),
		"Check panicked: 3":       contenderOf("bad", Trial{Run: idle, Check: func() error { panic(3) }}),
		"wrong result: off":       contenderOf("bad", Trial{Run: idle, Check: func() error { return errors.New("off") }}),
		"Run panicked: late": contenderOf("bad", Trial{Run: func() {
			if runs++; runs == 3 {
				panic("late")
			}
		}}),
	} {
		result := Sweep{Sizes: []int{1}, Contenders: []Contender{bad, contenderOf("good", Trial{Run: idle})}, Budget: leastBudget}.Run()
		failed, good := result.Measurements[0], result.Measurements[1]
		if failed.Err == nil || failed.Time != 0 || !errors.Is(result.Err(), failed.Err) || !strings.Contains(result.String(), reason) {
			t.Errorf("want a failure that says %q, got %+v in\n%v", reason, failed, result)
		}
		if good.Err != nil || good.Runs != minSamples {
			t.Errorf("after %q the other contender has %+v", reason, good)
		}
	}
}

func TestDeviceWorkIsNamedAndItsCopiesCount(t *testing.T) {
	input := make([]float32, 1<<16)
	addOnDevice := func() {
		a := gpunb.Upload(input)
		gpunb.VecAdd(a, a).CopyTo(input)
	}
	result := Sweep{Sizes: []int{1}, Contenders: []Contender{contenderOf("add", Trial{Run: addOnDevice})}, Budget: leastBudget}.Run()
	if m := result.Measurements[0]; m.On != gpunb.Default().Name() || m.Transfer <= 0 || m.Time < m.Transfer {
		t.Errorf("got %+v", m)
	}
}

func TestTimesAreMediansWithoutCompiling(t *testing.T) {
	r := runner{samples: []gpunb.Timing{{Wall: 900, Device: 1}, {Wall: 10, Device: 9}, {Wall: 520, Compile: 500, Device: 5}, {Wall: 30, Device: 7}}}
	if m := r.finish(); m.Time != 25 || m.Device != 6 || m.Runs != 4 {
		t.Errorf("got %+v", m)
	}
}

func TestSamplingStopsAtTheLimit(t *testing.T) {
	result := Sweep{Sizes: []int{0}, Contenders: []Contender{contenderOf("idle", Trial{Run: idle})}, Budget: time.Hour}.Run()
	if runs := result.Measurements[0].Runs; runs != maxSamples {
		t.Errorf("took %d samples", runs)
	}
}

func TestBadSweepsAreRefused(t *testing.T) {
	one, a := []int{1}, contenderOf("a", Trial{Run: idle})
	for phrase, sweep := range map[string]Sweep{
		"Sizes is empty":      {Contenders: []Contender{a}},
		"Contenders is empty": {Sizes: one},
		"size -1":             {Sizes: []int{-1}, Contenders: []Contender{a}},
		"listed twice":        {Sizes: []int{1, 2, 1}, Contenders: []Contender{a}},
		"Budget is -1s":       {Sizes: one, Contenders: []Contender{a}, Budget: -time.Second},
		`named "a"`:           {Sizes: one, Contenders: []Contender{a, a}},
		"[1] has no Name":     {Sizes: one, Contenders: []Contender{a, {Setup: a.Setup}}},
		"has no Setup":        {Sizes: one, Contenders: []Contender{{Name: "a"}}},
	} {
		if err := gpunb.Try(func() { sweep.Run() }); !errors.Is(err, gpunb.ErrArgument) || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got error %v, want a refusal that says %q", err, phrase)
		}
	}
}

func TestTable(t *testing.T) {
	result := &Result{Title: "Sums", Measurements: []Measurement{
		{Contender: "loop", Case: Case{N: 10}, On: "cpu", Time: 100, Device: 100},
		{Contender: "<b>", Case: Case{N: 10}, On: "T4", Time: 400, Device: 50, Transfer: 300, Checked: true},
		{Contender: "loop", Case: Case{N: 2000}, On: "cpu", Time: 20_000},
		{Contender: "<b>", Case: Case{N: 2000}, On: "T4", Err: errors.New("wrong result")},
	}}
	const want = `Sums
 size  loop (cpu, unchecked)                                     <b> (T4)
   10                 100 ns  400 ns (0.25×, device 50 ns, copies 300 ns)
2,000                  20 µs                                       failed
Median wall-clock time of Run, with its copies and host work, without compiling. × is the speed-up over loop.
<b> failed · at size 2,000
  wrong result`
	markup, text := result.Display()
	if diff := cmp.Diff(want, text); diff != "" || strings.Contains(markup, "<b>") {
		t.Errorf("(-want +got):\n%s\n%s", diff, markup)
	}
	if text := new(Result).String(); !strings.Contains(text, "Nothing was measured") {
		t.Errorf("an empty result reads %q", text)
	}
}

func TestSimulatedTimeGetsNoSpeedUp(t *testing.T) {
	nvrtctest.Require(t)
	k, out := gpunb.MustCompile(`__global__ void mark(int *out) { *out = 1; }`).Kernel("mark"), gpunb.Zeros[int32](1, gpunb.On(gpunb.CPU()))
	launch := Trial{Run: func() { k.Launch(gpunb.Threads(1, 1), out) }}
	contenders := []Contender{contenderOf("plain", Trial{Run: idle}), contenderOf("kernel", launch)}
	_, text := Sweep{Sizes: []int{1}, Contenders: contenders, Budget: leastBudget}.Run().Display()
	if !strings.Contains(text, "kernel (simulator") || strings.Contains(text, "×)") {
		t.Errorf("the table is\n%s", text)
	}
}
