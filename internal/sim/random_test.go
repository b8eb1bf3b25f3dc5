package sim_test

import (
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/report"
	"github.com/gpunb/gpunb/internal/sim"
)

var randomKernels = flag.Int("kernels", 200, "the number of random kernels in each test")

const (
	randomValues = 5 // registers, and words of local memory
	randomFuel   = 6 // jumps back in each call
	randomDepth  = 3 // of calls
)

// modelCall is one thread's call of a function, as the reference runs it.
type modelCall struct {
	pc          int
	r, local    [randomValues]uint32
	p           [2]bool
	fuel, depth int
	outer       *[randomValues]uint32 // the caller's local memory
	out         *uint32
	exited      *bool
}

// statement is some PTX, and what it does in one thread.
type statement struct {
	ptx string
	run func(c *modelCall)
}

// randomKernel is the kernel's statements, and then each device function's.
type randomKernel struct {
	*rand.Rand
	functions [][]statement
	meeting   string // a collective that changes no value; two kinds could wait for each other
	wild      bool
}

func newRandomKernel(seed int, wild bool) *randomKernel {
	k := &randomKernel{Rand: rand.New(rand.NewPCG(uint64(seed), 1)), wild: wild}
	k.functions = make([][]statement, 2+k.IntN(3))
	k.meeting = oneOf(k, "", "bar.sync 0;", "bar.warp.sync -1;", "shfl.sync.idx.b32 %r1, %r1, %lane, 31, -1;")
	for f := range k.functions {
		length := 3 + k.IntN(30)
		for at := range length {
			k.functions[f] = append(k.functions[f], k.statement(at, length))
		}
	}
	return k
}

func oneOf[T any](k *randomKernel, choices ...T) T { return choices[k.IntN(len(choices))] }

func (k *randomKernel) statement(at, length int) statement {
	d, a, b, p, n := k.IntN(randomValues), k.IntN(randomValues), k.IntN(randomValues), k.IntN(2), k.Uint32N(1000)
	guard, holds := "", func(*modelCall) bool { return true }
	if g := k.IntN(2); k.IntN(3) > 0 {
		not := oneOf(k, "", "!")
		guard, holds = fmt.Sprintf("@%s%%p%d", not, g), func(c *modelCall) bool { return c.p[g] == (not == "") }
	}
	target, callee := k.IntN(length+1), 1+k.IntN(len(k.functions)-1)
	fill := strings.NewReplacer("<d>", fmt.Sprintf("%%r%d", d), "<a>", fmt.Sprintf("%%r%d", a), "<b>", fmt.Sprintf("%%r%d", b),
		"<p>", fmt.Sprintf("%%p%d", p), "<n>", fmt.Sprint(n), "<guard>", guard,
		"<target>", fmt.Sprint("$L", target), "<next>", fmt.Sprint("$L", at+1), "<callee>", fmt.Sprint("f", callee))
	always := func(ptx string, run func(c *modelCall)) statement { return statement{fill.Replace(ptx), run} }
	guarded := func(ptx string, run func(c *modelCall)) statement {
		return always(ptx, func(c *modelCall) {
			if holds(c) {
				run(c)
			}
		})
	}
	const index = "rem.u32 %t, <a>, 5; "
	switch kind := k.IntN(24); {
	case k.wild && kind%6 == 0:
		return always(k.wildAccess(), nil)
	case kind < 3:
		return always("mov.u32 <d>, <a>;", func(c *modelCall) { c.r[d] = c.r[a] })
	case kind == 3:
		return always("mov.u32 <d>, <n>;", func(c *modelCall) { c.r[d] = n })
	case kind == 4:
		return guarded("<guard> mov.u32 <d>, <a>;", func(c *modelCall) { c.r[d] = c.r[a] })
	case kind < 7:
		return guarded("<guard> mad.lo.u32 <d>, <a>, <n>, <b>;", func(c *modelCall) { c.r[d] = c.r[a]*n + c.r[b] })
	case kind < 10:
		return guarded("<guard> setp.lt.u32 <p>, <a>, <b>;", func(c *modelCall) { c.p[p] = c.r[a] < c.r[b] })
	case kind == 10:
		return guarded(index+"mad.wide.u32 %at, %t, 4, %SP; <guard> st.local.u32 [%at], <b>;", func(c *modelCall) { c.local[c.r[a]%5] = c.r[b] })
	case kind == 11:
		return guarded(index+"mad.wide.u32 %at, %t, 4, %SP; <guard> ld.local.u32 <d>, [%at];", func(c *modelCall) { c.r[d] = c.local[c.r[a]%5] })
	case kind == 12:
		return always(index+"mad.wide.u32 %at, %t, 4, %outer; mov.u32 %t, <d>; ld.u32 <d>, [%at]; st.u32 [%at], %t;", func(c *modelCall) {
			cell := &c.outer[c.r[a]%5]
			c.r[d], *cell = *cell, c.r[d]
		})
	case kind == 13:
		return guarded("ld.global.u32 %t, [%out]; mad.lo.u32 %t, %t, 31, <a>; <guard> st.global.u32 [%out], %t;", func(c *modelCall) { *c.out = *c.out*31 + c.r[a] })
	case kind == 14 && k.meeting != "":
		return always("<guard> "+k.meeting, func(*modelCall) {})
	case kind == 15 && k.IntN(2) == 0:
		return guarded("<guard> ret;", func(c *modelCall) { c.pc = length + 1 })
	case kind == 15 && guard != "":
		return guarded("<guard> exit;", func(c *modelCall) { *c.exited = true })
	case kind == 16 || kind == 17:
		call := oneOf(k, "<guard> call (z), <callee>, (v, w, x, y);", "<guard> call (z), <callee>, (v, w, x, y);",
			"mov.u64 %at, <callee>; shape: .callprototype (.param .b32 _) _ "+randomPrototype+"; <guard> call (z), %at, (v, w, x, y), shape;")
		return guarded(`setp.eq.u32 %q, %depth, 0; @%q bra <next>; sub.u32 %t, %depth, 1;
			{ .param .align 4 .b8 v[8]; .param .b32 w; .param .b64 x; .param .b64 y; .param .b32 z;
			st.param.b32 [v+4], <b>; st.param.b32 [v], <a>; st.param.b32 [w], %t; st.param.b64 [x], %out;
			cvta.local.u64 %at, %SP; st.param.b64 [y], %at; `+call+" <guard> ld.param.b32 <d>, [z]; }", func(c *modelCall) {
			if c.depth > 0 {
				c.r[d] = k.model(callee, &modelCall{depth: c.depth - 1, outer: &c.local, out: c.out, exited: c.exited}, c.r[a], c.r[b])
			}
		})
	case target > at:
		return guarded("<guard> bra <target>;", func(c *modelCall) { c.pc = target })
	}
	back := oneOf(k, "setp.lt.s32 %q, %fuel, 0; @%q bra <next>; <guard> bra <target>;",
		"setp.ne.u32 %q, 0, 0; <guard> setp.ge.s32 %q, %fuel, 0; @%q bra <target>;")
	return always("sub.s32 %fuel, %fuel, 1; "+back, func(c *modelCall) {
		if c.fuel--; c.fuel >= 0 && holds(c) {
			c.pc = target
		}
	})
}

