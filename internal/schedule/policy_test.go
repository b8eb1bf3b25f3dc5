package schedule

import (
	"context"
	"fmt"
	"testing"
	"time"
)

// machine plays an engine's workers on a made-up clock.
type machine struct {
	*Engine
	clock time.Duration
	ran   [Both]int
	home  []*View
}

// costs are made-up times, by side and number of elements.
type costs func(side Side, n int) time.Duration

func (costs) Run(*Worker, Side) error { return nil }
func (costs) Forget()                 {}

// rates returns the costs of work that takes so many nanoseconds an element, and a launch on the GPU.
func rates(cpu, gpu float64) costs {
	return func(side Side, n int) time.Duration {
		if side == CPU {
			return 200 + time.Duration(cpu*float64(n))
		}
		return 15*time.Microsecond + time.Duration(gpu*float64(n))
	}
}

// bus moves elements of 24 bytes at 8 GB/s.
type bus struct{ Copies }

func (bus) MoveTime(_ Side, n int) time.Duration { return 25*time.Microsecond + time.Duration(3*n) }

func newMachine(config Config) *machine {
	m := new(machine)
	config.Context, config.CPULanes, config.GPULanes = context.Background(), make([]string, 13), make([]string, 3)
	m.Engine = newEngine(config, func() time.Duration { return m.clock })
	return m
}

func (m *machine) data(n int) *View {
	v, _ := m.Register("data", bus{}, n, 24)
	m.home = append(m.home, v)
	return v
}

func (m *machine) add(c *Codelet, work costs, allowed Side, v *View) {
	if err := m.submit(&Task{Codelet: c, Job: work, Uses: []Use{{v, ReadWrite}}, Allowed: allowed}); err != nil {
		panic(err) // a machine with no tasks would meet every limit
	}
}

// play runs all tasks that were added.
func (m *machine) play() {
	for m.pending > 0 {
		var next *Worker
		for _, w := range m.workers[:len(m.workers)-1] {
			if w.task == nil && m.take(w, m.clock) != nil {
				v, start := w.task.Uses[0].View, m.clock
				if v.count(w.side.other()) > 0 {
					start += bus{}.MoveTime(w.side, v.Len())
				}
				w.outcome = outcome{started: true, timing: Timing{Start: start, End: start + w.task.Job.(costs)(w.side, v.Len())}}
				m.ran[w.side]++
			}
			if w.task != nil && (next == nil || w.timing.End < next.timing.End) {
				next = w
			}
		}
		m.clock = next.timing.End
		m.settle(next)
	}
}

// total plays all tasks, brings the data home, and returns the time.
func (m *machine) total() time.Duration {
	m.play()
	for _, v := range m.home {
		if v.count(GPU) > 0 {
			m.clock += bus{}.MoveTime(CPU, v.Len())
		}
	}
	return m.clock
}

// workload adds tasks of one codelet to a machine.
type workload func(m *machine, add func(v *View))

func independent(sizes ...[2]int) workload {
	return func(m *machine, add func(*View)) {
		for _, countAndSize := range sizes {
			for range countAndSize[0] {
				add(m.data(countAndSize[1]))
			}
		}
	}
}

func chain(length, n int, oneByOne bool) workload {
	return func(m *machine, add func(*View)) {
		v := m.data(n)
		for range length {
			if add(v); oneByOne {
				m.play()
			}
		}
	}
}

func timeOf(load workload, config Config, c *Codelet, work costs, allowed Side) (time.Duration, *machine) {
	m := newMachine(config)
	c = &Codelet{Times: c.Times}
	load(m, func(v *View) { m.add(c, work, allowed, v) })
	return m.total(), m
}

