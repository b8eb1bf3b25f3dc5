package task_test

import (
	"errors"
	"flag"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/task"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

// CI runs the tests with Graphs, Fault, Cancel or Concurrent in their names under the race detector too.

var graphSeeds = flag.Uint64("graphs", 8, "how many random graphs of each sort to run")

// forEachGraph runs graphs under both policies, and holds each to running its tasks in order.
func forEachGraph(t *testing.T, plan graphPlan, alsoCheck func(*testing.T, *graph)) {
	nvrtctest.Require(t)
	for seed := range *graphSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			wantNoLeak(t)
			g := runGraph(seed, plan)
			g.wantInOrder(t)
			alsoCheck(t, g)
		})
	}
}

func TestGraphsEqualRunningInOrder(t *testing.T) {
	for name, plan := range map[string]graphPlan{
		"one by one":      {submitters: 1, tasksEach: 60, waited: 100},
		"all at once":     {submitters: 1, tasksEach: 150},
		"some waited for": {submitters: 1, tasksEach: 100, waited: 15},
		"four submitters": {submitters: 4, tasksEach: 40, waited: 10},
	} {
		t.Run(name, func(t *testing.T) {
			forEachGraph(t, plan, func(t *testing.T, g *graph) { g.wantNoNeedlessMove(t, plan.waited == 100) })
		})
	}
}

// stuckAfter is how long a test waits for what should be immediate. It only turns a hang into a message.
const stuckAfter = time.Minute

// rendezvous returns a function that returns once n calls of it are under way.
func rendezvous(n int) (meet func() error) {
	var arrived atomic.Int64
	everyone := make(chan struct{})
	return func() error {
		if arrived.Add(1) == int64(n) {
			close(everyone)
		}
		select {
		case <-everyone:
			return nil
		case <-time.After(stuckAfter):
			return errors.New("the tasks did not run at the same time")
		}
	}
}

func meeting(meet func() error) task.Codelet {
	return task.Codelet{
		Name: "meet",
		CPU:  func([]twinWords) error { return meet() },
		GPU:  func(*gpunb.Stream, *task.Columns[twinWords]) error { return meet() },
	}
}

func TestGraphsOverlapIndependentTasks(t *testing.T) {
	const workers, streams = 3, 2
	type handle = *task.Handle[twinWords]
	for name, access := range map[string]func(s *task.Scheduler, shared handle, i int) task.Access{
		"readers of one handle": func(_ *task.Scheduler, shared handle, _ int) task.Access { return task.Read(shared) },
		"writers of its pieces": func(_ *task.Scheduler, shared handle, i int) task.Access {
			return task.ReadWrite(shared.Pieces(workers + streams)[i])
		},
		"writers of their own handles": func(s *task.Scheduler, _ handle, _ int) task.Access {
			return task.Write(task.Register(s, make([]twinWords, 10)))
		},
	} {
		for _, policy := range []task.Policy{task.EarliestFinish, task.Eager} {
			t.Run(fmt.Sprint(name, ", ", policy), func(t *testing.T) {
				s := task.NewScheduler(task.Config{Policy: policy, CPUWorkers: workers, Streams: streams, Fresh: true})
				shared, all := task.Register(s, make([]twinWords, 100)), meeting(rendezvous(workers+streams))

				// One task's end must wake every worker.
				gate := make(chan struct{})
				s.Submit(task.Codelet{CPU: func([]twinWords) { <-gate }}, task.ReadWrite(shared))
				for i := range workers + streams {
					side := task.OnCPU
					if policy == task.Eager {
						side = task.Anywhere
					} else if i < streams {
						side = task.OnGPU
					}
					s.Submit(all, access(s, shared, i), side)
				}
				close(gate)
				if err := gpunb.Try(s.Close); err != nil {
					t.Fatal(err)
				}
			})
		}
	}
}

func TestGraphsLetReadyTasksPassWaitingOnes(t *testing.T) {
	s := task.NewScheduler(task.Config{CPUWorkers: 2, Streams: 1, Fresh: true})
	busy, free, both := task.Register(s, make([]twinWords, 4)), task.Register(s, make([]twinWords, 4)), meeting(rendezvous(2))
	idle := meeting(func() error { return nil })
	s.Submit(both, task.ReadWrite(busy), task.OnCPU)
	for _, side := range []task.Side{task.OnCPU, task.OnGPU, task.OnCPU, task.OnGPU} {
		s.Submit(idle, task.Read(busy), side)
	}
	s.Run(idle, task.ReadWrite(free), task.OnGPU)
	s.Run(idle, task.ReadWrite(free), task.OnCPU)
	free.Unregister() // must not wait for the other handle
	s.Submit(both, task.ReadWrite(task.Register(s, make([]twinWords, 4))), task.OnCPU)
	if err := gpunb.Try(s.Close); err != nil {
		t.Fatal(err)
	}
}

func TestGraphsShareATransferThatIsUnderWay(t *testing.T) {
	const readers = 4
	s := task.NewScheduler(task.Config{Streams: readers + 1, Fresh: true})
	gate := make(chan struct{})
	slowly := task.Codelet{CPU: func(_ []twinWords, a, b []uint32) { <-gate; clear(a); clear(b) }}
	h := task.Register(s, make([]twinWords, 100), task.Converters(slowly, task.Codelet{}))
	for range readers {
		s.Submit(meeting(func() error { return nil }), task.Read(h), task.OnGPU)
	}
	s.Run(task.Codelet{GPU: func(*gpunb.Stream) {}}) // by now each reader has its stream
	close(gate)
	s.Close()
	if got := s.Stats(); got.Transfers != 1 || got.Conversions != 1 {
		t.Errorf("want one transfer and one conversion, got %+v", got)
	}
}
