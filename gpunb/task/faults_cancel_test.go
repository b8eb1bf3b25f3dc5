package task_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/task"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

func TestCancelLetsRunningTasksFinishAndStopsTheRest(t *testing.T) {
	nvrtctest.Require(t)
	for _, byContext := range []bool{false, true} {
		t.Run(fmt.Sprint("by context: ", byContext), func(t *testing.T) {
			wantNoLeak(t)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			s := task.NewScheduler(task.Config{Context: ctx, CPUWorkers: 1, Streams: 1, Fresh: true})
			if !byContext {
				cancel = s.Cancel
			}
			onCPU, onGPU := countingPoints(10), countingPoints(10)
			hCPU, hGPU := task.Register(s, onCPU), task.Register(s, onGPU)
			s.Run(compounding(), task.ReadWrite(hGPU), 5, task.OnGPU)

			started, gate := rendezvous(3), make(chan struct{})
			hold := func() error { defer func() { <-gate }(); return started() }
			running := []*task.Task{
				s.Submit(task.Codelet{CPU: func(ps []xyz) error { defer compoundInGo(ps, 5); return hold() }}, task.ReadWrite(hCPU)),
				s.Submit(task.Codelet{GPU: func(*gpunb.Stream, *task.Columns[xyz]) error { return hold() }}, task.ReadWrite(hGPU)),
			}
			if err := started(); err != nil {
				t.Fatal(err)
			}
			var stopped []*task.Task
			for _, side := range []task.Side{task.OnCPU, task.OnGPU, task.Anywhere} {
				for _, h := range []*task.Handle[xyz]{hCPU, hGPU, task.Register(s, countingPoints(1))} {
					stopped = append(stopped, s.Submit(compounding(), task.ReadWrite(h), 9, side))
				}
			}
			cancel()
			close(gate)
			if err := gpunb.Try(s.Close); byContext {
				wantFailure(t, "Close", err, "cancelled", context.Canceled)
			} else if err != nil {
				t.Error(err)
			}
			if err := errors.Join(running[0].Err(), running[1].Err()); err != nil {
				t.Error(err)
			}
			for _, each := range stopped {
				wantFailure(t, "a task that had not started", each.Err(), "cancelled", context.Canceled)
			}
			wantNoErrors(t, onCPU, 5)
			wantNoErrors(t, onGPU, 5)
		})
	}
}

// Wherever the cancelling falls, each handle holds the result of just the tasks that say that they ran.
func TestGraphsCancelledAtAnyMoment(t *testing.T) {
	const chains, length = 4, 12
	for moment := range length {
		t.Run(fmt.Sprint("after task ", moment), func(t *testing.T) {
			wantNoLeak(t)
			s := task.NewScheduler(task.Config{Policy: task.Policy(moment % 2), Fresh: true})
			count := task.Codelet{
				Name: "count",
				CPU:  func(ws []twinWords) { ws[0].A += ws[0].B },
				GPU: func(s *gpunb.Stream, ws *task.Columns[twinWords]) {
					a := task.Column[uint32](ws, "A")
					gpunb.VecAdd(a, task.Column[uint32](ws, "B"), gpunb.Into(a), gpunb.On(s))
				},
			}
			var counters [chains]twinWords
			var ran [chains]uint32
			for i := range counters {
				counters[i].B = 1
			}
			var submitters sync.WaitGroup
			for who, piece := range task.Register(s, counters[:]).Pieces(chains) {
				submitters.Go(func() {
					var tasks []*task.Task
					for i := range length {
						tasks = append(tasks, s.Submit(count, task.ReadWrite(piece), task.Side((who+i)%3)))
					}
					for i, each := range tasks {
						if err := each.Err(); err != nil {
							wantFailure(t, "a task", err, "cancelled", context.Canceled)
						} else if ran[who]++; int(ran[who]) != i+1 {
							t.Errorf("task %d of chain %d ran after one that did not", i, who)
						}
						if who == 0 && i == moment {
							s.Cancel()
						}
					}
				})
			}
			submitters.Wait()
			s.Close()
			for who, counter := range counters {
				if counter.A != ran[who] {
					t.Errorf("chain %d counted to %d, but %d of its tasks succeeded", who, counter.A, ran[who])
				}
			}
		})
	}
}

func TestWaitingInsideATaskFailsAndDoesNotHang(t *testing.T) {
	wantNoLeak(t)
	s := task.NewScheduler(task.Config{CPUWorkers: 1, Streams: 1, Fresh: true})
	defer s.Close()
	h, nothing := task.Register(s, countingPoints(1)), task.Codelet{CPU: func([]xyz) {}}
	for name, wait := range map[string]func(){
		"Wait": s.Wait, "Close": s.Close, "Unregister": h.Unregister,
		"Run": func() { s.Run(nothing, task.Write(h)) },
		"Err": func() { _ = s.Submit(nothing, task.Write(h)).Err() },
	} {
		waiter := task.Codelet{CPU: func([]xyz) { wait() }, GPU: func(*gpunb.Stream, *task.Columns[xyz]) { wait() }}
		for _, side := range []task.Side{task.OnCPU, task.OnGPU} {
			wantFailure(t, name, s.Submit(waiter, task.Write(h), side).Err(), "cannot wait", gpunb.ErrArgument)
		}
	}
}
