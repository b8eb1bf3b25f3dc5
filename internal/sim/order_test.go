package sim_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/sim"
	"github.com/gpunb/gpunb/internal/sim/code"
)

// inlineKernel has its array's address in %rd0, the thread's index in %r0 and the block's in %r1.
func inlineKernel(t *testing.T, functions, body string) *sim.Kernel {
	t.Helper()
	m, err := sim.Load(sim.Source{PTX: ".version 8.0\n.target sm_75\n.address_size 64\n" + functions + `
		.entry k(.param .u64 a) { .reg .pred %p<4>; .reg .b32 %r<9>; .reg .b64 %rd<9>;
		ld.param.u64 %rd0, [a]; mov.u32 %r0, %tid.x; mov.u32 %r1, %ctaid.x;` + body + "}"})
	if err != nil {
		t.Fatal(err)
	}
	k, err := m.Kernel("k")
	if err != nil {
		t.Fatal(err)
	}
	return k
}

func launchOf(blocks, threads int) *sim.Launch {
	return &sim.Launch{
		Grid: [3]int{blocks, 1, 1}, Block: [3]int{threads, 1, 1}, Args: [][]byte{make([]byte, 8)}, StepLimit: 300_000,
		Arrays: []sim.Array{{Name: "a", ElemSize: 4, Address: 1 << 40, Data: make([]byte, 4096)}},
	}
}

func TestOutcomesDoNotDependOnTiming(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	for name, c := range map[string]struct {
		functions, body string
		blocks, threads int
		want            string
	}{
		"a race among more signals than a search follows": {"", `
			mad.wide.u32 %rd1, %r1, 4, %rd0; st.global.u32 [%rd1+8], 7; membar.gl; atom.global.add.u32 %r2, [%rd0], 1;
			setp.ne.u32 %p0, %r2, 598; @%p0 ret; ld.global.u32 %r3, [%rd1+12];`, 600, 1, "race"},
		"a hang that later blocks could use the steps up before": {"", `
			mad.lo.u32 %r3, %r1, 1000000, 45000; L: add.u32 %r2, %r2, 1; setp.lt.u32 %p0, %r2, %r3; @%p0 bra L; M: bra M;`, 8, 1, "hang"},
		"printing what a later block writes": {".extern .func (.param .b32 r) vprintf(.param .b64 f, .param .b64 l);", `
			setp.eq.u32 %p0, %r1, 0; @%p0 bra L; st.global.u8 [%rd0], 65; ret;
			L: add.u32 %r2, %r2, 1; setp.lt.u32 %p0, %r2, 20000; @%p0 bra L;
			{ .param .b64 f; .param .b64 l; .param .b32 z; st.param.b64 [f], %rd0; call (z), vprintf, (f, l); }`, 2, 1, ""},
		"a lane that votes until another has ended": {"", `
			setp.eq.u32 %p3, 0, 0; setp.ne.u32 %p0, %r0, 0; @%p0 bra B;
			A: vote.sync.ballot.b32 %r5, %p3, 3; setp.ne.u32 %p1, %r5, 1; @%p1 bra A; st.global.u32 [%rd0], 1; ret;
			B:` + strings.Repeat("vote.sync.ballot.b32 %r4, %p3, 3;", 15), 1, 2, ""},
		"a wait that calls a function with a loop": {
			".func f() { .reg .b32 %r; .reg .pred %p; mov.u32 %r, 0; L: add.u32 %r, %r, 1; setp.lt.u32 %p, %r, 3; @%p bra L; }", `
			setp.eq.u32 %p0, %r1, 0; @%p0 bra W; st.volatile.global.u32 [%rd0], 1; ret;
			W: mov.u64 %rd2, f; { s: .callprototype _ (); call %rd2, (), s; }
			ld.volatile.global.u32 %r2, [%rd0]; setp.eq.u32 %p1, %r2, 0; @%p1 bra W;`, 2, 1, ""},
	} {
		k := inlineKernel(t, c.functions, c.body)
		for range 10 {
			result, err := k.Run(t.Context(), launchOf(c.blocks, c.threads))
			got := result.Printed
			for _, f := range result.Findings {
				got += fmt.Sprint(f.Kind)
			}
			if err != nil || got != c.want {
				t.Fatalf("%s gives %q and the error %v, want %q", name, got, err, c.want)
			}
		}
	}
}

func TestWaitForAnotherLaunchCanBeInterrupted(t *testing.T) {
	k, l := inlineKernel(t, "", `L: add.u64 %rd2, %rd2, 1; setp.ne.u64 %p0, %rd2, 0; @%p0 bra L;`), launchOf(1, 1)
	first, stopFirst := context.WithCancel(t.Context())
	second, stopSecond := context.WithCancel(t.Context())
	stopSecond()
	l.StepLimit = 0
	l.Progress = func(int, int, code.Place) { // the first launch has the array now
		defer stopFirst()
		waiting := *l
		waiting.Progress = nil
		if _, err := k.Run(second, &waiting); !errors.Is(err, context.Canceled) || !strings.Contains(err.Error(), "another launch") {
			t.Errorf("the second launch gives %v", err)
		}
	}
	if _, err := k.Run(first, l); !errors.Is(err, context.Canceled) {
		t.Errorf("the first launch gives %v", err)
	}
}
