package simulate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"time"

	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/notebook"
	"github.com/gpunb/gpunb/internal/sim"
	"github.com/gpunb/gpunb/internal/sim/code"
	"github.com/gpunb/gpunb/internal/units"
)

// session is the runs of one call, which show their progress and end on an interrupt.
type session struct {
	ctx      context.Context
	signals  chan os.Signal
	watched  chan struct{}
	started  time.Time
	progress *notebook.Progress

	teller      Teller
	checkFailed bool
}

func newSession(teller Teller) *session {
	ctx, cancel := context.WithCancel(context.Background())
	s := &session{ctx: ctx, signals: make(chan os.Signal, 1), watched: make(chan struct{}), started: time.Now(), progress: notebook.NewProgress()}
	s.teller = teller
	signal.Notify(s.signals, os.Interrupt)
	go func() {
		defer close(s.watched)
		if _, interrupted := <-s.signals; interrupted {
			cancel()
		}
	}()
	return s
}

// end returns the call's error. An interrupt that came as the last run ended must not be lost.
func (s *session) end(err error) error {
	signal.Stop(s.signals)
	close(s.signals)
	<-s.watched
	s.progress.End()
	if err == nil && s.ctx.Err() != nil {
		return fault.New(s.ctx.Err(), "interrupted, just as the kernel finished")
	}
	return err
}

func (s *session) run(doing string, k *sim.Kernel, l sim.Launch) (*sim.Result, error) {
	const patience = 2 * time.Second
	l.Progress = func(done, blocks int, at code.Place) {
		took, share := time.Since(s.started), float64(done)/float64(blocks)
		if done == 0 {
			share = -1
		}
		if took >= patience {
			s.progress.Update(fmt.Sprintf("%s the kernel, now at %s:%d: %s of %s done after %v; interrupt to stop",
				doing, at.File, at.Line, units.Count(done), units.Plural(blocks, "block"), took.Round(time.Second)), share)
		}
	}
	result, err := k.Run(s.ctx, &l)
	if s.teller != nil && s.teller.Retell(result) {
		s.checkFailed = true
	}
	return result, err
}

// maxSteps limits a launch's instructions, counting one for each warp. That many take some minutes.
const maxSteps = 1 << 32

// refuseIfLong tries a few blocks of a large grid, and refuses it if even the quickest would make the whole too long.
func (s *session) refuseIfLong(k *sim.Kernel, l *sim.Launch) error {
	const manyBlocks, longSample = 64, maxSteps / 256
	if err := l.CheckSize(); err != nil {
		return err
	}
	blocks, _ := l.Size()
	if blocks < manyBlocks {
		return nil
	}
	steps := 0
	// Odd shares keep the samples off one column of a square grid.
	for i, share := range []float64{0.53, 0.19, 0.83} {
		sample := *l
		sample.Rehearsal, sample.Sample, sample.StepLimit = true, 1+int(share*float64(blocks)), maxSteps/blocks
		if i == 0 { // the first gives the size to suggest, and the others only confirm it
			sample.StepLimit = max(sample.StepLimit, longSample)
		}
		result, err := s.run("sizing up", k, sample)
		switch {
		case errors.Is(err, sim.ErrStepLimit):
		case errors.Is(err, context.Canceled):
			return err
		case err != nil || result.Fatal() || result.Steps <= maxSteps/blocks:
			return nil
		default:
			steps = result.Steps
		}
	}
	if steps == 0 {
		return sim.TooLarge(l, fmt.Sprintf("each of its %s runs over %s instructions, perhaps in a loop that never ends",
			units.Plural(blocks, "block"), units.Count(maxSteps/blocks)), 0)
	}
	const aWhile = maxSteps / 16
	return sim.TooLarge(l, fmt.Sprintf("its %s of about %s instructions each come to more than 2^32",
		units.Plural(blocks, "block"), units.Count(steps)), aWhile/steps)
}
