package schedule

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/gpunb/gpunb/internal/fault"
)

// Copies is the memory of some data on the two sides.
type Copies interface {
	// Reserve makes sure of the memory on the GPU. It may panic.
	Reserve(w *Worker)
	// Move makes elements lo to hi-1 on the given side equal to the other side's. It may panic, but leaves no work queued.
	// Ranges that do not overlap may move at the same time.
	Move(w *Worker, to Side, lo, hi int)
	// MoveTime estimates Move for n elements. It must be quick.
	MoveTime(to Side, n int) time.Duration
	// Release ends all use of the memory.
	Release()
}

// Data is a registered sequence of elements.
type Data struct {
	Name string

	copies   Copies
	elemSize int
	number   uint64
	whole    View
	// empty orders the tasks on views with no elements. It is never stale or spoiled.
	empty   segment
	pending int
	causes  []*cause // has those of the unseen failures of tasks that named it

	// noRoomUntil keeps tasks that have a choice off a full GPU, until the engine has released so many data.
	noRoomUntil uint64

	awaited, leaving, released bool
}

// segment is a range of elements that all tasks so far have treated alike.
// The segments of some data make a list, and every view starts and ends where one does.
type segment struct {
	lo, hi int
	next   *segment
	// writer and readers are the last task submitted that writes, and those after it.
	writer  *Task
	readers []*Task

	valid  Side // never empty
	moving bool // to the side that is stale
	// spoiled is why the elements lack what a task was to write, or nil.
	spoiled *cause
}

// View is a range of some data.
type View struct {
	Data   *Data
	Lo, Hi int

	first *segment
	// streak counts the tasks in a row, up to the latest submitted, that ran streakOf on this view.
	streakOf *Codelet
	streak   int
}

// Len returns the number of elements.
func (v *View) Len() int { return v.Hi - v.Lo }

func (v *View) note(c *Codelet) {
	if v.streakOf != c {
		v.streakOf, v.streak = c, 0
	}
	v.streak++
}

// after returns the segment of v that follows s, or nil.
func (v *View) after(s *segment) *segment {
	if s.hi >= v.Hi {
		return nil
	}
	return s.next
}

func (d *Data) usable() error {
	if d.leaving {
		return fault.New(fault.ErrFreed, "%s was unregistered; call Unregister after its last task, or Register the slice again", d.Name)
	}
	return nil
}

// Register adds n elements whose valid copy is on the CPU, and returns the view of them all.
func (e *Engine) Register(name string, copies Copies, n, elemSize int) (*View, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return nil, errClosed()
	}
	e.registrations++
	d := &Data{Name: name, copies: copies, elemSize: elemSize, number: e.registrations}
	d.empty.valid, d.whole = CPU, View{Data: d, Hi: n, first: &d.empty}
	if n > 0 {
		d.whole.first = &segment{hi: n, valid: CPU}
	}
	e.data[d] = true
	return &d.whole, nil
}

// registered returns the data in the order that it came.
func (e *Engine) registered() []*Data {
	return slices.SortedFunc(maps.Keys(e.data), func(a, b *Data) int { return cmp.Compare(a.number, b.number) })
}

// Cut returns n views that cover v in order. Their lengths differ by one at most, the longer ones first.
func (e *Engine) Cut(v *View, n int) ([]View, error) {
	views := make([]View, n)
	for i, lo := 0, v.Lo; i < n; i++ {
		hi := lo + (v.Len()+n-1-i)/n
		views[i], lo = View{Data: v.Data, Lo: lo, Hi: hi, first: &v.Data.empty}, hi
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := v.Data.usable(); err != nil {
		return nil, err
	}
	s := v.first
	for i := 0; i < n && views[i].Len() > 0; i++ {
		at := views[i].Lo
		for s.hi <= at {
			s = s.next
		}
		if s.lo < at { // the front keeps its address, since views start there
			back := *s
			back.lo, back.readers = at, slices.Clone(s.readers)
			s.hi, s.next = at, &back
			s = &back
		}
		views[i].first = s
	}
	return views, nil
}

// written records that t, which writes v, has ended.
func (v *View) written(t *Task, started bool) {
	if v.Len() == 0 {
		return
	}
	for s := v.first; s != nil; s = v.after(s) {
		if t.failure == nil {
			s.valid, s.spoiled = t.side, nil
		} else {
			s.spoiled = t.failure.cause
		}
	}
	if t.failure != nil && started {
		v.distrust(t.side)
	}
}

// distrust makes v stale on a side, wherever the other side has it.
func (v *View) distrust(side Side) {
	for s := v.first; s != nil; s = v.after(s) {
		if s.valid == Both {
			s.valid = side.other()
		}
	}
}

// count returns how many of v's elements have exactly the given valid copies.
func (v *View) count(valid Side) (n int) {
	for s := v.first; s != nil; s = v.after(s) {
		if s.valid == valid {
			n += s.hi - s.lo
		}
	}
	return n
}

// spoiled returns why some of v lacks what a task was to write, or nil.
func (v *View) spoiled() *cause {
	for s := v.first; s != nil; s = v.after(s) {
		if s.spoiled != nil {
			return s.spoiled
		}
	}
	return nil
}
