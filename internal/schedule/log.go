package schedule

import (
	"cmp"
	"slices"
	"time"

	"github.com/gpunb/gpunb/internal/timeline"
)

// MaxEvents bounds the memory of the log, at 3.5 MiB.
const MaxEvents = 1 << 16

// Timing is when a piece of work ran.
type Timing struct {
	Start, End time.Duration
	// compiling is how much of that went to the compiler. Until Stop, it is the compiler's total at the start.
	compiling time.Duration
	side      Side
}

// Start begins a piece of work on a side.
func (w *Worker) Start(side Side) Timing {
	t := Timing{Start: w.engine.now(), side: side}
	if side == GPU {
		t.compiling = w.engine.config.CompileTime()
	}
	return t
}

// Stop ends it.
func (w *Worker) Stop(t *Timing) {
	if t.End = w.engine.now(); t.side == GPU {
		t.compiling = w.engine.config.CompileTime() - t.compiling
	}
}

// Sample returns how long the work itself took, or false if compiling hides that.
func (t Timing) Sample() (took time.Duration, ok bool) {
	took = t.End - t.Start - t.compiling
	return took, took >= t.compiling
}

// Event is one piece of work in the log.
type Event struct {
	Name       string
	Worker     *Worker
	Start, End time.Duration
	Bytes      int
	Kind       timeline.Kind
	Side       Side
	Failed     bool
}

// Lane returns the worker's name.
func (w *Worker) Lane() string { return w.lane }

// Total adds up work of one kind.
type Total struct {
	Count, Bytes int
	Time         time.Duration
}

// Totals has one Total for each timeline.Kind.
type Totals [timeline.Conversion + 1]Total

type log struct {
	// events is in chunks, so that growing copies nothing.
	events         [][]Event
	logged, failed int
}

// Log records a transfer or a conversion.
func (w *Worker) Log(kind timeline.Kind, name string, t Timing, bytes int, failed bool) {
	w.engine.mu.Lock()
	defer w.engine.mu.Unlock()
	w.engine.add(Event{name, w, t.Start, t.End, bytes, kind, t.side, failed})
}

func (e *Engine) logTask(w *Worker, t *Task, failed bool) {
	e.add(Event{t.Name, w, w.timing.Start, w.timing.End, 0, timeline.Compute, t.side, failed})
}

func (l *log) add(event Event) {
	total := &event.Worker.totals[event.Kind]
	total.Count++
	total.Bytes += event.Bytes
	total.Time += event.End - event.Start

	const chunk = 256
	if l.logged < MaxEvents {
		if l.logged%chunk == 0 {
			l.events = append(l.events, make([]Event, 0, chunk))
		}
		last := &l.events[len(l.events)-1]
		*last = append(*last, event)
	}
	l.logged++
}

// Events returns the first MaxEvents pieces of work to finish, in the order that they started.
func (e *Engine) Events() []Event {
	e.mu.Lock()
	events := slices.Concat(e.events...)
	e.mu.Unlock()
	slices.SortStableFunc(events, func(a, b Event) int { return cmp.Compare(a.Start, b.Start) })
	return events
}

// Summary counts all work so far, whether or not the log had room for it.
type Summary struct {
	// Lanes has the workers, and last the goroutines that brought data home.
	Lanes                    []Lane
	Pending, Failed, Dropped int
	Lost                     bool
}

// Lane is one worker's share.
type Lane struct {
	Name   string
	Side   Side
	Totals Totals
}

// Summary returns the counts as they are now.
func (e *Engine) Summary() Summary {
	e.mu.Lock()
	defer e.mu.Unlock()
	s := Summary{Pending: e.pending, Failed: e.failed, Dropped: max(0, e.logged-MaxEvents), Lost: e.loss != nil}
	for _, w := range e.workers {
		s.Lanes = append(s.Lanes, Lane{w.lane, w.side, w.totals})
	}
	return s
}
