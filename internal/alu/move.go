package alu

func copyLanes(d, a, b, c *Lanes, lo, hi int) {
	checkOnce(d, a, b, c, lo, hi)
	for i := lo; i < hi; i++ {
		d[i] = a[i]
	}
}

func (f *form) move(t scalar) []Step {
	if f.has(1, 1) && (t.isWord() || t.kind == predicate) {
		return f.step(1, copyLanes)
	}
	parts := f.results * f.sources
	if t.kind != untyped || min(f.results, f.sources) != 1 || parts != 2 && parts != 4 {
		return nil
	}
	width := t.bits / uint8(parts)
	switch {
	case width < 8:
		return nil
	case f.sources == 2:
		return f.step(2, join(width))
	case f.sources == 4:
		return []Step{{join(width), Temp0, 1, 2, Unused}, {join(width), Temp1, 3, 4, Unused}, {join(2 * width), 0, Temp0, Temp1, Unused}}
	}
	steps := []Step{{copyLanes, Temp0, Slot(parts), Unused, Unused}}
	for i := range parts {
		steps = append(steps, Step{bitsFrom(uint8(i) * width), Slot(i), Temp0, Unused, Unused})
	}
	return steps
}

// join puts b above the low width bits of a.
//
//go:noinline
func join(width uint8) Op {
	return func(d, a, b, c *Lanes, lo, hi int) {
		checkOnce(d, a, b, c, lo, hi)
		for i := lo; i < hi; i++ {
			d[i] = a[i]&(1<<(width&63)-1) | b[i]<<(width&63)
		}
	}
}

func bitsFrom(position uint8) Op {
	return func(d, a, b, c *Lanes, lo, hi int) {
		checkOnce(d, a, b, c, lo, hi)
		for i := lo; i < hi; i++ {
			d[i] = a[i] >> (position & 63)
		}
	}
}

func selectLanes(d, a, b, c *Lanes, lo, hi int) {
	checkOnce(d, a, b, c, lo, hi)
	for i := lo; i < hi; i++ {
		d[i] = b[i] ^ (a[i]^b[i])&-(c[i]&1)
	}
}

func (f *form) selectByPredicate(t scalar) []Step {
	if !t.isWord() || !f.has(1, 3) {
		return nil
	}
	f.literals[3] = AsBits
	return f.step(3, selectLanes)
}

func (f *form) selectBySign(t, by scalar) []Step {
	if !t.isWord() || !f.has(1, 3) || by != s32 && by != f32 {
		return nil
	}
	for i := range 3 {
		f.literals[i] = t.literal()
	}
	ftz := by == f32 && f.take("ftz")
	return f.laneStep(3, func(a, b, c uint64) uint64 {
		if ftz {
			c = f32.flush(c)
		}
		if by == s32 && int32(c) >= 0 || by == f32 && asFloat32(c) >= 0 {
			return a
		}
		return b
	})
}
