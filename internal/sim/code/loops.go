package code

import "slices"

// loop is blocks that all lead to each other. Any cycle among them passes the header, or lies in a deeper loop.
type loop struct {
	*Loop
	header       int
	instructions []int32
}

// findLoops returns the loops, each before those that are inside it or that it leads to.
func (g *graph) findLoops() (loops []*loop) {
	excluded := slices.Repeat([]bool{true}, len(g.blocks))
	var search func(blocks []int, depth int)
	search = func(blocks []int, depth int) {
		for _, members := range g.components(blocks, excluded) {
			if len(members) == 1 && !slices.Contains(g.blocks[members[0]].next, members[0]) {
				continue
			}
			slices.Sort(members)
			entrance := slices.IndexFunc(members, func(b int) bool {
				return b == 0 || slices.ContainsFunc(g.blocks[b].previous, func(from int) bool {
					_, inside := slices.BinarySearch(members, from)
					return !inside
				})
			})
			l := &loop{Loop: &Loop{Depth: depth}, header: members[max(entrance, 0)]}
			for _, b := range members {
				for i := g.blocks[b].start; i < g.blocks[b].end; i++ {
					l.instructions = append(l.instructions, i)
				}
			}
			label := &g.code[g.blocks[l.header].start]
			label.Loop, label.Place = l.Loop, g.placeOfLoop(l.header, members)
			loops = append(loops, l)
			search(slices.DeleteFunc(members, func(b int) bool { return b == l.header }), depth+1)
		}
	}
	all := make([]int, len(g.blocks))
	for b := range all {
		all[b] = b
	}
	search(all, 0)
	return loops
}

// placeOfLoop returns the line of its condition: the first branch out of it, or else the last one back to its start.
func (g *graph) placeOfLoop(header int, members []int) (place uint16) {
	for _, b := range members {
		for _, next := range g.blocks[b].next {
			if _, inside := slices.BinarySearch(members, next); !inside || g.last(b).Op == Exit {
				return g.last(b).Place
			}
			if next == header {
				place = g.last(b).Place
			}
		}
	}
	return place
}

// components returns the strongly connected components of some blocks, by Kosaraju's method. Seen is all true before and after.
func (g *graph) components(blocks []int, seen []bool) (found [][]int) {
	forget := func() {
		for _, b := range blocks {
			seen[b] = false
		}
	}
	var order []int
	forget()
	for _, b := range blocks {
		order = postorder(order, b, func(b int) []int { return g.blocks[b].next }, seen)
	}
	forget()
	for _, b := range slices.Backward(order) {
		if members := postorder(nil, b, func(b int) []int { return g.blocks[b].previous }, seen); members != nil {
			found = append(found, members)
		}
	}
	return found
}

// describe finds what steers the loop. If all of that is the same at the start of two laps, it will be so for ever.
func (l *loop) describe(g *graph, live []regSet, registers int) {
	steering := newSlice(g.code, l.instructions, registers)
	l.each(g, func(in *Instruction) {
		if in.steers() {
			steering.add(in.sources()...)
		}
	})
	l.ReadsMemory = slices.ContainsFunc(steering.instructions, func(in *Instruction) bool { return in.Op == Load || in.Op == Atomic })
	l.each(g, func(in *Instruction) {
		if l.ReadsMemory && (in.Op == Store || in.Op == Atomic) {
			steering.add(in.sources()...)
		}
		l.Polls = l.Polls || l.ReadsMemory && in.NDst > 0 && (in.StrongGlobal || in.StrongShared)
		l.HasBarrier, l.HasExchange = l.HasBarrier || in.Op == Barrier, l.HasExchange || in.Op == Exchange
		l.Opaque = l.Opaque || in.Op == Call
	})
	for _, in := range steering.instructions {
		l.ReadsLanes = l.ReadsLanes || in.Op == Exchange || in.Op == ReadSpecial && in.Mode == ActiveLanes
		l.Opaque = l.Opaque || in.Op == Barrier || in.Op == ReadSpecial && in.Mode == Clock
	}
	l.Polls = l.Polls || l.Opaque && slices.ContainsFunc(l.instructions, func(i int32) bool {
		in := &g.code[i]
		return in.Op == Call || in.NDst > 0 && in.StrongGlobal
	})
	l.State = steering.carried(live[l.header])
}

func (l *loop) each(g *graph, visit func(*Instruction)) {
	for _, i := range l.instructions {
		visit(&g.code[i])
	}
}

// markPolls decides which volatile loads watch for another thread's signal. The others read data, which needs a barrier
// or a fence like any other: volatile does not mend a reduction that relies on lanes running in step.
func markPolls(g *graph, loops []*loop, live []regSet, registers int) {
	if !slices.ContainsFunc(g.code, func(in Instruction) bool { return in.volatile && in.Op == Load }) {
		return
	}
	for _, l := range loops {
		address := newSlice(g.code, l.instructions, registers)
		l.each(g, func(in *Instruction) {
			if in.volatile && in.Op == Load {
				clear(address.has)
				address.instructions = address.instructions[:0]
				if address.add(in.Src[0]); len(address.carried(live[l.header])) == 0 {
					in.StrongGlobal, in.StrongShared = true, true
				}
			}
		})
	}
	steering := newSlice(g.code, everything(g.code), registers)
	for i := range g.code {
		if in := &g.code[i]; in.steers() || in.Op == Put {
			steering.add(in.sources()...)
		}
	}
	for _, in := range steering.instructions {
		in.StrongGlobal = in.StrongGlobal || in.volatile
	}
	// Where nothing else could be the signal, they all are. But one that only goes back into volatile memory is data.
	all := !slices.ContainsFunc(g.code, func(in Instruction) bool { return in.StrongGlobal && in.NDst > 0 })
	stored := newSlice(g.code, everything(g.code), registers)
	for i := range g.code {
		if in := &g.code[i]; in.volatile && in.Op == Store && in.Space != Shared {
			stored.add(in.sources()[1:]...)
		}
	}
	for i := range g.code {
		if in := &g.code[i]; in.volatile && in.Op == Load && !steering.has.contains(in.Dst[0]) {
			in.StrongGlobal = (in.StrongGlobal || all) && !stored.has.contains(in.Dst[0])
		}
	}
}
