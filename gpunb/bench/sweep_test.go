package bench

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"weak"

	"github.com/google/go-cmp/cmp"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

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
	result := Sweep{Sizes: []int{7}, Contenders: []Contender{logging("a"), logging("b")}, Budget: leastBudget}.runOn(new(fakeMachine))
	const a, b = " a:reset a:run a:reset a:run", " b:reset b:run b:reset b:run" // the first of each two is not timed
	const warmUp = a + b
	want := "a:setup7 a:reset a:run a:check b:setup7 b:reset b:run b:check" + warmUp + a + b + b + a + a + b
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
		"negative Work":           contenderOf("bad", Trial{Run: idle, Work: Work{Bytes: -1}}),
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
	useCPUForSim(t)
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

func TestBadSweepsAreRefused(t *testing.T) {
	one, a := []int{1}, contenderOf("a", Trial{Run: idle})
	for phrase, sweep := range map[string]Sweep{
		"Sizes is empty":         {Contenders: []Contender{a}},
		"Contenders is empty":    {Sizes: one},
		"size -1":                {Sizes: []int{-1}, Contenders: []Contender{a}},
		"listed twice":           {Sizes: []int{1, 2, 1}, Contenders: []Contender{a}},
		"Budget is -1s":          {Sizes: one, Contenders: []Contender{a}, Budget: -time.Second},
		`named "a"`:              {Sizes: one, Contenders: []Contender{a, a}},
		"[1] has no Name":        {Sizes: one, Contenders: []Contender{a, {Setup: a.Setup}}},
		"Precision is 5":         {Sizes: one, Contenders: []Contender{a}, Precision: 5},
		"Precision is NaN":       {Sizes: one, Contenders: []Contender{a}, Precision: math.NaN()},
		`RankBy is "gpu"`:        {Sizes: one, Contenders: []Contender{a}, RankBy: "gpu"},
		`contenders are ["a"]`:   {Sizes: one, Contenders: []Contender{a}, Baseline: "b"},
		"Axes[0] has no name":    {Axes: []Axis{{}}, Contenders: []Contender{a}},
		"has no values":          {Axes: []Axis{Over[int]("x")}, Contenders: []Contender{a}},
		`two axes are named "x"`: {Axes: []Axis{Over("x", 1), Over("x", 2)}, Contenders: []Contender{a}},
		`read "1"`:               {Axes: []Axis{Over[any]("x", 1, "1")}, Contenders: []Contender{a}},
		`named "size"`:           {Sizes: one, Axes: []Axis{Over("size", 1)}, Contenders: []Contender{a}},
		"has no Setup":           {Sizes: one, Contenders: []Contender{{Name: "a"}}},
	} {
		wantRefusal(t, func() { sweep.Run() }, phrase)
	}
}

func TestAxesMultiplyAndKeepTheirTypes(t *testing.T) {
	var seen []string
	record := Contender{"a", func(c Case) Trial {
		seen = append(seen, fmt.Sprint(c.N, Value[int](c, "block"), Value[time.Duration](c, "wait").Seconds()))
		return Trial{Skip: "it has seen enough"}
	}}
	sweep := Sweep{Sizes: []int{1, 2000}, Axes: []Axis{Over("block", 32, 64), Over("wait", time.Second)}, Contenders: []Contender{record}}
	result := sweep.runOn(new(fakeMachine))
	if diff := cmp.Diff([]string{"1 32 1", "1 64 1", "2000 32 1", "2000 64 1"}, seen); diff != "" {
		t.Error(diff)
	}
	if got := result.Measurements[3].Case.String(); got != "size 2,000, block 64, wait 1s" {
		t.Errorf("the last case reads %q", got)
	}
	sweep.Sizes = nil
	c := sweep.runOn(new(fakeMachine)).Measurements[1].Case
	if c.String() != "block 64, wait 1s" || Value[fmt.Stringer](c, "wait") != time.Second {
		t.Errorf("without sizes the last case is %+v", c)
	}
	if Value[error](Case{Settings: Over[error]("e", nil).settings}, "e") != nil {
		t.Error("a nil interface did not stay nil")
	}
	for phrase, ask := range map[string]func(){
		`no axis "blocks"`:     func() { Value[int](c, "blocks") },
		"holds int, not int32": func() { Value[int32](c, "block") },
		"put ... after":        func() { Value[int](Case{Settings: Over("block", []int{32, 64}).settings}, "block") },
		"only the text":        func() { Value[int](Case{Settings: []Setting{{Axis: "block", Value: "1"}}}, "block") },
	} {
		wantRefusal(t, ask, phrase)
	}
}

