package task_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gpunb/gpunb/gpunb/task"
)

var errPlanned = errors.New("this task was meant to fail")

// graphPlan says what a random graph is like.
type graphPlan struct {
	submitters, tasksEach int
	// Of 100 tasks, so many are waited for at once, and so many fail.
	waited, failing int
}

// graphData is a registered slice, and a model of it that shares no code with the scheduler.
type graphData struct {
	name  string
	typ   int
	whole anyView
	holds func(i int, word uint32) bool

	words   []uint32
	spoiled []bool
	// stale has, for each element, the side whose copy is out of date, or Anywhere if neither is.
	stale []task.Side
	// moved counts the elements that must go to each side, and moves their unbroken runs.
	moved, moves [task.OnGPU + 1]int
}

// stretch is a handle or a piece, with its place in the data.
type stretch struct {
	*graphData
	view   anyView
	lo, hi int
}

func (s stretch) piece(i, of int) stretch {
	each, spare := (s.hi-s.lo)/of, (s.hi-s.lo)%of
	return stretch{s.graphData, s.view.piece(i, of), s.lo + i*each + min(i, spare), s.lo + (i+1)*each + min(i+1, spare)}
}

// drawStretch returns one of the roots, a piece of it, or a piece of that. Each cut is new, and made while tasks run.
func drawStretch(r *rand.Rand, roots []stretch) stretch {
	s := roots[r.IntN(len(roots))]
	for range r.IntN(3) {
		of := 1 + r.IntN(5)
		s = s.piece(r.IntN(of), of)
	}
	return s
}

// graphTask is a task that was submitted.
type graphTask struct {
	to, from   stretch
	keep, fail bool
	salt       uint32
	pin, ran   task.Side
	submitted  *task.Task // nil if it went through Run
}

// graph is a random graph that has run.
type graph struct {
	*task.Scheduler
	data []*graphData
	// Each submitter's tasks are in order. Those of different submitters do not conflict.
	tasks [][]*graphTask
}

func runGraph(seed uint64, plan graphPlan) *graph {
	r := rand.New(rand.NewPCG(seed, 0))
	g := &graph{tasks: make([][]*graphTask, plan.submitters)}
	config := task.Config{Policy: task.Policy(seed % 2), CPUWorkers: 1 + r.IntN(4), Streams: 1 + r.IntN(3), Fresh: true}
	g.Scheduler = task.NewScheduler(config)
	defer g.Close()
	for i := range 6 {
		g.register(r, i%len(wordTypes))
	}

	// All submitters read the first slice, and each has its own share of the others.
	var submitters sync.WaitGroup
	for who := range plan.submitters {
		var roots []stretch
		for i, d := range g.data {
			root := stretch{d, d.whole, 0, len(d.words)}
			if i > 0 && plan.submitters > 1 {
				root = root.piece(who, plan.submitters)
			}
			roots = append(roots, root)
		}
		r := rand.New(rand.NewPCG(seed, uint64(who+1)))
		submitters.Go(func() {
			for range plan.tasksEach {
				g.tasks[who] = append(g.tasks[who], g.submit(r, plan, roots))
			}
			for _, t := range g.tasks[who] {
				if t.fail {
					_ = t.submitted.Err() // now Unregister and Close have nothing to report
				}
			}
		})
	}
	submitters.Wait()
	for _, i := range r.Perm(len(g.data))[:3] {
		g.data[i].whole.Unregister()
	}
	return g
}

func (g *graph) register(r *rand.Rand, typ int) {
	n := []int{r.IntN(8), 1 + r.IntN(100), 200 + r.IntN(gpuOrSimulator(100_000, 400))}[r.IntN(3)]
	d := &graphData{name: fmt.Sprint("data", len(g.data)), typ: typ, spoiled: make([]bool, n)}
	for range n {
		d.words, d.stale = append(d.words, r.Uint32()), append(d.stale, task.OnGPU)
	}
	d.whole, d.holds = wordTypes[typ].register(g.Scheduler, d.words, task.Named(d.name), task.ConvertOn(drawSide(r), drawSide(r)))
	g.data = append(g.data, d)
}

func drawSide(r *rand.Rand) task.Side {
	return []task.Side{task.Anywhere, task.OnCPU, task.OnGPU}[r.IntN(3)]
}

func (g *graph) submit(r *rand.Rand, plan graphPlan, roots []stretch) *graphTask {
	t := &graphTask{
		to: drawStretch(r, roots[1:]), from: drawStretch(r, roots),
		keep: r.IntN(5) > 0, fail: r.IntN(100) < plan.failing, salt: r.Uint32(), pin: drawSide(r), ran: task.OnGPU,
	}
	if t.to.graphData == t.from.graphData && t.to.lo < t.from.hi && t.from.lo < t.to.hi {
		t.from = t.to // any other overlap would be a race within the kernel
	}
	c := blendTasks[t.to.typ][t.from.typ](blendKernels()[t.to.typ][t.from.typ], t.fail, func() { t.ran = task.OnCPU })
	args := []any{t.to.view.write(t.keep), t.from.view.read(), t.from.view.Len(), t.keep, t.salt, t.pin}
	switch waited := r.IntN(100) < plan.waited; {
	case waited && plan.failing == 0:
		g.Run(c, args...)
	case waited:
		t.submitted = g.Submit(c, args...)
		_ = t.submitted.Err() // wantInOrder looks at it
	default:
		t.submitted = g.Submit(c, args...)
	}
	return t
}

