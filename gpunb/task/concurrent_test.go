package task_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/task"
)

// However Submit races with the end of its handle or its scheduler, a task is refused, fails or has its result come home.
func TestConcurrentEndsLoseNoResult(t *testing.T) {
	wantNoLeak(t)
	count := task.Codelet{
		CPU: func(words []twinWords) {
			for i := range words {
				words[i].A++
			}
		},
		GPU: func(s *gpunb.Stream, words *task.Columns[twinWords]) {
			a := task.Column[uint32](words, "A")
			values := a.Download(gpunb.On(s))
			for i := range values {
				values[i]++
			}
			a.CopyFrom(values, gpunb.On(s))
		},
	}
	for round := range *graphSeeds * 5 {
		ctx, cancel := context.WithCancel(t.Context())
		s := task.NewScheduler(task.Config{Policy: task.Policy(round % 2), CPUWorkers: 2, Context: ctx, Fresh: true})
		words := make([]twinWords, 50)
		h := task.Register(s, words, task.ConvertOn(task.OnCPU, task.OnCPU))
		ends := []func(){h.Unregister, s.Close, s.Cancel, cancel, s.Wait}
		var counted atomic.Int64
		var all sync.WaitGroup
		for submitter := range uint64(4) {
			all.Go(func() {
				random := rand.New(rand.NewPCG(round, submitter))
				for range 40 {
					err := gpunb.Try(func() {
						if random.IntN(40) == 0 {
							ends[random.IntN(len(ends))]()
						}
						piece := h.Pieces(3)[random.IntN(3)].Pieces(7)[random.IntN(7)]
						if s.Submit(count, task.ReadWrite(piece), drawSide(random)).Err() == nil {
							counted.Add(int64(piece.Len()))
						}
					})
					if err != nil && !errors.Is(err, gpunb.ErrFreed) && !errors.Is(err, gpunb.ErrArgument) && !errors.Is(err, context.Canceled) {
						t.Error(err)
					}
				}
			})
		}
		all.Wait()
		s.Close()
		cancel()
		for _, w := range words {
			counted.Add(-int64(w.A))
		}
		if counted.Load() != 0 {
			t.Errorf("round %d lost %d increments", round, counted.Load())
		}
	}
}
