package history

import (
	"math"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func calibrate(m *Model, size int, took time.Duration) {
	for range Enough {
		m.Add(size, took)
	}
}

func expect(t *testing.T, m *Model, size int, want time.Duration, wantCalibrated bool) {
	t.Helper()
	if got, calibrated := m.Expect(size); (got-want).Abs() > want/100 || calibrated != wantCalibrated {
		t.Errorf("Expect(%d) = %v, %t; want %v, %t", size, got, calibrated, want, wantCalibrated)
	}
}

func TestStraysAreIgnoredAndChangesFollowed(t *testing.T) {
	m := new(Model)
	expect(t, m, 100, 0, false)
	for _, step := range []struct {
		took, want time.Duration
		calibrated bool
	}{
		{9000, 9000, false}, {100, 100, false}, {100, 100, true}, // a cold start
		{100, 100, true}, {100, 100, true}, {7000, 100, true}, {8000, 100, true}, // a thread that lost its core
		{100, 100, true}, {100, 100, true}, {100, 100, true},
		{500, 100, true}, {500, 100, true}, {500, 500, true}, // slower code
		{20, 500, true}, {20, 500, true}, {20, 20, true}, // quicker code
	} {
		m.Add(100, step.took)
		expect(t, m, 100, step.want, step.calibrated)
	}
}

func TestUnseenSizes(t *testing.T) {
	line := func(size int) time.Duration { return time.Duration(10_000 + 2*size) }
	m := new(Model)
	calibrate(m, 1024, line(1024))
	expect(t, m, 1100, line(1024)*1100/1024, true)
	expect(t, m, 2048, 2*line(1024), false)

	calibrate(m, 8192, line(8192))
	for size, calibrated := range map[int]bool{0: false, 100: false, 600: true, 1100: true, 4000: true, 16_000: true, 1 << 20: false} {
		expect(t, m, size, line(size), calibrated)
	}

	calibrate(m, 1<<24, line(1<<24))
	expect(t, m, 1<<20, line(1<<20), false)

	m.Add(3000, time.Second)
	expect(t, m, 4000, line(4000), true)
}

func TestFlatTimesAreTrustedAcrossAWideGap(t *testing.T) {
	m := new(Model)
	calibrate(m, 1, 6000)
	calibrate(m, 100_000, 5000)
	expect(t, m, 50_000, 5500, true)
	expect(t, m, 1<<30, 5000, false)
}

func TestEstimatesStayInRange(t *testing.T) {
	sizes := rapid.OneOf(rapid.Int(), rapid.IntRange(-1, 40), rapid.Just(math.MaxInt))
	rapid.Check(t, func(t *rapid.T) {
		m := new(Model)
		for range rapid.IntRange(0, 40).Draw(t, "samples") {
			m.Add(sizes.Draw(t, "size"), time.Duration(rapid.Int64().Draw(t, "took")))
			if d, _ := m.Expect(sizes.Draw(t, "asked")); d < 0 || d > longest+time.Second {
				t.Fatalf("expects %v", d)
			}
		}
	})
}

func TestConcurrentUse(t *testing.T) {
	t.Setenv("GPUNB_CACHE", t.TempDir())
	s := Open()
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			m := s.Model("shared")
			for size := 1; size < 5000; size++ {
				m.Add(size, time.Duration(1000*size))
				if got, _ := m.Expect(size); (got - time.Duration(1000*size)).Abs() > 10 {
					t.Errorf("Expect(%d) = %v", size, got)
				}
			}
			save(t, s)
		})
	}
	group.Wait()
	expect(t, Open().Model("shared"), 3000, 3_000_000, true)
}

func TestNoAllocation(t *testing.T) {
	m, size := new(Model), 1
	if n := testing.AllocsPerRun(50, func() { size *= 2; m.Add(size, 5); m.Expect(size + 1) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkAdd(b *testing.B) {
	m := new(Model)
	for i := 0; b.Loop(); i++ {
		m.Add(1000, time.Duration(i*7919%100))
	}
}

func BenchmarkExpect(b *testing.B) {
	m := new(Model)
	calibrate(m, 1000, 1000)
	calibrate(m, 8000, 3000)
	for name, size := range map[string]int{"seen": 1000, "between": 3000, "beyond": 1 << 20} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				m.Expect(size)
			}
		})
	}
}
