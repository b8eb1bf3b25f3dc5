package task

import (
	"reflect"
	"slices"
	"sort"
	"sync"
)

// claims has the slices that are registered with a scheduler, except the empty ones. They must not overlap, since tasks on
// the two would not wait for each other.
type claims struct {
	mu sync.Mutex
	// runs has them in the order of their addresses. Runs are short and never empty, so that a change moves little.
	runs [][]*copies
}

// addresses is a range of the host's memory.
type addresses struct{ start, end uintptr }

func addressesOf(slice reflect.Value) addresses {
	return addresses{slice.Pointer(), slice.Pointer() + uintptr(slice.Len())*slice.Type().Elem().Size()}
}

// find returns the first slice that overlaps a, or nil, and the place that it has or that a would take.
func (cl *claims) find(a addresses) (owner *copies, run, i int) {
	if len(cl.runs) == 0 {
		return nil, 0, 0
	}
	run = sort.Search(len(cl.runs)-1, func(r int) bool { return cl.runs[r][len(cl.runs[r])-1].addresses.end > a.start })
	held := cl.runs[run]
	i = sort.Search(len(held), func(i int) bool { return held[i].addresses.end > a.start })
	if i < len(held) && held[i].addresses.start < a.end && a.start < a.end {
		owner = held[i]
	}
	return owner, run, i
}

func (cl *claims) overlapping(a addresses) *copies {
	cl.mu.Lock()
	defer cl.mu.Unlock()
	owner, _, _ := cl.find(a)
	return owner
}

// add claims c's slice, or returns the data that it overlaps.
func (cl *claims) add(c *copies) (owner *copies) {
	const longestRun = 256
	cl.mu.Lock()
	defer cl.mu.Unlock()
	owner, run, i := cl.find(c.addresses)
	if owner != nil || c.addresses.start == c.addresses.end {
		return owner
	}
	if len(cl.runs) == 0 {
		cl.runs = append(cl.runs, nil)
	}
	held := slices.Insert(cl.runs[run], i, c)
	if cl.runs[run] = held; len(held) > longestRun {
		cl.runs = slices.Replace(cl.runs, run, run+1, slices.Clone(held[:longestRun/2]), slices.Clone(held[longestRun/2:]))
	}
	return nil
}

func (cl *claims) remove(c *copies) {
	cl.mu.Lock()
	defer cl.mu.Unlock()
	if owner, run, i := cl.find(c.addresses); owner == c {
		if cl.runs[run] = slices.Delete(cl.runs[run], i, i+1); len(cl.runs[run]) == 0 {
			cl.runs = slices.Delete(cl.runs, run, run+1)
		}
	}
}