func TestSkippingIsNoFailure(t *testing.T) {
	picky := contenderOf("picky", Trial{Skip: "too large", Run: func() { t.Error("a skipped trial ran") }})
	result := Sweep{Sizes: []int{1}, Contenders: []Contender{picky}}.Run()
	if m := result.Measurements[0]; m.Skipped != "too large" || m.Timed() || m.Runs != 0 || result.Err() != nil {
		t.Errorf("got %+v", m)
	}
}

func TestAResultSaysWhereItIsFrom(t *testing.T) {
	result := Sweep{Label: "first", Sizes: []int{1}, Contenders: []Contender{contenderOf("a", Trial{Run: idle})}, Budget: leastBudget}.Run()
	want := []Device{{Name: "cpu", Processors: runtime.GOMAXPROCS(0)}}
	if v := result.Versions; v.Go != runtime.Version() || v.Gpunb == "" || v.NVRTC != gpunb.Info().NVRTC || result.Date.IsZero() ||
		result.Label != "first" || result.Baseline != "a" || result.Interrupted || !slices.Equal(result.Devices, want) {
		t.Errorf("got %#v", *result)
	}
}

func TestACaseLetsGoOfItsArrays(t *testing.T) {
	var last weak.Pointer[gpunb.Array[int32]]
	holder := Contender{"a", func(c Case) Trial {
		if last.Value() != nil {
			t.Errorf("at size %d the array of the case before is still held", c.N)
		}
		a := gpunb.Zeros[int32](c.N)
		last = weak.Make(a)
		return Trial{Run: func() { a.Len() }}
	}}
	Sweep{Sizes: []int{1, 2, 3}, Contenders: []Contender{holder}, Budget: leastBudget}.Run()
}

func TestInPlaceStartsAfreshAndChecks(t *testing.T) {
	useCPUForSim(t)
	job := InPlace[int32]{Input: func(Case) []int32 { return []int32{3, 1, 2} }, Want: slices.Sort[[]int32]}
	sort := func(xs []int32) {
		if slices.IsSorted(xs) {
			t.Error("a run was given sorted data")
		}
		slices.Sort(xs)
	}
	result := Sweep{Sizes: []int{3}, Budget: leastBudget, Contenders: []Contender{
		job.Slice("right slice", sort),
		job.Array("right array", func(a *gpunb.Array[int32]) { sort(a.Download()); gpunb.Sort(a) }),
		job.Slice("wrong slice", slices.Reverse),
		job.Array("wrong array", func(a *gpunb.Array[int32]) { gpunb.Sort(a, gpunb.Descending) }),
	}}.Run()
	for _, m := range result.Measurements {
		if right := strings.HasPrefix(m.Contender, "right"); m.Checked != right || errors.Is(m.Err, gpunb.ErrMismatch) == right ||
			(m.Rates.Elements > 0) != right {
			t.Errorf("got %+v", m)
		}
	}
	for _, misuse := range []func(){func() { job.Slice("a", nil) }, func() { InPlace[int32]{}.Slice("a", sort) }} {
		wantRefusal(t, misuse)
	}
}

func TestInPlaceComparesFloatsExactlyUnlessToldNotTo(t *testing.T) {
	job := InPlace[float32]{Input: func(Case) []float32 { return []float32{1.000001, 1} }, Want: slices.Sort[[]float32]}
	failure := func(run func([]float32)) error {
		return Sweep{Sizes: []int{2}, Contenders: []Contender{job.Slice("a", run)}, Budget: leastBudget}.Run().Err()
	}
	leave := func([]float32) {}
	if err := failure(leave); !errors.Is(err, gpunb.ErrMismatch) || !strings.Contains(err.Error(), "give InPlace a Tolerance") {
		t.Errorf("unsorted floats gave %v", err)
	}
	sorted := failure(slices.Sort)
	if job.Tolerance = gpunb.Tolerance(1e-5, 0); sorted != nil || failure(leave) != nil {
		t.Errorf("got %v when sorted, and %v within the tolerance", sorted, failure(leave))
	}
}

