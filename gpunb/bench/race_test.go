package bench

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/janpfeifer/gonb/gonbui"

	"github.com/gpunb/gpunb/gpunb"
)

func within(got, want, share float64) bool { return math.Abs(got-want) <= share*want }

func TestAKernelIsTimedWithoutItsLaunch(t *testing.T) {
	for _, spin := range []time.Duration{2 * time.Microsecond, 10 * time.Microsecond, time.Millisecond, 20 * time.Millisecond} {
		for _, reset := range []func(){nil, idle} {
			m := newFakeGPU()
			got := measureOn(m, Sweep{}, Trial{Reset: reset, Run: func() { m.launch(spin) }})[0]
			batch := 1
			if spin < 5*time.Microsecond && reset == nil {
				batch = gpuBatch
			}
			// The wall clock sees one whole launch, even where the device's sees a batch.
			if got.Clock != DeviceClock || got.Batch != batch || !within(got.DeviceTimes.Median, spin.Seconds(), 0.001) ||
				!within(got.Time.Seconds(), (spin+9*time.Microsecond).Seconds(), 0.02) {
				t.Errorf("%v took %v by the %s clock and %v by the wall, in batches of %d", spin, got.Device, got.Clock, got.Time, got.Batch)
			}
		}
	}
}

func TestGapsBetweenKernelsCount(t *testing.T) {
	m := newFakeGPU()
	fused := Trial{Run: func() { m.launch(12 * time.Microsecond) }}
	inParts := Trial{Run: func() {
		for range 12 {
			m.launch(time.Microsecond)
		}
	}}
	got := measureOn(m, Sweep{}, fused, inParts)
	if want := 12*time.Microsecond + 11*m.kernelCost; got[1].Device != want || !got[0].SpeedUp(got[1]).Significant {
		t.Errorf("12 launches took %v, want %v", got[1].Device, want)
	}
}

func TestAnEmptyKernelIsDoubted(t *testing.T) {
	m := newFakeGPU()
	got := measureOn(m, Sweep{}, Trial{Run: func() { m.launch(0) }}, Trial{Run: func() { m.launch(100) }})
	if got[0].Device <= 0 || !warns(got[0], "cost of a launch") || got[0].SpeedUp(got[1]).Significant {
		t.Errorf("got %v with %q, and %+v", got[0].Device, got[0].Warnings, got[0].SpeedUp(got[1]))
	}
}

func TestHostWorkThatTheDeviceClockMissesIsToldOf(t *testing.T) {
	m := newFakeGPU()
	kernel := func() { m.launch(10 * time.Microsecond) }
	got := measureOn(m, Sweep{RankBy: DeviceClock}, Trial{Run: kernel},
		Trial{Run: func() { m.work(time.Millisecond); kernel() }}, Trial{Run: func() { m.transfer(50 * time.Microsecond); kernel() }})
	if got[0].Warnings != nil || !warns(got[1], "the host's work") || !warns(got[2], "copying") {
		t.Errorf("got warnings %q, %q and %q", got[0].Warnings, got[1].Warnings, got[2].Warnings)
	}
}

func TestOneClockRanksAWholeSweep(t *testing.T) {
	m := newFakeGPU()
	kernel := contenderOf("kernel", Trial{Run: func() { m.launch(time.Millisecond) }})
	copying := contenderOf("copying", Trial{Run: func() { m.transfer(time.Millisecond); m.launch(time.Millisecond) }})
	plainAt := func(n int) Contender {
		return Contender{"plain", func(c Case) Trial {
			if c.N != n {
				return Trial{Skip: "not now"}
			}
			return Trial{Run: func() { m.work(time.Millisecond) }}
		}}
	}
	for name, c := range map[string]struct {
		rival       Contender
		asked, want Clock
	}{
		"no rival runs":   {plainAt(0), "", DeviceClock},
		"plain Go first":  {plainAt(1), "", WallClock},
		"plain Go last":   {plainAt(2), "", WallClock},
		"copies":          {copying, "", WallClock},
		"asked for wall":  {plainAt(0), WallClock, WallClock},
		"asked for other": {copying, DeviceClock, DeviceClock},
	} {
		result := Sweep{Sizes: []int{1, 2}, Contenders: []Contender{kernel, c.rival}, RankBy: c.asked}.runOn(m)
		if result.Clock() != c.want || slices.ContainsFunc(result.Measurements, func(m Measurement) bool { return m.Clock != c.want }) {
			t.Errorf("%s: want the %s clock in\n%v", name, c.want, result)
		}
	}
}

