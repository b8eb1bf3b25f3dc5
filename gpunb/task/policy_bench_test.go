package task_test

import (
	"runtime"
	"testing"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/task"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

// workload is independent tasks of the multiformat example, each on a piece of its own.
type workload struct {
	name                  string
	tinyTasks, largeTasks int
	repeats               int
}

// contender is a way to place tasks.
type contender struct {
	name   string
	policy task.Policy
	pin    task.Side
}

// BenchmarkPolicies gives the milliseconds from the first Submit until all data is home, for each way to place tasks.
// "earliest/best" is the calibrated scheduler's time over that of the better of all-CPU and all-GPU, and "%-on-GPU" the share
// of tasks that it sent there. On the simulator the work is scaled down, and the times say nothing of a GPU.
//
//	go test ./gpunb/task -run '^$' -bench Policies -benchtime 3s
func BenchmarkPolicies(b *testing.B) {
	nvrtctest.Require(b)
	tiny, large := gpuOrSimulator(10_000, 50), gpuOrSimulator(26, 4)
	contenders := []contender{
		{"cpu", task.EarliestFinish, task.OnCPU}, {"gpu", task.EarliestFinish, task.OnGPU},
		{"eager", task.Eager, task.Anywhere}, {"earliest", task.EarliestFinish, task.Anywhere},
	}
	for _, w := range []workload{
		{"mixed", tiny, large, exampleRepeats},
		{"large", 0, large, exampleRepeats}, // a GPU wins
		{"tiny", tiny, 0, exampleRepeats},   // a launch takes longer than the CPU does
		{"light", 0, 2 * large, 1},          // and so does a transfer
	} {
		b.Run(w.name, func(b *testing.B) {
			compound := compounding()
			b.Setenv("GPUNB_CACHE", b.TempDir())
			for _, c := range contenders { // calibrates, compiles the conversions and fills the memory pool
				w.run(b, compound, c)
			}
			times, shares := map[string][]float64{}, []float64{}
			for b.Loop() {
				for _, c := range contenders {
					took, stats := w.run(b, compound, c)
					if times[c.name] = append(times[c.name], took.Seconds()*1000); c.name == "earliest" {
						shares = append(shares, 100*float64(stats.GPUTasks)/float64(w.tinyTasks+w.largeTasks))
					}
				}
			}
			b.ReportMetric(0, "ns/op")
			for name, each := range times {
				b.ReportMetric(middleOf(each), name+"-ms")
			}
			b.ReportMetric(middleOf(times["earliest"])/min(middleOf(times["cpu"]), middleOf(times["gpu"])), "earliest/best")
			b.ReportMetric(middleOf(shares), "%-on-GPU")
			b.Log("on", gpuOrSimulator(gpunb.Default().String(), "the simulator"))
		})
	}
}

// run spreads the large tasks evenly among the tiny ones, and checks every result.
func (w workload) run(b *testing.B, compound task.Codelet, c contender) (time.Duration, task.Stats) {
	s := task.NewScheduler(task.Config{Policy: c.policy})
	defer s.Close()
	tiny, large := countingPoints(4*w.tinyTasks), countingPoints(gpuOrSimulator(1<<16, 512)*w.largeTasks)
	hTiny, hLarge := task.Register(s, tiny), task.Register(s, large)
	tinyLeft, largeLeft := hTiny.Pieces(max(w.tinyTasks, 1))[:w.tinyTasks], hLarge.Pieces(max(w.largeTasks, 1))[:w.largeTasks]
	runtime.GC()

	start := time.Now()
	for len(tinyLeft)+len(largeLeft) > 0 {
		next := &tinyLeft
		if len(largeLeft) > 0 && len(largeLeft)*w.tinyTasks >= len(tinyLeft)*w.largeTasks {
			next = &largeLeft
		}
		s.Submit(compound, task.ReadWrite((*next)[0]), w.repeats, c.pin)
		*next = (*next)[1:]
	}
	hLarge.Unregister()
	hTiny.Unregister()
	took := time.Since(start)

	wantNoErrors(b, tiny, w.repeats)
	wantNoErrors(b, large, w.repeats)
	return took, s.Stats()
}
