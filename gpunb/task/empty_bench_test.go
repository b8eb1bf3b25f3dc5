package task_test

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gpunb/gpunb/gpunb/task"
)

// BenchmarkEmptyTask gives the time to submit and finish one task that does nothing, beside StarPU's with as many workers.
// EarliestFinish stands against dmda with a history model, and Eager against the better of eager and lws. The tasks of a chain
// read and write one handle. Without StarPU (Debian's libstarpu-dev) it gives only our times.
func BenchmarkEmptyTask(b *testing.B) {
	peer := buildStarPU(b)
	for _, workers := range slices.Compact([]int{1, max(1, runtime.GOMAXPROCS(0)-1)}) { // one core submits
		for _, shape := range []string{"independent", "chain"} {
			for _, tasks := range []int{10_000, 100_000} {
				b.Run(fmt.Sprintf("workers=%d/%s/tasks=%d", workers, shape, tasks), func(b *testing.B) {
					var earliest, eager []float64
					for b.Loop() {
						earliest = append(earliest, timeEmptyTasks(b, task.EarliestFinish, workers, shape, tasks))
						eager = append(eager, timeEmptyTasks(b, task.Eager, workers, shape, tasks))
					}
					b.ReportMetric(0, "ns/op")
					b.ReportMetric(middleOf(earliest), "earliest-ns")
					b.ReportMetric(middleOf(eager), "eager-ns")
					if peer == nil {
						return
					}
					dmda, simple := peer.best(b, workers, shape, tasks, "dmda"), peer.best(b, workers, shape, tasks, "eager", "lws")
					b.ReportMetric(dmda, "starpu-dmda-ns")
					b.ReportMetric(simple, "starpu-simple-ns")
					b.ReportMetric(middleOf(earliest)/dmda, "earliest/dmda")
					b.ReportMetric(middleOf(eager)/simple, "eager/simple")
				})
			}
		}
	}
}

func middleOf(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// timeEmptyTasks returns the nanoseconds for each task. Its scheduler is new, so the cost of keeping spans counts.
func timeEmptyTasks(b *testing.B, policy task.Policy, workers int, shape string, tasks int) float64 {
	s := task.NewScheduler(task.Config{Policy: policy, CPUWorkers: workers, Fresh: true})
	defer s.Close()
	h := task.Register(s, make([]int, 1))
	bare, link := task.Codelet{Name: "empty", CPU: func() {}}, task.Codelet{Name: "empty", CPU: func([]int) {}}
	chain, start := shape == "chain", time.Now()
	for range tasks {
		if chain {
			s.Submit(link, task.ReadWrite(h))
		} else {
			s.Submit(bare)
		}
	}
	s.Wait()
	took := time.Since(start)
	if ran := s.Stats().CPUTasks; ran != tasks {
		b.Fatalf("%d of %d tasks ran", ran, tasks)
	}
	return float64(took) / float64(tasks)
}

// starPU is testdata/starpu_empty.c, compiled into a folder that StarPU also keeps its measurements in.
type starPU struct{ dir, program string }

func buildStarPU(b *testing.B) *starPU {
	for _, name := range []string{"starpu-1.4", "starpu-1.3"} {
		flags, err := exec.CommandContext(b.Context(), "pkg-config", "--cflags", "--libs", name).Output()
		if err != nil {
			continue
		}
		dir := b.TempDir()
		p := &starPU{dir, filepath.Join(dir, "empty")}
		args := append([]string{"-O2", "-o", p.program, "testdata/starpu_empty.c"}, strings.Fields(string(flags))...)
		if out, err := exec.CommandContext(b.Context(), "cc", args...).CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
		return p
	}
	b.Log("pkg-config does not find StarPU, so there is no comparison")
	return nil
}

// best returns StarPU's median nanoseconds for each task, under the best of these schedulers, with workers bound to cores or not.
func (p *starPU) best(b *testing.B, workers int, shape string, tasks int, schedulers ...string) float64 {
	best, rounds := math.Inf(1), max(3, 100_000/tasks)
	for _, scheduler := range schedulers {
		for _, binding := range []string{"STARPU_WORKERS_NOBIND=0", "STARPU_WORKERS_NOBIND=1"} {
			run := exec.CommandContext(b.Context(), p.program, strconv.Itoa(tasks), shape, strconv.Itoa(rounds))
			run.Env = append(os.Environ(), "STARPU_HOME="+p.dir, "STARPU_SILENT=1", "STARPU_NCUDA=0", "STARPU_NOPENCL=0",
				"STARPU_NCPU="+strconv.Itoa(workers), "STARPU_SCHED="+scheduler, binding)
			var complaints strings.Builder
			run.Stderr = &complaints
			out, err := run.Output()
			var times []float64
			for line := range strings.FieldsSeq(string(out)) {
				if nanos, err := strconv.ParseFloat(line, 64); err == nil {
					times = append(times, nanos/float64(tasks))
				}
			}
			if err != nil || len(times) != rounds {
				b.Fatalf("StarPU with %s: %v\n%s%s", scheduler, err, out, &complaints)
			}
			best = min(best, middleOf(times))
		}
	}
	return best
}
