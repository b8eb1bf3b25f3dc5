package sim

import (
	"context"
	"fmt"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gpunb/gpunb/internal/alu"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/report"
	"github.com/gpunb/gpunb/internal/sim/code"
	"github.com/gpunb/gpunb/internal/sim/shadow"
	"github.com/gpunb/gpunb/internal/units"
)

// attempt is one try at a launch, with its blocks at once or in order.
type attempt struct {
	*Launch
	program   *code.Program
	memory    *memory
	constants []alu.Lanes
	order     *shadow.Launch
	parallel  bool
	turns     turns

	running           sync.WaitGroup
	steps, blocksDone atomic.Int64
	overhead          atomic.Int64 // bytes
	lastPlace         atomic.Uint32
	stopped           atomic.Bool
	stop              chan struct{}

	// Only the block whose turn it is touches these.
	findings     findings
	printed      strings.Builder
	requests     []report.Request
	moreRequests int

	mu          sync.Mutex
	cause       error
	tallies     []Tally
	busyThreads int
	// The lowest block that was stopped, and where.
	stoppedBlock int
	stoppedAt    uint16
}

// halt is what a block panics with to leave an attempt that has stopped.
type halt struct{}

func newAttempt(program *code.Program, l *Launch, m *memory, constants []alu.Lanes, workers int) *attempt {
	blocks, warps := l.Size()
	a := &attempt{
		Launch: l, program: program, memory: m, constants: constants, order: shadow.NewLaunch(blocks, warps),
		parallel: workers > 1, stop: make(chan struct{}), stoppedBlock: blocks,
	}
	a.turns = turns{attempt: a, end: blocks, workers: workers, maxParked: a.residentBlocks(), waiting: map[int]chan struct{}{}}
	if l.Sample > 0 {
		a.turns.next, a.turns.holder, a.turns.end = l.Sample-1, l.Sample-1, l.Sample
	}
	a.turns.newcomer = a.turns.holder + 1
	return a
}

// residentBlocks is how many blocks may wait for each other: as many as an H100 holds of a small kernel.
func (a *attempt) residentBlocks() int {
	const processors, blocksEach, warpsEach = 132, 32, 64
	_, warps := a.Size()
	return processors * min(blocksEach, warpsEach/warps)
}

func (a *attempt) sharedBytes() int { return a.program.StaticShared + a.SharedBytes }

func (a *attempt) run(ctx context.Context) error {
	for range a.turns.workers {
		a.running.Go(a.work)
	}
	done := make(chan struct{})
	go func() {
		a.running.Wait()
		close(done)
	}()
	ticker := time.NewTicker(time.Second / 2)
	defer ticker.Stop()
	for {
		select {
		case <-done:
			return a.cause
		case <-ctx.Done():
			a.fail(ctx.Err())
			<-done
			return a.interruption(ctx.Err())
		case <-ticker.C:
			if blocks, _ := a.Size(); a.Progress != nil {
				a.Progress(int(a.blocksDone.Load()), blocks, a.program.Places[a.lastPlace.Load()])
			}
		}
	}
}

func (a *attempt) interruption(cause error) error {
	blocks, _ := a.Size()
	where := ""
	if place := a.program.Places[a.stoppedAt]; place.Line > 0 {
		where = fmt.Sprintf(" with %s at %s:%d,", a.blockName(a.stoppedBlock), place.File, place.Line)
	}
	return fault.New(cause, "interrupted%s after %s of %s; the arrays are as they were",
		where, units.Count(int(a.blocksDone.Load())), units.Plural(blocks, "block"))
}

// work runs blocks until there are none left for it.
func (a *attempt) work() {
	var b *block
	defer func() {
		switch cause := recover().(type) {
		case nil, halt:
		default:
			a.fail(fault.New(fault.ErrDevice, "the simulator failed, which is gpunb's fault: %v\n%s", cause, debug.Stack()))
		}
		if b != nil {
			a.collect(b)
		}
	}()
	for index, ok := a.turns.take(nil); ok; index, ok = a.turns.take(b) {
		if b == nil {
			b = newBlock(a, index)
		}
		b.run(index)
		if _, warps := a.Size(); a.Trace != nil && index == a.Trace.Warp/warps {
			a.fail(errTraced)
		}
		a.blocksDone.Add(1)
	}
}

func (a *attempt) collect(b *block) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.overhead.Add(-int64(b.heldBytes))
	a.busyThreads += b.busyThreads
	a.addTallies(b.tallies)
	if b.place != 0 && b.index < a.stoppedBlock {
		a.stoppedBlock, a.stoppedAt = b.index, b.place
	}
}

// fail stops the attempt. The first cause counts.
func (a *attempt) fail(cause error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.cause == nil {
		a.cause = cause
	}
	if !a.stopped.Swap(true) {
		close(a.stop)
	}
}

// quit stops the attempt and leaves it.
func (a *attempt) quit(cause error) {
	a.fail(cause)
	panic(halt{})
}

// TooLarge refuses a launch, and suggests how many of its blocks would do: none if fewer than one.
func TooLarge(l *Launch, why string, blocks int) error {
	advice := "give each thread less to do"
	if blocks > 0 {
		advice = fmt.Sprintf("try at most %s (%s)", units.Plural(blocks, "block"), units.Plural(blocks*l.blockThreads(), "thread"))
	}
	return fault.New(fault.ErrUnavailable, "the launch is too large for the simulator, as %s; %s, or use a GPU", why, advice)
}
