package sim

import (
	"slices"

	"github.com/gpunb/gpunb/internal/sim/code"
	"github.com/gpunb/gpunb/internal/sim/shadow"
)

// Final is an array as a launch left it, with who wrote each element.
type Final struct {
	Data []byte

	launch  *Launch
	order   *shadow.Launch
	program *code.Program
	writers []shadow.Record
}

// Writer is a thread that wrote an element.
type Writer struct {
	// Name is such as "thread 3 of block 1".
	Name string
	code.Place
	// Atomic reports that the element was updated atomically, perhaps by other threads too.
	Atomic bool
}

// Writer returns who wrote the byte at offset, if any thread did.
func (f *Final) Writer(offset int) (w Writer, written bool) {
	r := f.writers[offset]
	if r == 0 {
		return w, false
	}
	block, thread := f.order.Thread(r)
	name := f.launch.threadName(thread) + " of " + f.launch.blockName(block)
	return Writer{name, f.program.Places[r.Site().Place()], r.Site().Class() == shadow.Update}, true
}

func (a *attempt) finals() map[int]*Final {
	finals := map[int]*Final{}
	for _, r := range a.memory.regions {
		if len(r.arrays) != 1 || r.use.Load() != tracked {
			continue
		}
		f := &Final{Data: slices.Clone(r.data), launch: a.Launch, order: a.order, program: a.program}
		f.writers = make([]shadow.Record, len(r.data))
		for offset := range f.writers {
			if p := r.pages[(r.lead()+offset)/pageBytes].Load(); p != nil {
				f.writers[offset] = p.Writer((r.lead() + offset) % pageBytes)
			}
		}
		finals[r.arrays[0].Param] = f
	}
	return finals
}
