package bench

import (
	"os"
	"os/signal"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/gpunb/gpunb/internal/notebook"
)

const (
	progressInterval = time.Second
	// interruptGrace is how long a step may go on after an interrupt. A notebook kills the cell after 5 seconds,
	// and the cell needs some of those to show the result.
	interruptGrace = 1500 * time.Millisecond
)

var (
	// strays counts the abandoned races that are still in a step.
	strays atomic.Int32
	// cellEnding says that a notebook is about to kill this process, so that another sweep would cost it its results.
	cellEnding atomic.Bool
)

// watch runs the race on another goroutine, so that an interrupt can end it even inside a Run that takes minutes.
func (r *race) watch(grace time.Duration) {
	r.stop.Store(cellEnding.Load())
	defer func() {
		if r.stop.Load() && notebook.Active() {
			cellEnding.Store(true)
		}
	}()
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	progress, ticker := notebook.NewProgress(), time.NewTicker(progressInterval)
	defer progress.End()
	defer ticker.Stop()

	ended, returned := make(chan struct{}), false
	go func() {
		defer close(ended)
		r.run()
		returned = true
	}()
	var giveUp <-chan time.Time
	for shown := ""; ; {
		select {
		case <-ended:
			if !returned {
				runtime.Goexit() // as a step did, such as one that called a test's Fatal
			}
			if len(interrupts) > 0 {
				r.stop.Store(true)
			}
			return
		case <-interrupts:
			if r.stop.Store(true); giveUp == nil {
				giveUp = time.After(grace)
			}
		case <-giveUp:
			r.abandoned.Store(true)
			strays.Add(1)
			go func() { <-ended; strays.Add(-1) }()
			return
		case <-ticker.C:
			r.mu.Lock()
			status, share := r.status, r.share
			r.mu.Unlock()
			if status != shown { // drawing takes time from the contenders
				progress.Update("Benchmarking, "+status+"; interrupt to keep what is done", share)
				shown = status
			}
		}
	}
}
