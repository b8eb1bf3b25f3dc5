package schedule

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"time"

	"github.com/gpunb/gpunb/internal/fault"
)

// Copies is the memory of some data on the two sides.
type Copies interface {
	// Reserve makes sure of the memory on the GPU. It may panic.
	Reserve(w *Worker)
	// Move makes elements lo to hi-1 on the given side equal to the other side's, before it returns. It may panic.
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
	// parts covers the elements in order, and every view starts and ends where a part does.
	parts []segment
	// empty orders the tasks on views with no elements. It is never stale or spoiled.
	empty   [1]segment
	pending int
	causes  []*cause // of the failures of tasks that named it

	// noRoomUntil keeps tasks that have a choice off a full GPU, until the engine has released so many data.
	noRoomUntil uint64

	awaited, leaving, released bool
}

// segment is a range of elements that all tasks so far have treated alike.
type segment struct {
	lo, hi int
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

// segments is valid until the lock is released.
func (v *View) segments() []segment {
	if v.Lo == v.Hi {
		return v.Data.empty[:]
	}
	return v.Data.between(v.Lo, v.Hi)
}

func (d *Data) between(lo, hi int) []segment {
	first := sort.Search(len(d.parts), func(i int) bool { return d.parts[i].hi > lo })
	rest := d.parts[first:]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].lo >= hi })]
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
	d.parts, d.empty[0].valid = []segment{{hi: n, valid: CPU}}, CPU
	e.data[d] = true
	return &View{Data: d, Hi: n}, nil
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
		views[i], lo = View{Data: v.Data, Lo: lo, Hi: hi}, hi
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := v.Data.usable(); err != nil {
		return nil, err
	}
	parts, cuts := make([]segment, 0, len(v.Data.parts)+n), views
	for _, s := range v.Data.parts {
		for ; len(cuts) > 0 && cuts[0].Hi < s.hi; cuts = cuts[1:] {
			if at := cuts[0].Hi; at > s.lo {
				front := s
				front.hi, front.readers, s.lo = at, slices.Clone(s.readers), at
				parts = append(parts, front)
			}
		}
		parts = append(parts, s)
	}
	v.Data.parts = parts
	return views, nil
}

// written records that t, which writes v, has ended.
func (v *View) written(t *Task, started bool) {
	if v.Len() == 0 {
		return
	}
	segments := v.segments()
	for i := range segments {
		if s := &segments[i]; t.failure == nil {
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
	segments := v.segments()
	for i := range segments {
		if segments[i].valid == Both {
			segments[i].valid = side.other()
		}
	}
}

// count returns how many of v's elements have exactly the given valid copies.
func (v *View) count(valid Side) (n int) {
	segments := v.segments()
	for i := range segments {
		if segments[i].valid == valid {
			n += segments[i].hi - segments[i].lo
		}
	}
	return n
}

// spoiled returns why some of v lacks what a task was to write, or nil.
func (v *View) spoiled() *cause {
	segments := v.segments()
	for i := range segments {
		if why := segments[i].spoiled; why != nil {
			return why
		}
	}
	return nil
}
