package schedule

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/history"
)

// rig is an engine with a GPU that is only a second slice, and that a test can lose or fill.
type rig struct {
	*Engine
	t          *testing.T
	lost, full atomic.Bool
}

var errFakeLoss = fault.New(fault.ErrDevice, "the GPU is lost")

func newRig(t *testing.T, change func(*Config)) *rig {
	r := &rig{t: t}
	config := Config{
		CPULanes: []string{"c1", "c2", "c3"}, GPULanes: []string{"g1", "g2"},
		Context: context.Background(), CompileTime: func() time.Duration { return 0 },
		Recover: func(*Worker) error {
			if r.lost.Load() {
				return errFakeLoss
			}
			return nil
		},
	}
	if change != nil {
		change(&config)
	}
	r.Engine = New(config)
	t.Cleanup(func() { _ = r.Close() })
	return r
}

type fakeCopies struct {
	*View
	rig    *rig
	values [Both][]int
	onMove func()

	mu    sync.Mutex
	moves []string
}

func (r *rig) register(name string, values ...int) *fakeCopies {
	c := &fakeCopies{rig: r}
	c.values[CPU], c.values[GPU] = values, slices.Repeat([]int{-999}, len(values))
	c.View, _ = r.Register(name, c, len(values), 8)
	return c
}

func (c *fakeCopies) Reserve(*Worker) {
	if c.rig.full.Load() {
		panic(fault.New(fault.ErrOutOfMemory, "full"))
	}
}

func (c *fakeCopies) Move(_ *Worker, to Side, lo, hi int) {
	if c.onMove != nil {
		c.onMove()
	}
	if c.rig.lost.Load() {
		panic(errFakeLoss)
	}
	copy(c.values[to][lo:hi], c.values[to.other()][lo:hi])
	c.mu.Lock()
	defer c.mu.Unlock()
	c.moves = append(c.moves, fmt.Sprintf("%s %d:%d", map[Side]string{CPU: "down", GPU: "up"}[to], lo, hi))
}

func (*fakeCopies) MoveTime(Side, int) time.Duration { return 0 }
func (*fakeCopies) Release()                         {}

func (c *fakeCopies) cut(n int) []*View {
	views, _ := c.rig.Cut(c.View, n)
	pieces := make([]*View, n)
	for i := range views {
		pieces[i] = &views[i]
	}
	return pieces
}

// on returns the elements of a view of fake data on one side.
func on(side Side, v *View) []int { return v.Data.copies.(*fakeCopies).values[side][v.Lo:v.Hi] }

type jobFunc func(side Side) error

func (f jobFunc) Run(_ *Worker, side Side) error { return f(side) }
func (jobFunc) Forget()                          {}

func newCodelet() *Codelet {
	return &Codelet{Times: [Both]*history.Model{CPU: new(history.Model), GPU: new(history.Model)}}
}

func (r *rig) start(allowed Side, job jobFunc, uses ...Use) *Task {
	t := &Task{Name: "job", Codelet: newCodelet(), Job: job, Uses: uses, Allowed: allowed}
	if err := r.Submit(t); err != nil {
		r.t.Error(err)
	}
	return t
}

// increment adds 1 to each element of v.
func (r *rig) increment(allowed Side, v *View) *Task {
	return r.start(allowed, func(side Side) error {
		for i := range on(side, v) {
			on(side, v)[i]++
		}
		return nil
	}, Use{v, ReadWrite})
}

func (r *rig) outcome(t *Task) error {
	failure, refusal := r.Await(t)
	if failure != nil {
		return failure
	}
	return refusal
}

func nothing(Side) error { return nil }

// gate returns a job that reports its start and then waits to be let go.
func gate() (job jobFunc, started, release chan struct{}) {
	started, release = make(chan struct{}), make(chan struct{})
	return func(Side) error {
		close(started)
		<-release
		return nil
	}, started, release
}

func wantError(t *testing.T, err, kind error, phrases ...string) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Fatalf("got %v, want an error of kind %v", err, kind)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q lacks %q", err, phrase)
		}
	}
}

func wantEqual[T comparable](t *testing.T, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
