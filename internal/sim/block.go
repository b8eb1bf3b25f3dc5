package sim

import (
	"math/bits"

	"github.com/gpunb/gpunb/internal/alu"
	"github.com/gpunb/gpunb/internal/sim/shadow"
	"github.com/gpunb/gpunb/internal/units"
)

// block is the state of a running block. A worker uses one for each of its blocks in turn.
type block struct {
	*attempt
	index   int
	place   uint16 // where it was when the attempt stopped
	hasTurn bool
	// listens reports that it has used the result of an atomic or a poll on global memory.
	listens bool

	warps   []warp
	shared  []byte
	history shadow.Shared
	order   shadow.Block
	skips   []skipCounts

	// changes counts the writes that changed memory, and the times that another block may have.
	changes       int
	changedGlobal bool
	// clock counts steps and sleep. The attempt has not been told of the unbooked steps.
	clock, unbooked int

	// The attempt's overhead includes these, until the worker ends and until the block does.
	heldBytes, signalBytes int

	tallies     []Tally
	busyThreads int

	// These spare allocations.
	access    shadow.Access
	addresses [lanes]uint64
	scratch   [4]alu.Lanes
}

func newBlock(a *attempt, index int) *block {
	_, warps := a.Size()
	size := (a.sharedBytes() + 15) &^ 15
	const withHistory = 8
	b := &block{attempt: a, index: index, warps: make([]warp, warps), shared: make([]byte, size), history: shadow.NewShared(size)}
	if a.Count {
		b.tallies = make([]Tally, len(a.program.Places))
	}
	b.hold(withHistory * size)
	for i := range b.warps {
		b.warps[i].setUp(b, i)
	}
	return b
}

func (b *block) run(index int) {
	b.index, b.hasTurn, b.listens, b.changedGlobal, b.clock, b.skips = index, false, false, false, 0, b.skips[:0]
	if !b.parallel {
		b.takeTurn()
	}
	clear(b.shared)
	b.history.Clear()
	b.order.Start(b.attempt.order, index)
	for i := range b.warps {
		b.warps[i].start()
	}
	for stalls := 0; ; {
		changes := b.changes
		var live, stalledLanes, atExchange uint32
		for i := range b.warps {
			w := &b.warps[i]
			w.run()
			live, stalledLanes, atExchange = live|w.live, stalledLanes|w.lanesIn(stalled), atExchange|w.lanesIn(exchanging)
		}
		switch {
		case live == 0:
			b.finish()
			return
		case stalledLanes != 0:
			// Its own warps may yet give it what it waits for, but so may other blocks.
			const patience = 64
			if stalls++; b.changes == changes || stalls%patience == 0 {
				b.park(b.isStuck())
			}
			b.wake(stalled)
		case atExchange != 0:
			b.reportDeadlock()
		default:
			b.passBarrier()
		}
	}
}

func (b *block) wake(from state) {
	for i := range b.warps {
		b.warps[i].wake(from, allLanes)
	}
}

func (b *block) finish() {
	b.book(b.program.Code[0].Place)
	b.charge(-b.signalBytes)
	b.signalBytes = 0
	for i := range b.warps {
		b.busyThreads += bits.OnesCount32(b.warps[i].busy)
	}
}

// book tells the attempt of the block's steps, and leaves it if it has stopped.
func (b *block) book(place uint16) {
	steps := b.steps.Add(int64(b.unbooked))
	b.clock, b.unbooked = b.clock+b.unbooked, 0
	b.lastPlace.Store(uint32(place))
	if b.StepLimit > 0 && steps > int64(b.StepLimit) {
		b.fail(ErrStepLimit)
	}
	if b.stopped.Load() {
		b.place = place
		panic(halt{})
	}
}

// maxOverhead limits the memory that goes to threads, to finding races and to undoing writes.
const maxOverhead = 3 << 30

func (b *block) charge(bytes int) {
	if bytes != 0 && b.overhead.Add(int64(bytes)) > maxOverhead {
		b.quit(TooLarge(b.Launch, "its threads and its checks need more than "+units.Bytes(maxOverhead), b.index/2))
	}
}

// hold charges for memory that the worker keeps from block to block.
func (b *block) hold(bytes int) {
	b.heldBytes += bytes
	b.charge(bytes)
}

// coordinates turns a position in a block or a grid into its x, y and z.
func coordinates(position int, size [3]int) [3]int {
	return [3]int{position % size[0], position / size[0] % size[1], position / size[0] / size[1]}
}