// wildAccess starts from an address in any space, and moves it a little, a lot, or to another object.
func (k *randomKernel) wildAccess() string {
	if size := 1 << k.IntN(4); k.IntN(4) == 0 { // just inside or outside an array's ends
		return fmt.Sprintf("st.u%d [%%other+%d], -1;", 8*size, oneOf(k, -size, 0, guardedViews[1].size-size, guardedViews[1].size))
	}
	return fmt.Sprintf("mov.u64 %%at, %s; %s %s", oneOf(k, "%out", "%out", "%other", "%SP", "%outer", "tile", "dynamic", "table", "0"),
		fmt.Sprintf(oneOf(k, "mad.wide.s32 %%at, <a>, %d, %%at;", "add.u64 %%at, %%at, %d;", "sub.u64 %%at, %%at, %d;", "xor.b64 %%at, %%at, %d;"),
			uint64(1)<<k.IntN(oneOf(k, 4, 12, 64))),
		fmt.Sprintf(oneOf(k, "st%s.u8 [%%at+%d], <n>;", "st%s.v4.u32 [%%at+%d], {<a>, <b>, <n>, 1};", "st%s.u64 [%%at+%d], -1;",
			"ld%s.v2.u32 {<d>, <b>}, [%%at+%d];", "atom%s.add.u32 <d>, [%%at+%d], 1;"),
			oneOf(k, "", "", ".global", ".shared", ".local"), oneOf(k, 0, 0, 16, 1016, 1020, -16)))
}

// model runs a function in one thread, and returns its result. The text below does the same.
func (k *randomKernel) model(function int, c *modelCall, x, y uint32) uint32 {
	c.r, c.p, c.fuel = [...]uint32{x, y, x * y, 77, x}, [...]bool{x%2 == 0, x < y}, randomFuel
	c.local = c.r
	body := k.functions[function]
	for c.pc < len(body) && !*c.exited {
		c.pc++
		body[c.pc-1].run(c)
	}
	if c.pc > len(body) || *c.exited {
		return y
	}
	*c.out = *c.out*31 + (c.r[0] ^ c.r[1])
	return c.r[2]
}

