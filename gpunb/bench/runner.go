package bench

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gpunb/gpunb/gpunb"
)

// runner takes the samples of one contender at one size.
type runner struct {
	trial   Trial
	result  Measurement
	samples []gpunb.Timing
	spent   time.Duration
}

// prepare sets a contender up, warms it up and checks its result.
func prepare(contender Contender, c Case) *runner {
	r := &runner{result: Measurement{Contender: contender.Name, Case: c}}
	r.guard("Setup", func() { r.trial = contender.Setup(c) })
	if r.result.Err == nil && r.trial.Run == nil {
		r.result.Err = errors.New("the Trial from Setup has no Run")
	}
	r.runOnce()
	if r.trial.Check != nil {
		r.guard("Check", func() {
			if err := r.trial.Check(); err != nil {
				r.result.Err = fmt.Errorf("wrong result: %w", err)
			}
		})
		r.result.Checked = r.result.Err == nil
	}
	return r
}

func (r *runner) wantsSample(share time.Duration) bool {
	taken := len(r.samples)
	return r.result.Err == nil && taken < maxSamples && (taken < minSamples || r.spent < share)
}

func (r *runner) sample() {
	start := time.Now()
	r.samples = append(r.samples, r.runOnce())
	r.spent += time.Since(start)
}

func (r *runner) runOnce() (took gpunb.Timing) {
	if r.trial.Reset != nil {
		r.guard("Reset", r.trial.Reset)
	}
	r.guard("Run", func() {
		took = gpunb.Time(r.trial.Run)
		if r.result.On = took.On.Name(); took.Simulated {
			r.result.On = simulator
		}
	})
	return took
}

// guard runs one step of a trial that has not yet failed, and records a panic as its failure.
func (r *runner) guard(step string, do func()) {
	if r.result.Err != nil {
		return
	}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case error:
			r.result.Err = fmt.Errorf("%s panicked: %w", step, cause)
		default:
			r.result.Err = fmt.Errorf("%s panicked: %v", step, cause)
		}
	}()
	do()
}

func (r *runner) finish() Measurement {
	m := r.result
	if m.Err == nil {
		m.Runs = len(r.samples)
		m.Time = median(r.samples, func(t gpunb.Timing) time.Duration { return t.Wall - t.Compile })
		m.Device = median(r.samples, func(t gpunb.Timing) time.Duration { return t.Device })
		m.Transfer = median(r.samples, func(t gpunb.Timing) time.Duration { return t.Transfer })
	}
	return m
}

func median(samples []gpunb.Timing, part func(gpunb.Timing) time.Duration) time.Duration {
	times := make([]time.Duration, len(samples))
	for i, sample := range samples {
		times[i] = part(sample)
	}
	slices.Sort(times)
	return (times[(len(times)-1)/2] + times[len(times)/2]) / 2
}
