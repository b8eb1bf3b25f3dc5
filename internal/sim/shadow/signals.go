package shadow

import "slices"

// A thread that fences and then writes a word atomically tells any thread that reads the word of all that came before
// the fence. Warps, blocks and such words are nodes of a graph, with a link wherever one has heard from another.
// An access is in order if the links lead back to its warp or block, at a later time than its own.

// fences is the times of a fence for the block, and of one for the whole device.
type fences struct{ near, far Record }

func (f *fences) raise(to fences) { f.near, f.far = max(f.near, to.near), max(f.far, to.far) }

// agent is a warp or a block. It gets a node when it first sends or hears anything.
type agent struct {
	id   uint64
	node *node
}

type node struct {
	time    Record // of a word; agents go by their block's clock
	links   []*link
	linksBy map[linkKey]*link
}

// linkKey names an agent, or else a word.
type linkKey struct {
	agent uint64
	word  *node
	// onlyFor is the id of the one block that may follow the link, or 0.
	onlyFor uint64
}

type link struct {
	linkKey
	from  *node
	heard []hearing // both times rise
}

// hearing says that at a node's own time, it came to know all that another had done and heard before upTo.
type hearing struct{ at, upTo Record }

func (a *agent) ownNode() *node {
	if a.node == nil {
		a.node = new(node)
	}
	return a.node
}

// hear returns about how many bytes it took, which is 0 if there was nothing new.
func (n *node) hear(key linkKey, from *node, h hearing) (bytes int) {
	const linkBytes, hearingBytes = 300, 32
	l := n.linksBy[key]
	if l == nil {
		if n.linksBy == nil {
			n.linksBy = map[linkKey]*link{}
		}
		l, bytes = &link{linkKey: key, from: from}, linkBytes
		n.links, n.linksBy[key] = append(n.links, l), l
	}
	if len(l.heard) == 0 || l.heard[len(l.heard)-1].upTo < h.upTo {
		l.heard, bytes = append(l.heard, h), bytes+hearingBytes
	}
	return bytes
}

// before returns how much had come over the link before a time.
func (l *link) before(time Record) Record {
	if l == nil {
		return 0
	}
	later, _ := slices.BinarySearchFunc(l.heard, time, func(h hearing, time Record) int {
		if h.at < time {
			return -1
		}
		return 1
	})
	if later == 0 {
		return 0
	}
	return l.heard[later-1].upTo
}

// Fence makes the warp's earlier accesses fit to be signalled: to its own block if near, and otherwise to all.
func (w *Warp) Fence(near bool) {
	b := w.block
	w.fenced.near, w.blockFenced.near = b.tick(), b.barrier
	if !near {
		w.fenced.far, w.blockFenced.far = b.now, b.barrier
	}
}

// shareSignals lets all warps know at a barrier what any has heard, and signal what any has fenced.
func (b *Block) shareSignals() {
	for i := range b.Warps {
		w := &b.Warps[i]
		b.fenced.raise(w.fenced)
		if n := w.agent.node; n != nil && len(n.links) > 0 {
			b.agent.ownNode().hear(linkKey{agent: w.agent.id, onlyFor: relay}, n, hearing{b.now, b.now + 1})
		}
	}
}

// relay marks the link from a block to one of its warps, which passes on what that has heard but not what it has done.
const relay = 2

func (b *Block) words(shared bool) map[uint64]*node {
	if !shared {
		return b.launch.signals
	}
	if b.signals == nil {
		b.signals = map[uint64]*node{}
	}
	return b.signals
}

// Send follows a strong write to a word. Like Receive, it returns about how many bytes it took.
func (w *Warp) Send(address uint64, shared bool) (bytes int) {
	b := w.block
	ofBlock := b.fenced
	if ofBlock.raise(w.blockFenced); w.fenced.near == 0 && ofBlock.near == 0 {
		return 0
	}
	words := b.words(shared)
	word := words[address]
	if word == nil {
		word = new(node)
		words[address] = word
	}
	tell := func(a *agent, f fences) {
		if f.far > 0 {
			bytes += word.hear(linkKey{agent: a.id}, a.ownNode(), hearing{word.time, f.far})
		}
		if f.near > f.far {
			bytes += word.hear(linkKey{agent: a.id, onlyFor: b.agent.id}, a.ownNode(), hearing{word.time, f.near})
		}
	}
	tell(&w.agent, w.fenced)
	if tell(&b.agent, ofBlock); bytes > 0 {
		word.time++
	}
	return bytes
}

// Receive follows a strong read of a word.
func (w *Warp) Receive(address uint64, shared bool) (bytes int) {
	word := w.block.words(shared)[address]
	if word == nil {
		return 0
	}
	return w.agent.ownNode().hear(linkKey{word: word}, word, hearing{w.block.now, word.time})
}

// heardOf reports whether signals put what the warp does now after r. If that takes too long to find out, it says so, unsure.
func (w *Warp) heardOf(r Record) (heard, sure bool) {
	b := w.block
	if w.agent.node == nil && b.agent.node == nil {
		return false, true
	}
	block, _ := b.launch.Thread(r)
	const patience = 500 // links
	s := search{
		record: r, makers: [2]uint64{warpID(r & b.launch.threadField), uint64(block)<<1 | 1},
		asker: b.agent.id, budget: patience, seen: map[*node]Record{},
	}
	const ever = ^Record(0)
	heard = s.from(w.agent.node, ever) || s.from(b.agent.node, ever)
	return heard, s.budget >= 0
}

type search struct {
	record Record
	makers [2]uint64
	asker  uint64
	budget int
	seen   map[*node]Record
}

func (s *search) from(n *node, time Record) bool {
	if n == nil || time <= s.seen[n] {
		return false
	}
	s.seen[n] = time
	for _, maker := range s.makers {
		for _, onlyFor := range [...]uint64{0, s.asker} {
			if s.record < n.linksBy[linkKey{agent: maker, onlyFor: onlyFor}].before(time) {
				return true
			}
		}
	}
	for _, l := range slices.Backward(n.links) {
		if s.budget--; s.budget < 0 {
			return true
		}
		if (l.onlyFor == 0 || l.onlyFor == relay || l.onlyFor == s.asker) && s.from(l.from, l.before(time)) {
			return true
		}
	}
	return false
}