const (
	randomPrototype = "(.param .align 4 .b8 _[8], .param .b32 _, .param .b64 _, .param .b64 _)"
	randomHeading   = ".func (.param .b32 result) f%d(.param .align 4 .b8 pair[8], .param .b32 depth, .param .b64 out, .param .b64 outer)"
	randomVariables = `{ .reg .pred %p<2>, %q; .reg .b32 %r<5>, %t, %lane, %fuel, %depth; .reg .b64 %SP, %at, %out, %other, %outer;
		.local .align 4 .b8 depot[20]; mov.u64 %SP, depot;`
	kernelStart = `mov.u32 %r0, %tid.x; mov.u32 %r1, %ctaid.x; mad.lo.u32 %r0, %r1, 40, %r0; mul.lo.u32 %r1, %r0, 37; and.b32 %r1, %r1, 127;
		ld.param.u64 %out, [a]; mad.wide.u32 %out, %r0, 4, %out; ld.param.u64 %other, [b]; cvta.local.u64 %outer, %SP;`
	functionStart = `ld.param.u32 %r0, [pair]; ld.param.u32 %r1, [pair+4]; ld.param.u32 %depth, [depth]; st.param.b32 [result], %r1;
		ld.param.u64 %out, [out]; ld.param.u64 %outer, [outer];`
	bodyStart = `mul.lo.u32 %r2, %r0, %r1; mov.u32 %r3, 77; mov.u32 %r4, %r0; mov.u32 %lane, %laneid;
		and.b32 %t, %r0, 1; setp.eq.u32 %p0, %t, 0; setp.lt.u32 %p1, %r0, %r1;`
	bodyEnd = "ld.global.u32 %t, [%out]; xor.b32 %r0, %r0, %r1; mad.lo.u32 %t, %t, 31, %r0; st.global.u32 [%out], %t;"
)

// source gives each statement a line. In a debugging build whose lines have no return, jumps to the end stay jumps.
func (k *randomKernel) source(debug bool) sim.Source {
	var text strings.Builder
	line := func(parts ...string) { text.WriteString(strings.Join(parts, " ") + "\n") }
	target := "sm_75"
	if debug {
		target += ", debug"
	}
	line(".version 8.0\n.target", target)
	line(".address_size 64\n.file 1 \"k.cu\"")
	line(".shared .align 16 .b8 tile[100]; .extern .shared .align 16 .b8 dynamic[]; .const .align 16 .b8 table[40];")
	for f := 1; f < len(k.functions); f++ {
		line(fmt.Sprintf(randomHeading, f), ";")
	}
	lines := 0
	for f, body := range k.functions {
		end := "st.param.b32 [result], %r2;"
		if f == 0 {
			end = ""
			line(".entry k(.param .u64 a, .param .u64 b)", randomVariables, kernelStart, fmt.Sprintf("mov.u32 %%depth, %d;", randomDepth))
		} else {
			line(fmt.Sprintf(randomHeading, f), randomVariables, functionStart)
		}
		line(bodyStart, fmt.Sprintf("mov.u32 %%fuel, %d;", randomFuel))
		for i := range randomValues {
			line(fmt.Sprintf("st.local.u32 [%%SP+%d], %%r%d;", 4*i, i))
		}
		for at, s := range body {
			lines++
			line(fmt.Sprintf("$L%d: .loc 1 %d 1\n", at, lines), s.ptx)
		}
		line(fmt.Sprintf("$L%d:", len(body)), bodyEnd, end, "ret; }")
	}
	return sim.Source{PTX: text.String(), Files: map[string]string{"k.cu": strings.Repeat("\n", lines)}}
}

var randomLaunch = sim.Launch{Grid: [3]int{2, 1, 1}, Block: [3]int{40, 1, 1}, SharedBytes: 50}

func TestRandomKernelsAgreeWithOneThreadAtATime(t *testing.T) {
	for seed := range *randomKernels {
		k := newRandomKernel(seed, false)
		source := k.source(seed%2 == 0)
		got := runGuarded(t, source, randomLaunch)
		if got.err != nil || slices.ContainsFunc(got.result.Findings, func(f report.Finding) bool { return f.Kind != report.DivergentBarrier }) {
			t.Fatalf("seed %d: got %+v, %v from\n%s", seed, got.result, got.err, source.PTX)
		}
		for thread := range uint32(randomLaunch.Grid[0] * randomLaunch.Block[0]) {
			c := &modelCall{depth: randomDepth, out: new(uint32), exited: new(bool)}
			c.outer = &c.local
			k.model(0, c, thread, thread*37&127)
			if value := binary.LittleEndian.Uint32(got.memory[guardedViews[0].start+4*int(thread):]); value != *c.out {
				t.Fatalf("seed %d: thread %d gives %d, want %d, in\n%s", seed, thread, value, *c.out, source.PTX)
			}
		}
	}
}

func TestWildAddressesStayInside(t *testing.T) {
	caught, kernels := 0, *randomKernels/2 // as each runs twice
	for seed := range kernels {
		launch := randomLaunch
		launch.Count = true
		got := runGuardedTwice(t, newRandomKernel(seed, true).source(seed%2 == 0), launch)
		if got.err != nil {
			t.Fatalf("seed %d: %v", seed, got.err)
		}
		if got.result.Fatal() {
			caught++
		}
	}
	if caught == 0 || caught == kernels {
		t.Errorf("%d of %d kernels made a bad access; want some of each kind", caught, kernels)
	}
}