func TestShortWorkIsBatchedUnlessItIsReset(t *testing.T) {
	m := &fakeMachine{clockCost: 30}
	run := func() { m.work(3) }
	got := measureOn(m, Sweep{}, Trial{Run: run}, Trial{Reset: idle, Run: run})
	if !within(got[0].WallTimes.Median, 3e-9, 0.001) || got[0].Batch < 10_000 || got[0].Warnings != nil {
		t.Errorf("3 ns took %v in batches of %d, with %q", got[0].WallTimes.Median, got[0].Batch, got[0].Warnings)
	}
	if got[1].Batch != 1 || !warns(got[1], "too short") {
		t.Errorf("with a Reset the batch is %d, with %q", got[1].Batch, got[1].Warnings)
	}
}

func TestOnlyRunIsTimed(t *testing.T) {
	m, runs := new(fakeMachine), 0
	got := measureOn(m, Sweep{FlushL2: true}, Trial{
		Reset: func() { m.work(time.Millisecond) },
		Run: func() {
			if runs++; runs == 1 {
				m.compile(time.Second)
			}
			m.work(10 * time.Microsecond)
		},
		Work: Work{Elements: 10, Bytes: 5000, Flops: 10_000},
	})[0]
	if !within(got.WallTimes.Median, 10e-6, 0.001) || got.Compile != time.Second || m.flushes < got.Runs {
		t.Errorf("after %d flushes, got %+v", m.flushes, got)
	}
	if !within(got.Rates.Elements, 1e6, 0.001) || !within(got.BandwidthShare, 0.5, 0.001) || !within(got.FlopsShare, 0.25, 0.001) {
		t.Errorf("got %+v, and shares of %v and %v", got.Rates, got.BandwidthShare, got.FlopsShare)
	}
}

func TestPeaksAreMeasuredOnlyForRates(t *testing.T) {
	m := new(fakeMachine)
	if measureOn(m, Sweep{}, Trial{Run: func() { m.work(time.Millisecond) }, Work: Work{Elements: 1}}); m.peaksAsked > 0 {
		t.Error("the peak was measured")
	}
}

func TestSteadyCasesLeaveTheirBudgetToNoisyOnes(t *testing.T) {
	m, random := new(fakeMachine), rand.New(rand.NewPCG(1, 1))
	noisyAtLast := Contender{"a", func(c Case) Trial {
		return Trial{Run: func() { m.work(time.Millisecond + time.Duration(c.N/3*random.IntN(2e6))) }}
	}}
	got := Sweep{Sizes: []int{1, 2, 3}, Contenders: []Contender{noisyAtLast}, Budget: time.Second}.runOn(m).Measurements
	if got[0].Runs != fewestToSettle || got[0].Warnings != nil || !within(m.host.Seconds(), 1, 0.02) {
		t.Errorf("took %d and %d samples in %v", got[0].Runs, got[2].Runs, m.host)
	}
}

func TestSamplingHasBothLimits(t *testing.T) {
	m, random := new(fakeMachine), rand.New(rand.NewPCG(1, 1))
	noisy := Trial{Run: func() { m.work(time.Millisecond + time.Duration(random.IntN(1e7))) }}
	got := measureOn(m, Sweep{Budget: time.Hour}, noisy, Trial{Run: func() { m.work(time.Hour) }})
	if got[0].Runs != maxSamples || got[1].Runs != minSamples || !warns(got[1], "only 3 samples") {
		t.Errorf("took %d and %d samples, with %q", got[0].Runs, got[1].Runs, got[1].Warnings)
	}
	if loose := measureOn(m, Sweep{Budget: time.Hour, Precision: 0.3}, noisy)[0]; loose.Runs > maxSamples/4 || loose.WallTimes.spread() > 0.3 {
		t.Errorf("for ±30%% it took %d samples, and reached %v", loose.Runs, loose.WallTimes.spread())
	}
}