func TestCalibratedPolicyAgainstPinning(t *testing.T) {
	heavy, light := rates(1000, 0.1), rates(1, 0.02)
	for _, test := range []struct {
		name string
		load workload
		work costs
		// most is the share of the better pinned time that it may take.
		most float64
	}{
		{"tiny and large", independent([2]int{3000, 10}, [2]int{8, 1e6}), heavy, 0.5},
		{"large and tiny", independent([2]int{8, 1e6}, [2]int{3000, 10}), heavy, 0.5},
		{"a short backlog keeps nothing off the GPU", independent([2]int{50, 10}, [2]int{1, 1e6}), rates(30, 0.1), 1},
		{"BenchmarkPolicies, mixed", independent([2]int{5000, 4}, [2]int{26, 1 << 16}, [2]int{5000, 4}), heavy, 0.5},
		{"BenchmarkPolicies, large", independent([2]int{26, 1 << 16}), heavy, 1.1},
		{"BenchmarkPolicies, light", independent([2]int{52, 1 << 16}), light, 1.1},
		{"the GPU wins", independent([2]int{40, 1e6}), heavy, 1.1},
		{"transfers make the CPU win", independent([2]int{100, 1e6}), light, 1.1},
		{"launches make the CPU win", independent([2]int{2000, 10}), light, 1.1},
		{"both sides help", independent([2]int{200, 1e6}), rates(200, 30), 0.95},
		{"a chain pays for its transfer", chain(2000, 1e6, false), light, 1.1},
		{"a chain that is waited for does too", chain(4000, 1e6, true), light, 1.1},
		{"a short chain does not", chain(3, 1e6, false), light, 1.1},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := newCodelet()
			onCPU, _ := timeOf(test.load, Config{}, c, test.work, CPU)
			onGPU, _ := timeOf(test.load, Config{}, c, test.work, GPU)
			free, m := timeOf(test.load, Config{}, c, test.work, Both)
			if float64(free) > test.most*float64(min(onCPU, onGPU)) {
				t.Errorf("it took %v with %v tasks by side, against %v on the CPU and %v on the GPU", free, m.ran[CPU:], onCPU, onGPU)
			}
		})
	}
}

func TestCalibrationSparesTheSlowSide(t *testing.T) {
	for _, test := range []struct {
		config Config
		work   costs
		slow   Side
		most   int
	}{
		{Config{Simulated: true}, rates(100, 100_000), GPU, 0},
		{Config{}, rates(100, 100_000), GPU, 4},
		{Config{}, rates(1000, 1), CPU, 1},
	} {
		for name, load := range map[string]workload{"independent": independent([2]int{30, 1e6}), "chain": chain(30, 1e6, false)} {
			t.Run(fmt.Sprint(name, test.config.Simulated, test.slow), func(t *testing.T) {
				c, tries := newCodelet(), 0
				for range 4 { // as in as many cells
					_, m := timeOf(load, test.config, c, test.work, Both)
					tries += m.ran[test.slow]
				}
				if tries > test.most {
					t.Errorf("the slow side ran %d tasks, want at most %d", tries, test.most)
				}
			})
		}
	}
}

func TestCalibrationFindsTheFastSide(t *testing.T) {
	for name, test := range map[string]struct {
		load workload
		work costs
		fast Side
	}{
		"the CPU, though the GPU is tried first": {chain(200, 1e4, true), rates(1, 100), CPU},
		"the GPU, though the CPU is tried first": {chain(200, 1000, true), rates(10_000, 1), GPU},
	} {
		if _, m := timeOf(test.load, Config{}, newCodelet(), test.work, Both); m.ran[test.fast] < 170 {
			t.Errorf("%s: it ran only %d of 200 tasks", name, m.ran[test.fast])
		}
	}
}

func TestTinyTasksDoNotKeepLargeOnesOffTheGPU(t *testing.T) {
	c, work := newCodelet(), rates(1000, 0.1)
	timeOf(chain(5, 10, true), Config{}, c, work, GPU)
	timeOf(chain(5, 10, true), Config{}, c, work, CPU)
	if _, m := timeOf(independent([2]int{8, 1e6}), Config{}, c, work, Both); m.ran[CPU] > 0 {
		t.Errorf("%d large tasks ran on the CPU", m.ran[CPU])
	}
}

func TestSimulatorDoesNotTakeCoresForSlowWork(t *testing.T) {
	for _, slowdown := range []float64{2, 50} {
		c, load, work := newCodelet(), independent([2]int{5000, 1000}), rates(1000, 1000*slowdown)
		timeOf(chain(3, 1000, true), Config{Simulated: true}, c, work, GPU)
		timeOf(chain(3, 1000, true), Config{Simulated: true}, c, work, CPU)
		if _, m := timeOf(load, Config{Simulated: true}, c, work, Both); m.ran[GPU] > 0 {
			t.Errorf("%d tasks ran in a simulator that is %v times slower", m.ran[GPU], slowdown)
		}
	}
}

func TestEagerIgnoresTimes(t *testing.T) {
	c, load, work := newCodelet(), independent([2]int{16, 1e6}), rates(1000, 0.1)
	timeOf(load, Config{}, c, work, CPU)
	timeOf(load, Config{}, c, work, GPU)
	_, m := timeOf(load, Config{Eager: true}, c, work, Both)
	wantEqual(t, m.ran[CPU:], 13, 3)
}

func TestCompilingIsNoPartOfASample(t *testing.T) {
	if took, ok := (Timing{End: 10, compiling: 3}).Sample(); took != 7 || !ok {
		t.Errorf("got %v and %v, want 7ns and true", took, ok)
	}
	if _, ok := (Timing{End: 10, compiling: 9}).Sample(); ok {
		t.Error("a sample that is mostly compiling was kept")
	}
}
