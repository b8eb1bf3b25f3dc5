package alu

import (
	"math"
	"slices"
	"strings"
	"testing"
)

// What each form computes is held to a real card in internal/simtest/sweep.

func lowerText(text string, results, sources int) (Instruction, bool) {
	parts := strings.Split(text, ".")
	return Lower(parts[0], parts[1:], results, sources)
}

func TestLowerRefusesWhatItDoesNotUnderstand(t *testing.T) {
	for _, c := range []struct {
		text             string
		results, sources int
	}{
		{"add", 1, 2}, {"add.", 1, 2}, {"add.s32", 1, 3}, {"add.s32", 2, 2}, {"add.s32", 0, 0}, {"add.s32", -1, 9},
		{"add.b32", 1, 2}, {"add.s32.s32", 1, 2}, {"add.sat.u32", 1, 2}, {"add.ftz.ftz.f32", 1, 2}, {"add.rn.rz.f32", 1, 2},
		{"add.ftz.f64", 1, 2}, {"add.rn.f32x2", 1, 2}, {"mul.s32", 1, 2}, {"mul.wide.s64", 1, 2}, {"fma.f32", 1, 3},
		{"div.f32", 1, 2}, {"sin.f32", 1, 1}, {"min.xorsign.abs.f32", 1, 2}, {"min.f32", 1, 3}, {"setp.ltu.s32", 1, 2},
		{"setp.lt.b32", 1, 2}, {"setp.lt.and.s32", 1, 2}, {"cvt.s32.f32", 1, 1}, {"cvt.f32.f64", 1, 1},
		{"cvt.rna.tf32.f32", 1, 1}, {"cvt.rn.satfinite.e4m3x2.f32", 1, 2}, {"mov.b64", 1, 3}, {"mov.b64", 2, 2},
		{"mov.b128", 1, 2}, {"ld.global.f32", 1, 1}, {"vadd4.u32.u32.u32", 1, 3},
	} {
		if _, ok := lowerText(c.text, c.results, c.sources); ok {
			t.Errorf("%s with %d results and %d sources was accepted", c.text, c.results, c.sources)
		}
	}
}

func TestLowerLeavesModifiersAlone(t *testing.T) {
	modifiers := []string{"rn", "ftz", "f32"}
	if _, ok := Lower("add", modifiers, 1, 2); !ok || !slices.Equal(modifiers, []string{"rn", "ftz", "f32"}) {
		t.Errorf("accepted: %v, and the modifiers became %q", ok, modifiers)
	}
}

func TestLiteralsAndFlops(t *testing.T) {
	const b, f, d = AsBits, AsFloat32, AsFloat64
	for _, c := range []struct {
		text     string
		literals []Literal
		flops    int
	}{
		{"mad.lo.s32", []Literal{b, b, b, b}, 0},
		{"mov.f64", []Literal{d, d}, 0},
		{"add.f32", []Literal{f, f, f}, 1},
		{"div.full.f32", []Literal{f, f, f}, 1},
		{"sin.approx.f32", []Literal{f, f}, 1},
		{"fma.rn.f64", []Literal{d, d, d, d}, 2},
		{"fma.rn.f16x2", []Literal{b, b, b, b}, 4},
		{"max.f32", []Literal{f, f, f}, 0},
		{"selp.f32", []Literal{f, f, f, b}, 0},
		{"slct.f64.f32", []Literal{d, d, d, f}, 0},
		{"setp.lt.and.f64", []Literal{b, d, d, b}, 0},
		{"set.lt.u32.f32", []Literal{b, f, f}, 0},
		{"cvt.rn.f32.f64", []Literal{f, d}, 0},
		{"cvt.rn.f32.s32", []Literal{f, b}, 0},
	} {
		got, _ := lowerText(c.text, 1, len(c.literals)-1)
		if !slices.Equal(got.Literals, c.literals) || got.Flops != c.flops {
			t.Errorf("%s has literals %v and %d flops, want %v and %d", c.text, got.Literals, got.Flops, c.literals, c.flops)
		}
	}
}

func TestFMARoundsOnce(t *testing.T) {
	// The product is 2^-24 - 2^-70. In double precision the sum becomes a tie, which would round up.
	a, b, c := Lanes{0x3f800001}, Lanes{0x337ffffe}, Lanes{0x3f800001}
	var d Lanes
	fma32(&d, &a, &b, &c, 0, 1)
	if d[0] != c[0] {
		t.Errorf("got %#x, want %#x", d[0], c[0])
	}
}

func BenchmarkSteps(b *testing.B) {
	for sources, texts := range [...]string{
		1: "mov.b32 cvt.s64.s32 cvt.rn.f32.s32 cvt.rzi.s32.f32 cvt.f64.f32 cvt.rn.f32.f64 neg.f32 sqrt.rn.f32 rcp.rn.f32 ex2.approx.ftz.f32",
		2: "add.s32 mul.wide.s32 mul.hi.u32 div.s32 min.s32 and.b32 shl.b32 shr.s32 setp.lt.s32 setp.lt.f32 " +
			"add.f32 mul.f32 div.rn.f32 max.f32 add.ftz.f32 add.f64 add.f16",
		3: "mad.lo.s32 selp.b32 fma.rn.f32 fma.rn.f64 fma.rn.ftz.f32 fma.rm.f32",
	} {
		for text := range strings.FieldsSeq(texts) {
			b.Run(text, func(b *testing.B) { benchmarkSteps(b, text, sources) })
		}
	}
}

func benchmarkSteps(b *testing.B, text string, sources int) {
	instruction, ok := lowerText(text, 1, sources)
	if !ok {
		b.Fatal("refused")
	}
	registers := make([]Lanes, 4-Temp1)
	at := func(s Slot) *Lanes { return &registers[s-Temp1] }
	for s := range Slot(4) {
		for i := range at(s) {
			x := math.Sqrt(float64(2 + i + 32*int(s)))
			at(s)[i] = math.Float64bits(x)&^(1<<32-1) | uint64(math.Float32bits(float32(x)))
		}
	}
	for b.Loop() {
		for _, s := range instruction.Steps {
			s.Op(at(s.D), at(s.A), at(s.B), at(s.C), 0, len(Lanes{}))
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(Lanes{})), "ns/lane")
}