// The machine's speed wanders, each sample has noise of its own, and now and then there is a long pause.
func TestVerdictsOnAWanderingMachine(t *testing.T) {
	const races = 40
	for slower, wanted := range map[float64][2]int{1: {0, 1}, 1.5: {races * 3 / 4, races}} {
		different := 0
		for seed := range uint64(races) {
			m, random, mood := new(fakeMachine), rand.New(rand.NewPCG(seed, 2)), 0.0
			taking := func(ms float64) Trial {
				return Trial{Run: func() {
					mood = 0.98*mood + 0.02*random.NormFloat64()
					if m.work(time.Duration(ms * 1e6 * math.Exp(mood+0.03*random.NormFloat64()))); random.IntN(50) == 0 {
						m.work(5 * time.Millisecond)
					}
				}}
			}
			got := measureOn(m, Sweep{Budget: 20 * time.Millisecond << (seed % 6)}, taking(1), taking(slower))
			if got[0].SpeedUp(got[1]).Significant {
				different++
			}
		}
		if different < wanted[0] || different > wanted[1] {
			t.Errorf("a rival %v times as slow was called different in %d of %d races", slower, different, races)
		}
	}
}

func TestAnInterruptKeepsWhatWasMeasured(t *testing.T) {
	for name, c := range map[string]struct {
		grace time.Duration
		run   func(r *race, released <-chan struct{})
	}{
		"in a short Run": {time.Hour, func(r *race, _ <-chan struct{}) {
			for _ = syscall.Kill(os.Getpid(), syscall.SIGINT); !r.stop.Load(); {
				time.Sleep(time.Millisecond)
			}
		}},
		"in an endless Run": {time.Millisecond, func(_ *race, released <-chan struct{}) {
			_ = syscall.Kill(os.Getpid(), syscall.SIGINT)
			<-released
		}},
		"in the simulator": {time.Hour, func(*race, <-chan struct{}) { panic(&gpunb.Error{Err: context.Canceled}) }},
	} {
		m, released := new(fakeMachine), make(chan struct{})
		r := &race{machine: m}
		r.sweep = Sweep{Sizes: []int{1, 2, 3}, Contenders: []Contender{{"a", func(at Case) Trial {
			if at.N == 1 {
				return Trial{Run: func() { m.work(time.Millisecond) }}
			}
			return Trial{Run: func() { c.run(r, released) }}
		}}}}
		r.watch(c.grace)
		if got := r.result(); !got.Interrupted || len(got.Measurements) != 1 || got.Measurements[0].Runs < minSamples || !errors.Is(got.Err(), context.Canceled) ||
			got.Measurements[0].Err != nil {
			t.Errorf("%s: got\n%v", name, got)
		}
		close(released)
		awaitStrays()
	}
}

func awaitStrays() {
	for strays.Load() > 0 {
		time.Sleep(time.Millisecond)
	}
}

func TestAnAbandonedStepIsTheLastAndIsToldOf(t *testing.T) {
	released := make(chan struct{})
	r := &race{machine: new(fakeMachine), sweep: Sweep{Sizes: []int{1}, Contenders: []Contender{{"a", func(Case) Trial {
		_ = syscall.Kill(os.Getpid(), syscall.SIGINT)
		<-released
		return Trial{Run: func() { t.Error("a step began after the sweep had returned") }}
	}}}}}
	r.watch(time.Millisecond)
	if next := measureOn(new(fakeMachine), Sweep{Budget: leastBudget}, Trial{Run: idle})[0]; !warns(next, "still running") {
		t.Errorf("the next sweep has the warnings %q", next.Warnings)
	}
	close(released)
	awaitStrays()
}

