package alu

func (f *form) dotProduct(first, second scalar) []Step {
	if first != u32 && first != s32 || second != u32 && second != s32 {
		return nil
	}
	width, skipped := uint8(8), 0
	if f.opcode == "dp2a" {
		width, skipped = 16, 16*f.takeOne("lo", "hi")
	}
	if skipped < 0 {
		return nil
	}
	x, y := scalar{kind: first.kind, bits: width}.reader(), scalar{kind: second.kind, bits: 8}.reader()
	return f.laneStep(3, func(a, b, c uint64) uint64 {
		b >>= skipped
		for range 32 / width {
			c += x.extend(a) * y.extend(b)
			a, b = a>>width, b>>8
		}
		return c
	})
}

// packedDifference lowers the only video instructions that NVRTC emits. It spells out the rest of __vadd4's family.
func (f *form) packedDifference() []Step {
	if f.opcode != "vabsdiff2" && f.opcode != "vabsdiff4" || [3]scalar(f.types) != [3]scalar{u32, u32, u32} {
		return nil
	}
	width, sums := uint64(8)<<bit(f.opcode == "vabsdiff2"), f.take("add")
	return f.laneStep(3, func(a, b, c uint64) (d uint64) {
		for at := uint64(0); at < 32; at += width {
			x, y := a>>at&lowBits(width), b>>at&lowBits(width)
			difference := max(x, y) - min(x, y)
			c, d = c+difference, d|difference<<at
		}
		if sums {
			return c
		}
		return d
	})
}