const stridedCopy = `__global__ void pick(float *out, const float *in, int stride) {
	__shared__ float tile[32 * 32];
	tile[threadIdx.x * stride] = in[threadIdx.x * stride];
	__syncthreads();
	out[threadIdx.x] = tile[threadIdx.x * stride];
}`

// picker launches the kernel twice in each Run, and once in each Reset.
func picker(k *gpunb.Kernel, stride int, runs *int) Contender {
	return Contender{fmt.Sprint("stride ", stride), func(Case) Trial {
		out, in := gpunb.Zeros[float32](32), gpunb.Zeros[float32](32*32)
		launch := func() { k.Launch(gpunb.Threads(32, 32), out, in, stride) }
		return Trial{Reset: launch, Run: func() { launch(); launch(); *runs++ }, Work: Work{Bytes: 512}}
	}}
}

func TestSimulatedKernelsAreCountedAndNotRanked(t *testing.T) {
	nvrtctest.Require(t)
	useDevice(t, gpunb.CPU())
	k, runs := gpunb.MustCompile(stridedCopy).Kernel("pick"), 0
	contenders := []Contender{picker(k, 32, &runs), picker(k, 1, &runs), contenderOf("plain", Trial{Run: idle})}
	result := Sweep{Sizes: []int{1}, Contenders: contenders, Budget: leastBudget}.Run()
	wide, narrow, plain := result.Measurements[0], result.Measurements[1], result.Measurements[2]
	if runs != 2 || wide.Sectors() != 2*(32+4) || wide.Counts.BankConflicts != 2*2*31 || narrow.Sectors() != 2*(4+4) || plain.Counts != nil {
		t.Errorf("%d runs gave\n%v", runs, result)
	}
	if !wide.Simulated() || wide.Rates != (Rates{}) || narrow.SpeedUp(wide) != (SpeedUp{}) || plain.SpeedUp(wide) != (SpeedUp{}) {
		t.Errorf("simulated time was ranked:\n%v", result)
	}
	if text := result.String(); !strings.Contains(text, "stride 1 (simulator") || !strings.Contains(text, "16 sectors (22% as many, 0 bank conflicts)") || strings.Contains(text, "×") {
		t.Errorf("the table is\n%s", text)
	}
}

func TestTheSimulatorsFindingsReachTheTableAndTheTuner(t *testing.T) {
	nvrtctest.Require(t)
	useDevice(t, gpunb.CPU())
	k, out := gpunb.MustCompile(`__global__ void pass(int *out, int safe) {
		__shared__ int last;
		if (threadIdx.x == 0) last = 7;
		if (safe) __syncthreads();
		out[threadIdx.x] = last;
	}`).Kernel("pass"), gpunb.Zeros[int32](64)
	tuner := Tuner[int]{Name: "safe", Values: []int{0, 1}, Setup: func(safe int) Trial {
		return Trial{Run: func() { k.Launch(gpunb.Threads(64, 64), out, safe) }}
	}}
	for range 2 { // a launch prints a warning only once
		tuned := tuner.Run()
		racy, sound := tuned.Result.Measurements[0], tuned.Result.Measurements[1]
		if !warns(racy, "race") || sound.Warnings != nil || tuned.Best != 1 || tuned.Ties != nil || !strings.Contains(tuned.Result.String(), "race") {
			t.Errorf("got %v\n%v", tuned, tuned.Result)
		}
	}
}

func TestARunThatUsesAGPUAndTheSimulatorIsNotRanked(t *testing.T) {
	nvrtctest.Require(t)
	m := newFakeGPU()
	both := Trial{Run: func() { m.launch(time.Millisecond); new(thisMachine).launchEmpty(gpunb.CPU()) }}
	if got := measureOn(m, Sweep{}, both)[0]; got.Timed() || !got.Simulated() {
		t.Errorf("got %+v", got)
	}
}