func TestAnInterruptEndsACellsLaterSweeps(t *testing.T) {
	gonbui.IsNotebook = true
	defer func() { gonbui.IsNotebook = false; cellEnding.Store(false) }()
	runs := 0
	interrupted := contenderOf("a", Trial{Run: func() { runs++; panic(&gpunb.Error{Err: context.Canceled}) }})
	for range 2 {
		r := &race{machine: new(fakeMachine), sweep: Sweep{Sizes: []int{1}, Contenders: []Contender{interrupted}}}
		if r.watch(time.Hour); !r.result().Interrupted || runs != 1 {
			t.Errorf("after %d runs, got\n%v", runs, r.result())
		}
	}
}

func TestPlainGoGoesOnAfterTheGPUIsLost(t *testing.T) {
	m, launches := newFakeGPU(), 0
	kernel := Trial{Run: func() {
		if launches++; launches > 3 {
			panic(&gpunb.Error{Err: gpunb.ErrDevice})
		}
		m.launch(1000)
	}}
	for _, got := range measureOn(m, Sweep{Sizes: []int{1, 2}}, kernel, kernel, Trial{Run: func() { m.work(time.Millisecond) }}) {
		if plain := got.Contender == "c"; got.Timed() != plain || (got.Time > 0) != plain || errors.Is(got.Err, gpunb.ErrDevice) == plain {
			t.Errorf("got %+v", got)
		}
	}
}

func TestASlowFirstRunChangesNothing(t *testing.T) {
	for _, first := range []time.Duration{8 * time.Millisecond, time.Second} {
		m := newFakeGPU()
		slowAtFirst := func(run func()) Trial {
			prepare := sync.OnceFunc(func() { m.transfer(first) })
			return Trial{Run: func() { prepare(); run() }}
		}
		sweep := Sweep{Budget: 50 * time.Millisecond}
		if got := measureOn(m, sweep, slowAtFirst(func() { m.launch(2000) }))[0]; got.Clock != DeviceClock || got.Device != 2000 {
			t.Errorf("after %v, 2 µs took %v, ranked by the %s clock", first, got.Device, got.Clock)
		}
		if got := measureOn(m, sweep, slowAtFirst(func() { m.work(3) }))[0]; got.Time != 3 {
			t.Errorf("after %v, 3 ns took %v", first, got.Time)
		}
	}
}

func TestALongRunIsNotRepeatedToWarmUp(t *testing.T) {
	m, runs := new(fakeMachine), 0
	if got := measureOn(m, Sweep{}, Trial{Run: func() { runs++; m.work(time.Minute) }})[0]; runs != 1+minSamples || got.Runs != minSamples {
		t.Errorf("%d samples took %d runs", got.Runs, runs)
	}
}

func TestARunThatWaitsTakesAsLongBesideAnyRival(t *testing.T) {
	m := newFakeGPU()
	reduce := Trial{Run: func() { m.launch(8 * time.Microsecond); m.fetch() }}
	alone, beside := measureOn(m, Sweep{}, reduce)[0], measureOn(m, Sweep{}, reduce, Trial{Run: func() { m.launch(1000) }})[0]
	if alone.Device != beside.Device || !within(alone.Device.Seconds(), 11e-6, 0.01) {
		t.Errorf("it took %v alone, and %v beside a short kernel", alone.Device, beside.Device)
	}
}

func TestDriftBetweenSweepsIsNotSignificant(t *testing.T) {
	m := new(fakeMachine)
	sweep := func(label string, takes time.Duration) *Result {
		taking := func(name string, takes time.Duration) Contender {
			return contenderOf(name, Trial{Run: func() { m.work(takes) }})
		}
		return Sweep{Label: label, Sizes: []int{1}, Contenders: []Contender{taking("a", takes), taking("b", takes*11/10)}}.runOn(m)
	}
	merged := reloaded(t, Merge(sweep("cool", 10*time.Millisecond), sweep("hot", 12*time.Millisecond)))
	got := convertAll(merged.Measurements, func(m Measurement) bool { return m.SpeedUp(merged.Measurements[0]).Significant })
	if want := []bool{false, true, false, true}; !slices.Equal(got, want) || !strings.Contains(merged.String(), "From cool on cpu") {
		t.Errorf("got %v, want %v in\n%v", got, want, merged)
	}
}
