package code

import (
	"slices"
	"sort"
)

// graph is the control flow of one function. An exit that has a condition is no edge in it: the lanes that take it are gone.
type graph struct {
	code    []Instruction
	blocks  []basicBlock
	blockOf []int
}

type basicBlock struct {
	start, end int32
	// next holds the block that follows before the one that is jumped to.
	next, previous []int
}

func newGraph(code []Instruction) *graph {
	g := &graph{code: code, blockOf: make([]int, len(code))}
	for i := range code {
		if i == 0 || code[i].Op == Label || code[i-1].steers() {
			g.blocks = append(g.blocks, basicBlock{start: int32(i)})
		}
		g.blockOf[i] = len(g.blocks) - 1
		g.blocks[len(g.blocks)-1].end = int32(i + 1)
	}
	connect := func(from, to int) {
		g.blocks[from].next = append(g.blocks[from].next, to)
		g.blocks[to].previous = append(g.blocks[to].previous, from)
	}
	for b := range g.blocks {
		last := g.last(b)
		if last.fallsThrough() {
			connect(b, b+1)
		}
		if last.Op == Branch {
			connect(b, g.blockOf[last.Target])
		}
	}
	return g
}

func (g *graph) last(block int) *Instruction { return &g.code[g.blocks[block].end-1] }

// postorder appends the blocks that can be reached from start and are not yet seen, each after those that it leads to.
func postorder(order []int, start int, edges func(int) []int, seen []bool) []int {
	if seen[start] {
		return order
	}
	seen[start] = true
	for _, next := range edges(start) {
		order = postorder(order, next, edges, seen)
	}
	return append(order, start)
}

// findJoins gives each branch its immediate post-dominator, by the method of Cooper, Harvey and Kennedy.
func (g *graph) findJoins(loops []*loop) {
	end := len(g.blocks)
	order, isFinal := g.orderFromEnd(loops)
	rank, join := make([]int, end+1), slices.Repeat([]int{-1}, end+1)
	for i, b := range order {
		rank[b] = i
	}
	join[end] = end
	meet := func(a, b int) int {
		for a != b {
			if rank[a] > rank[b] {
				a, b = b, a
			}
			a = join[a]
		}
		return a
	}
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(order[:len(order)-1]) {
			found := -1
			if isFinal[b] {
				found = end
			}
			for _, next := range g.blocks[b].next {
				if join[next] >= 0 && found < 0 {
					found = next
				} else if join[next] >= 0 {
					found = meet(found, next)
				}
			}
			changed, join[b] = changed || join[b] != found, found
		}
	}
	for b := range g.blocks {
		if last := g.last(b); last.Op == Branch && last.NSrc > 0 && join[b] >= 0 && join[b] != end {
			last.Join = g.blocks[join[b]].start
		}
	}
}

// orderFromEnd returns a postorder of the reversed graph, ending with one node that stands for the function's end,
// and the blocks that lead straight there. A loop that only conditional exits leave does so from its header.
func (g *graph) orderFromEnd(loops []*loop) (order []int, isFinal []bool) {
	seen, isFinal := make([]bool, len(g.blocks)), make([]bool, len(g.blocks))
	addFinal := func(b int) {
		isFinal[b] = isFinal[b] || !seen[b]
		order = postorder(order, b, func(b int) []int { return g.blocks[b].previous }, seen)
	}
	for b := range g.blocks {
		if len(g.blocks[b].next) == 0 {
			addFinal(b)
		}
	}
	for _, l := range slices.Backward(loops) {
		if l.Depth == 0 {
			addFinal(l.header)
		}
	}
	return append(order, len(g.blocks)), isFinal
}

// findSkips notes the barriers that lie on only one side of a branch whose sides meet again.
func (g *graph) findSkips() {
	if !slices.ContainsFunc(g.code, func(in Instruction) bool { return in.Op == Barrier }) {
		return
	}
	seen := make([]bool, len(g.blocks))
	barriersUpTo := func(start, join int) (barriers []int32) {
		seen[join] = true
		for _, b := range postorder(nil, start, func(b int) []int { return g.blocks[b].next }, seen) {
			seen[b] = false
			for i := g.blocks[b].start; i < g.blocks[b].end; i++ {
				if g.code[i].Op == Barrier {
					barriers = append(barriers, i)
				}
			}
		}
		seen[join] = false
		sort.Slice(barriers, func(i, j int) bool { return barriers[i] < barriers[j] })
		return barriers
	}
	for b, block := range g.blocks {
		branch := g.last(b)
		if branch.Join < 0 {
			continue
		}
		join := g.blockOf[branch.Join]
		sides := [2][]int32{barriersUpTo(block.next[0], join), barriersUpTo(block.next[1], join)}
		var skips [2][]int32
		for side := range skips {
			for _, barrier := range sides[1-side] {
				if _, onBoth := slices.BinarySearch(sides[side], barrier); !onBoth {
					skips[side], branch.Skips = append(skips[side], barrier), &skips
				}
			}
		}
	}
}
