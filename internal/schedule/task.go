package schedule

import (
	"slices"
	"time"

	"github.com/gpunb/gpunb/internal/history"
)

// Mode is what a task does with data.
type Mode uint8

// The modes.
const (
	Read Mode = 1 << iota
	Write
	ReadWrite = Read | Write
)

// Use is a task's access to a range of elements.
type Use struct {
	View *View
	Mode Mode
}

// Codelet is what tasks of the same code share. It belongs to one engine.
type Codelet struct {
	// Times has the run times by side and bytes. A side that has no version of the code has none.
	Times [Both]*history.Model

	trials      map[int]*trial // by the number of bits in a task's size
	quickRuns   int
	unavailable bool // its GPU version cannot run on this machine
}

// Job is the code and the arguments of one task.
type Job interface {
	// Run does all of the work before it returns. It may panic.
	Run(w *Worker, side Side) error
	// Forget drops the arguments of a task that has ended, which the user or its data may keep for long.
	Forget()
}

// Task is one run of a codelet. Its maker sets the exported fields, and must then leave it alone.
type Task struct {
	Name    string
	Codelet *Codelet
	Job     Job
	Uses    []Use
	Allowed Side

	side       Side
	done       bool
	waitingFor int32
	number     uint64 // from 1, in the order of submission
	bytes      int
	expected   time.Duration // with transfers and conversions
	successors []*Task
	next       *Task  // in its queue
	probing    *trial // set while it is out to measure its side
	finished   chan struct{}
	failure    *failure
}

// queue is a list of tasks, first in and first out.
type queue struct {
	first, last *Task
	length      int
	expected    time.Duration
}

func (q *queue) push(t *Task) {
	if q.first == nil {
		q.first = t
	} else {
		q.last.next = t
	}
	q.last = t
	q.length++
	q.expected += t.expected
}

func (q *queue) pushFront(t *Task) {
	if t.next, q.first = q.first, t; t.next == nil {
		q.last = t
	}
	q.length++
	q.expected += t.expected
}

func (q *queue) pop() *Task {
	t := q.first
	if t == nil {
		return nil
	}
	if q.first, t.next = t.next, nil; q.first == nil {
		q.last = nil
	}
	q.length--
	q.expected -= t.expected
	return t
}

func (e *Engine) submit(t *Task) error {
	if e.closed {
		return errClosed()
	}
	for _, use := range t.Uses {
		if err := use.View.Data.usable(); err != nil {
			return err
		}
	}
	e.submitted++
	e.pending++
	t.number = e.submitted
	for _, use := range t.Uses {
		use.View.Data.pending++
		use.View.note(t.Codelet)
		t.bytes += use.View.Len() * use.View.Data.elemSize
		for s := use.View.first; s != nil; s = use.View.after(s) {
			s.order(t, use.Mode)
		}
	}
	if t.waitingFor == 0 {
		e.ready.push(t)
		e.advance()
		e.wake()
	}
	return nil
}

// order puts t after the earlier tasks that it conflicts with on this segment.
func (s *segment) order(t *Task, mode Mode) {
	t.follow(s.writer)
	if mode == Read {
		s.readers = appendPruning(s.readers, t, func(reader *Task) bool { return reader.done })
		return
	}
	for _, reader := range s.readers {
		t.follow(reader)
	}
	clear(s.readers)
	s.writer, s.readers = t, s.readers[:0]
}

// appendPruning appends to a list that must not keep all that it ever held. It drops the spent items when the list is full.
func appendPruning[T any](list []T, item T, spent func(T) bool) []T {
	if len(list) == cap(list) {
		list = slices.DeleteFunc(list, spent)
		list = slices.Grow(list, len(list))
	}
	return append(list, item)
}

func (t *Task) follow(earlier *Task) {
	if earlier == nil || earlier == t || earlier.done {
		return
	}
	if n := len(earlier.successors); n == 0 || earlier.successors[n-1] != t {
		earlier.successors = append(earlier.successors, t)
		t.waitingFor++
	}
}

// advance places the tasks that are ready. One that fails instead makes others ready.
func (e *Engine) advance() {
	for t := e.ready.pop(); t != nil; t = e.ready.pop() {
		if !e.dispatch(t) {
			e.trialOf(t).held.push(t)
		}
	}
}

// dispatch queues t or fails it. It reports false if t must first wait for a measurement.
func (e *Engine) dispatch(t *Task) bool {
	if f := e.obstacle(t); f != nil {
		e.finish(t, f, false)
		return true
	}
	side, placed := e.place(t)
	if placed {
		t.side = side
		e.queues[side].push(t)
	}
	return placed
}

// finish ends t, which failed unless f is nil. Started says that its code ran, and so may have written.
func (e *Engine) finish(t *Task, f *failure, started bool) {
	t.done, t.failure = true, f
	if f != nil {
		e.noteFailure(t)
	}
	wanted := false
	for _, use := range t.Uses {
		if use.Mode&Write != 0 {
			use.View.written(t, started)
		}
		d := use.View.Data
		d.pending--
		wanted = wanted || d.pending == 0 && d.awaited
	}
	for _, later := range t.successors {
		if later.waitingFor--; later.waitingFor == 0 {
			e.ready.push(later)
		}
	}
	t.successors, t.Uses = nil, nil // a task that is kept must not keep its data
	t.Job.Forget()
	if t.finished != nil {
		close(t.finished)
	}
	if e.pending--; e.pending == 0 || wanted {
		e.changed.Broadcast()
	}
}