// wantInOrder runs the model one task at a time, and compares each task's outcome and all data with it.
func (g *graph) wantInOrder(t *testing.T) {
	t.Helper()
	failed := 0
	for who, tasks := range g.tasks {
		for i, each := range tasks {
			var got error
			if each.submitted != nil {
				got = each.submitted.Err()
			}
			want := each.apply()
			wronglySkipped := errors.Is(got, task.ErrSkipped) && !errors.Is(want, task.ErrSkipped)
			if !errors.Is(got, want) || wronglySkipped || got != nil && !errors.Is(got, errPlanned) {
				t.Fatalf("task %d of submitter %d returned %v, want %v", i, who, got, want)
			}
			if want != nil {
				failed++
			} else if each.pin != task.Anywhere && each.ran != each.pin {
				t.Errorf("task %d of submitter %d was pinned %v, but ran %v", i, who, each.pin, each.ran)
			}
		}
	}
	if got := g.Stats().Failed; got != failed {
		t.Errorf("Stats counts %d failures, want %d", got, failed)
	}
	for _, d := range g.data {
		stretch{d, d.whole, 0, len(d.words)}.fetch(task.OnCPU)
		for i, word := range d.words {
			if !d.spoiled[i] && !d.holds(i, word) {
				t.Fatalf("element %d of %d in %s differs from running the tasks in order", i, len(d.words), d.name)
			}
		}
	}
}

// apply does to the model what the task should have done, and returns the kind of error that it should have had.
func (t *graphTask) apply() (err error) {
	switch {
	case t.from.isSpoiled() || t.keep && t.to.isSpoiled():
		err = task.ErrSkipped
	case t.fail:
		err = task.ErrPanic
	}
	if t.keep {
		t.to.fetch(t.ran)
	}
	t.from.fetch(t.ran)
	sources := t.from.words[t.from.lo:t.from.hi]
	for i := range t.to.hi - t.to.lo {
		var old, source uint32
		at := t.to.lo + i
		if t.keep {
			old = wordTypes[t.to.typ].hashOf(t.to.words[at])
		}
		if len(sources) > 0 {
			source = wordTypes[t.from.typ].hashOf(sources[i%len(sources)])
		}
		t.to.words[at], t.to.spoiled[at], t.to.stale[at] = blended(old, source, t.salt, i), err != nil, task.OnCPU+task.OnGPU-t.ran
	}
	return err
}

func (s stretch) isSpoiled() bool { return slices.Contains(s.spoiled[s.lo:s.hi], true) }

func (s stretch) fetch(to task.Side) {
	inRun := false
	for i := s.lo; i < s.hi; i++ {
		wanted := s.stale[i] == to
		if wanted {
			s.stale[i] = task.Anywhere
			s.moved[to]++
		}
		if wanted && !inRun {
			s.moves[to]++
		}
		inRun = wanted
	}
}

// wantNoNeedlessMove follows wantInOrder, for a graph without failures. Readers that run at the same time may share out a
// stretch in any way, so the number of transfers is known only if the tasks ran one by one.
func (g *graph) wantNoNeedlessMove(t *testing.T, oneByOne bool) {
	t.Helper()
	count, bytes := map[string]int{}, map[string]int{}
	for _, span := range g.Spans() {
		name := strings.Replace(span.Name, "simulator", "GPU", 1)
		count[name]++
		bytes[name] += span.Bytes
	}
	for _, d := range g.data {
		typ := wordTypes[d.typ]
		for to, names := range map[task.Side][2]string{task.OnGPU: {"GPU", "columns"}, task.OnCPU: {"CPU", "structs"}} {
			transfer, conversion, n := d.name+" to "+names[0], d.name+" to "+names[1], d.moved[to]
			if got := bytes[transfer]; got < n*typ.packed || got > n*typ.size {
				t.Errorf("%s: %d bytes, but only and all of %d elements of %d bytes had to move", transfer, got, n, typ.size)
			}
			if oneByOne && count[transfer] != d.moves[to] {
				t.Errorf("%s: %d transfers, want %d", transfer, count[transfer], d.moves[to])
			}
			if d.typ == 0 { // plain numbers
				n = 0
			}
			if got := bytes[conversion]; got != n*typ.size {
				t.Errorf("%s: %d bytes, want %d", conversion, got, n*typ.size)
			}
		}
	}
}
