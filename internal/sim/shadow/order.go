// Package shadow finds races. It remembers who last touched each piece of memory, and knows which accesses
// barriers, fences and atomics have put in order. Where it cannot tell, it takes two accesses to be in order.
package shadow

import "math/bits"

// Record is one access: from the top, its block's clock, its thread and its site. Zero is none.
type Record uint64

const (
	lanes    = 32
	siteBits = 16
)

// Launch is what the blocks of a launch share.
type Launch struct {
	blockThreads uint64 // a whole number of warps
	clockShift   uint
	threadField  Record
	// signals has the words of global memory that have been written after a fence. One block at a time may use it.
	signals map[uint64]*node
}

// NewLaunch starts a launch. Its threads are numbered through, with those that the last warp of a block lacks.
func NewLaunch(blocks, warpsPerBlock int) *Launch {
	l := &Launch{blockThreads: uint64(warpsPerBlock * lanes), signals: map[uint64]*node{}}
	l.clockShift = uint(siteBits + bits.Len64(uint64(blocks)*l.blockThreads))
	l.threadField = 1<<l.clockShift - 1<<siteBits
	return l
}

// Thread returns who made an access.
func (l *Launch) Thread(r Record) (block, thread int) {
	id := uint64(r & l.threadField >> siteBits)
	return int(id / l.blockThreads), int(id % l.blockThreads)
}

// Block orders the accesses of one block's threads. Its clock moves on at each barrier and fence.
type Block struct {
	launch *Launch
	Warps  []Warp
	// first and span are the block's threads, and the times are those of its clock, all placed as in a Record.
	first, span  Record
	now, barrier Record
	// fenced is the time before which all of the block's accesses are fenced, as its threads know since the last barrier.
	fenced  fences
	agent   agent
	signals map[uint64]*node // in shared memory
}

// Warp orders the accesses of one warp's threads.
type Warp struct {
	block  *Block
	first  Record
	synced Record // when all its lanes last met
	// met holds, after some of the lanes met, the time before which one lane is sure of another's accesses.
	met *[lanes][lanes]Record
	// fenced is its last fence, and blockFenced the last barrier before that.
	fenced, blockFenced fences
	agent               agent
}

// Start readies b for the block with that index.
func (b *Block) Start(l *Launch, index int) {
	*b = Block{launch: l, Warps: b.Warps, span: Record(l.blockThreads << siteBits), agent: agent{id: uint64(index)<<1 | 1}}
	b.first = Record(index) * b.span
	b.tick()
	if b.Warps == nil {
		b.Warps = make([]Warp, l.blockThreads/lanes)
	}
	for i := range b.Warps {
		w := &b.Warps[i]
		*w = Warp{block: b, first: b.first + Record(i*lanes)<<siteBits}
		w.agent.id = warpID(w.first)
	}
}

func warpID(thread Record) uint64 { return uint64(thread>>siteBits) / lanes << 1 }

func (b *Block) tick() Record {
	b.now += 1 << b.launch.clockShift
	return b.now
}

// Barrier orders all that the block has done before all that it will do.
func (b *Block) Barrier() {
	b.shareSignals()
	b.barrier = b.tick()
}

// Sync orders the accesses of the lanes in mask, of which live have not ended.
func (w *Warp) Sync(mask, live uint32) {
	now := w.block.tick()
	if mask&live == live {
		w.synced = now
		return
	}
	if w.met == nil {
		w.met = new([lanes][lanes]Record)
	}
	var together [lanes]Record
	for rest := mask; rest != 0; rest &= rest - 1 {
		lane := bits.TrailingZeros32(rest)
		for other, time := range &w.met[lane] {
			together[other] = max(together[other], time)
		}
		together[lane] = now
	}
	for rest := mask; rest != 0; rest &= rest - 1 {
		w.met[bits.TrailingZeros32(rest)] = together
	}
}

func (b *Block) made(r Record) bool { return r&b.launch.threadField-b.first < b.span }

// follows reports whether barriers put what a lane does now after r.
func (w *Warp) follows(r Record, lane int) bool {
	b := w.block
	other := (r&b.launch.threadField - w.first) >> siteBits
	switch {
	case r == 0:
		return true
	case other >= lanes:
		return r < b.barrier && b.made(r)
	}
	return int(other) == lane || r < max(b.barrier, w.synced) || w.met != nil && r < w.met[lane][other]
}
