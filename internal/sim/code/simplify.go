package code

// finish turns a function's translation into code that can run.
func finish(code []Instruction, registers int) ([]Instruction, Function) {
	shortenJumps(code)
	code = compact(code)
	propagateCopies(code, registers)
	removeUnused(code, registers)
	code = compact(code)

	g := newGraph(code)
	loops := g.findLoops()
	g.findJoins(loops)
	g.findSkips()
	live := g.liveness(registers)
	markPolls(g, loops, live, registers)
	depth := 0
	for _, l := range loops {
		l.describe(g, live, registers)
		depth = max(depth, l.Depth+1)
	}
	function := allocate(g, live, registers)
	function.LoopDepth = depth
	return removeIdleLabels(code), function
}

// shortenJumps follows jumps that lead to jumps, and lets a thread that returns from the kernel end at once.
// So an early return is no path that the other lanes have to wait for.
func shortenJumps(code []Instruction) {
	ends := func(in *Instruction) bool { return in.Op == Exit && in.NSrc == 0 }
	for i := range code {
		jump := &code[i]
		const farthest = 100 // an endless loop may have nothing in it
		for at, hops := jump.Target, 0; jump.Op == Branch && hops < farthest; hops++ {
			switch in := &code[at]; {
			case in.Op == Label:
				jump.Target, at = at, at+1
			case in.Op == Branch && in.NSrc == 0:
				at, jump.mayReturn = in.Target, jump.mayReturn || in.mayReturn
			case ends(in) && (jump.mayReturn || int(at) < len(code)-1):
				jump.Op = Exit
			default:
				hops = farthest
			}
		}
	}
	for i := range code {
		if in := &code[i]; in.Op == Branch && in.NSrc > 0 && ends(&code[i+1]) {
			code[i+1].Op, code[i+1].Target = Branch, in.Target
			in.Op, in.Negated = Exit, !in.Negated
		}
	}
}

// compact drops the instructions that are removed or out of reach, and the jumps and labels that make no difference.
func compact(code []Instruction) []Instruction {
	reached := make([]bool, len(code))
	for work := []int32{0}; len(work) > 0; {
		i := work[len(work)-1]
		for work = work[:len(work)-1]; !reached[i]; i++ {
			if reached[i] = true; code[i].Op == Branch {
				work = append(work, code[i].Target)
			}
			if !code[i].fallsThrough() {
				break
			}
		}
	}
	isTarget := make([]bool, len(code))
	for i := range code {
		in := &code[i]
		next := i + 1
		for next < len(code) && (!reached[next] || code[next].Op == removed) {
			next++
		}
		switch {
		case !reached[i], in.Op == Branch && int(in.Target) == next:
			in.Op = removed
		case in.Op == Branch:
			isTarget[in.Target] = true
		case in.Op == Call:
			isTarget[i+1] = true
		}
	}
	return keep(code, func(i int) bool { return code[i].Op != removed && (code[i].Op != Label || isTarget[i]) })
}

// removeIdleLabels leaves those where lanes meet or a loop starts.
func removeIdleLabels(code []Instruction) []Instruction {
	needed := make([]bool, len(code))
	for i := range code {
		if code[i].Join >= 0 {
			needed[code[i].Join] = true
		}
	}
	return keep(code, func(i int) bool {
		return code[i].Op != Label || needed[i] || code[i].Loop != nil || i > 0 && code[i-1].Op == Call
	})
}

func keep(code []Instruction, wanted func(i int) bool) []Instruction {
	moved := make([]int32, len(code))
	var kept []Instruction
	for i := range code {
		if moved[i] = int32(len(kept)); wanted(i) {
			kept = append(kept, code[i])
		}
	}
	renumber(kept, func(i int32) int32 { return moved[i] })
	return kept
}

func renumber(code []Instruction, moved func(int32) int32) {
	for i := range code {
		in := &code[i]
		if in.Op == Branch {
			in.Target = moved(in.Target)
		}
		if in.Join >= 0 {
			in.Join = moved(in.Join)
		}
		for side := 0; in.Skips != nil && side < 2; side++ {
			for j, barrier := range in.Skips[side] {
				in.Skips[side][j] = moved(barrier)
			}
		}
	}
}

// propagateCopies reads the original in place of a copy: up to the next label, or anywhere if it is a constant's only copy.
func propagateCopies(code []Instruction, registers int) {
	writes, lastWrite := make([]int, registers), make([]int, registers)
	for i := range code {
		for _, r := range code[i].results() {
			writes[r]++
			lastWrite[r] = -1
		}
	}
	lastLabel := 0
	for i := range code {
		in := &code[i]
		if in.Op == Label {
			lastLabel = i
		}
		for j, r := range in.sources() {
			if r < 0 || writes[r] == 0 || lastWrite[r] < 0 || code[lastWrite[r]].Op != Move {
				continue
			}
			at, original := lastWrite[r], code[lastWrite[r]].Src[0]
			if original < 0 && writes[r] == 1 || at >= lastLabel && (original < 0 || lastWrite[original] < at) {
				in.Src[j] = original
			}
		}
		for _, r := range in.results() {
			lastWrite[r] = i
		}
	}
}

// removeUnused drops arithmetic whose results nothing needs. A load stays, since it may be the bug.
func removeUnused(code []Instruction, registers int) {
	isPure := func(in *Instruction) bool { return in.Op <= Get }
	needed := newSlice(code, everything(code), registers)
	for i := range code {
		if !isPure(&code[i]) {
			needed.add(code[i].sources()...)
		}
	}
	for i := range code {
		switch in := &code[i]; {
		case in.NDst == 0 || needed.has.contains(in.Dst[0]):
		case isPure(in):
			in.Op = removed
		case in.Op == Atomic:
			in.NDst = 0
		}
	}
}
