package sim

import (
	"slices"
	"sync"
)

// turns hands out blocks, and lets one at a time do what others could notice: use an atomic's result, poll, or print.
// The turn goes through the blocks in order, and then to those that gave it up to wait, so it goes the same way on every run.
type turns struct {
	attempt   *attempt
	maxParked int

	mu        sync.Mutex
	next, end int // the blocks that have not started
	workers   int // wanted at work
	spare     int // at work beyond that

	holder   int
	newcomer int          // the lowest block that has not had the turn
	finished map[int]bool // blocks that ended before their turn came
	waiting  map[int]chan struct{}
	parked   []parkedBlock
	// epoch counts the turns that changed global memory.
	epoch int
}

type parkedBlock struct {
	*block
	// stuckAt is the epoch in which it was shown to be stuck, or -1.
	stuckAt int
}

// take ends a worker's last block, if it had one, and returns its next.
func (t *turns) take(last *block) (index int, ok bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.attempt.stopped.Load() {
		return 0, false
	}
	switch {
	case last == nil:
	case last.index == t.holder:
		t.noteChanges(last)
		t.pass()
	case t.finished == nil:
		t.finished = map[int]bool{last.index: true}
	default:
		t.finished[last.index] = true
	}
	if t.spare > 0 {
		t.spare--
		return 0, false
	}
	t.next++
	return t.next - 1, t.next <= t.end
}

func (t *turns) noteChanges(b *block) {
	if b.hasTurn && b.changedGlobal {
		t.epoch++
	}
	b.changedGlobal = false
}

func (t *turns) pass() {
	for t.finished[t.newcomer] {
		delete(t.finished, t.newcomer)
		t.newcomer++
	}
	hopeful := slices.IndexFunc(t.parked, func(p parkedBlock) bool { return p.stuckAt != t.epoch })
	switch {
	case t.newcomer < t.end && len(t.parked) < t.maxParked:
		t.holder, t.newcomer = t.newcomer, t.newcomer+1
	case hopeful >= 0:
		t.holder = t.parked[hopeful].index
		t.parked = slices.Delete(t.parked, hopeful, hopeful+1)
		t.spare++
	case len(t.parked) > 0:
		t.reportHang()
	}
	if wake := t.waiting[t.holder]; wake != nil {
		delete(t.waiting, t.holder)
		close(wake)
	}
}

func (t *turns) reportHang() {
	first := slices.MinFunc(t.parked, func(a, b parkedBlock) int { return a.index - b.index })
	first.reportWaitingForever(t.newcomer < t.end)
	t.attempt.fail(errUnfinished)
}

// await returns when it is b's turn, and reports whether another block changed global memory in the meantime.
// The caller has locked mu.
func (t *turns) await(b *block) (changed bool) {
	epoch := t.epoch
	if t.holder != b.index {
		wake := make(chan struct{})
		t.waiting[b.index] = wake
		t.mu.Unlock()
		select {
		case <-wake:
		case <-t.attempt.stop:
		}
		t.mu.Lock()
	}
	if t.attempt.stopped.Load() {
		panic(halt{})
	}
	return t.epoch != epoch
}

// takeTurn comes before anything whose outcome depends on the order of blocks.
func (b *block) takeTurn() {
	if t := &b.turns; !b.hasTurn {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.await(b)
		b.hasTurn = true
	}
}

// park lets other blocks run, while b waits for one of them. Stuck is whether nothing else can make it go on.
func (b *block) park(stuck bool) {
	// Alone, a block that polls global memory may wait for ever without that being provable.
	if b.Sample > 0 && (stuck || b.listens) {
		b.quit(ErrWaits)
	}
	if !b.hasTurn { // it may have read memory that earlier blocks had yet to write
		stuck = false
		b.takeTurn()
		b.changes++
	}
	t := &b.turns
	t.mu.Lock()
	defer t.mu.Unlock()
	t.noteChanges(b)
	parked := parkedBlock{b, -1}
	if stuck {
		parked.stuckAt = t.epoch
	}
	t.parked = append(t.parked, parked)
	if t.spare--; t.spare < 0 {
		t.spare = 0
		b.running.Go(b.work)
	}
	if t.pass(); t.await(b) {
		b.changes++
	}
}
