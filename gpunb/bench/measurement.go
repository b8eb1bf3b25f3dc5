package bench

import (
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/report"
)

// simulator stands in for a device's name. Its times say nothing of a GPU's, so they are never ranked.
const simulator = "simulator"

// Clock is a way to time a contender.
type Clock string

const (
	// WallClock runs from the call of Run until its device has finished, less any compiling. It is fair to compare a GPU
	// with plain Go by it, since launches, copies and host work all count.
	WallClock Clock = "wall"
	// DeviceClock is how much longer Run keeps a GPU busy than an empty kernel does, with the work queued beforehand.
	// The gaps between Run's own kernels count, and copies to and from the host do not, unless they are on a stream.
	// It is the one to compare kernels by.
	// For a Run that copies, or takes 10 ms or more, it is the Device of gpunb.Timing, as it is on cpu.
	DeviceClock Clock = "device"
)

// Measurement is how one contender fared in one case. Its times are those of one Run, and are 0 if it failed or was skipped.
type Measurement struct {
	Contender string
	Case      Case
	// On names the device that Run used. It is "cpu" for plain Go, "simulator" if a kernel ran there,
	// and empty if no Run finished.
	On string
	// Time is the median of how long Run took by the wall clock until its device had finished, less any compiling.
	// It includes whatever Run copies, allocates and does on the host.
	Time time.Duration
	// Device and Transfer are the medians of the time on the device's own clock, and of that spent on copies to and from it.
	Device, Transfer time.Duration
	// Runs is the number of samples.
	Runs int
	// Checked reports whether the trial had a Check, and passed it.
	Checked bool
	// Err says that the result was wrong, or which step panicked. It wraps the cause.
	Err error

	// Skipped is the trial's Skip.
	Skipped string
	// Date is when the timing of its case began. Measurements with the same Date took turns.
	Date time.Time
	// Compile is all the time that Setup and Run spent compiling and loading kernels. Only a kernel's first use has any.
	Compile time.Duration
	// WallTimes and DeviceTimes are the samples behind Time and Device, with their intervals. The simulator has none.
	WallTimes, DeviceTimes Times
	// Clock says which of the two is ranked.
	Clock Clock
	// Batch is how many calls of Run each sample is the mean of. On a GPU that is for DeviceTimes only: the wall clock
	// sees one call, with its launch and its wait.
	Batch int
	// LaunchCost is what an empty kernel took on the GPU's clock, and has been taken off each of DeviceTimes.
	LaunchCost time.Duration
	// Work is the trial's, and Rates is that divided by the median on Clock.
	Work  Work
	Rates Rates
	// BandwidthShare and FlopsShare are Rates as shares of the device's [Peak]. Data in a cache can take the first above 1.
	BandwidthShare, FlopsShare float64
	// Warnings are reasons to doubt the times, or the simulator's findings, such as a race. Each is for people to read.
	Warnings []string
	// Counts is the work of all kernels of one Run, as the simulator counts it. It is nil if none ran there.
	Counts *gpunb.Counts
}

// Times is repeated timings of one Run, in seconds.
type Times struct {
	// Low to High is the 95% confidence interval of the Median. With under 6 samples it is only their range.
	Median, Low, High float64
	// Samples are in the order in which they were taken.
	Samples []float64
}

// Work is what one Run does.
type Work struct {
	Elements int
	// Bytes is the least that must be read from memory plus the least that must be written.
	Bytes int
	// Flops counts arithmetic operations. A multiply-add is two.
	Flops int
}

// Rates is [Work] in a second.
type Rates struct {
	Elements, Bytes, Flops float64
}

// per returns the rates of doing w in the given time. They are 0 unless that is above 0.
func (w Work) per(seconds float64) Rates {
	if !(seconds > 0) {
		return Rates{}
	}
	return Rates{float64(w.Elements) / seconds, float64(w.Bytes) / seconds, float64(w.Flops) / seconds}
}

// Simulated reports whether Run's kernels ran in the simulator. Then m's times say nothing of a GPU's: compare its Counts.
func (m Measurement) Simulated() bool { return m.On == simulator }

// Timed reports whether m has times that can be ranked: it did not fail, and was neither skipped nor simulated.
func (m Measurement) Timed() bool { return m.Err == nil && m.Skipped == "" && !m.Simulated() }

// By returns m's times on a clock, which are zero unless m is [Measurement.Timed].
// For a measurement with no samples, they are its Time or Device with an interval of no width.
func (m Measurement) By(clock Clock) Times {
	times, median := m.WallTimes, m.Time
	if clock == DeviceClock {
		times, median = m.DeviceTimes, m.Device
	}
	switch {
	case !m.Timed():
		return Times{}
	case times.Median == 0 && len(times.Samples) == 0:
		return Times{Median: median.Seconds(), Low: median.Seconds(), High: median.Seconds()}
	}
	return times
}

// Sectors returns the 32-byte sectors of global memory that the loads, stores and atomics of Counts touched, or 0 without Counts.
func (m Measurement) Sectors() int {
	if m.Counts == nil {
		return 0
	}
	return report.Global(m.Counts).Sectors
}
