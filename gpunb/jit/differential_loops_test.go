package jit_test

import (
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/jit"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

// Each function below leaves its loop when i >= 2 and x < 0. Either test first holds within three passes, but the two may
// take longer to hold together. The tally makes NVRTC unroll the loop, which it then does for three passes only.

const goldenStep = -0x61c8864680b583eb

type tally [3]uint

func (d *tally) with(i uint) uint { return 100*i + d[0] }

func endsByBreak(i uint, x int, k uint32) uint {
	var d tally
	for ; i < 1000; i, x = i+1, x+goldenStep {
		if x < 0 && i >= 2 {
			break
		}
		d[k%3]++
	}
	return d.with(i)
}

func endsByNestedReturn(i uint, x int, k uint32) uint {
	var d tally
	for ; i < 1000; i, x = i+1, x+goldenStep {
		if x < 0 {
			if i >= 2 {
				return d.with(i)
			}
		}
		d[k%3]++
	}
	return 0
}

func endsInSwitch(i uint, x int, k uint32) uint {
	var d tally
passes:
	for ; i < 1000; i, x = i+1, x+goldenStep {
		switch {
		case x >= 0:
		case i >= 2:
			break passes
		}
		d[k%3]++
	}
	return d.with(i)
}

func endsByChosenNumber(i uint, x int, k uint32) uint {
	var d tally
	for ; i < 1000; i, x = i+1, x+goldenStep {
		n := uint(0)
		if x < 0 {
			n = i
		}
		if n >= 2 {
			break
		}
		d[k%3]++
	}
	return d.with(i)
}

func isLast(i uint, x int) bool { return x < 0 && i >= 2 }

func endsByCall(i uint, x int, k uint32) uint {
	var d tally
	for ; i < 1000 && !isLast(i, x); i, x = i+1, x+goldenStep {
		d[k%3]++
	}
	return d.with(i)
}

func endsByGoto(i uint, x int, k uint32) uint {
	var d tally
again:
	if i < 2 || x >= 0 {
		d[k%3]++
		if i, x = i+1, x+goldenStep; i < 1000 {
			goto again
		}
	}
	return d.with(i)
}

const loopEndings = 6

func endLoops(start int, k uint32) [loopEndings]uint {
	i, x := uint(start)&3, start*goldenStep
	return [...]uint{
		endsByBreak(i, x, k), endsByNestedReturn(i, x, k), endsInSwitch(i, x, k),
		endsByChosenNumber(i, x, k), endsByCall(i, x, k), endsByGoto(i, x, k),
	}
}

func endAllLoops(t jit.Thread, k uint32, out [][loopEndings]uint) {
	out[t.Global()] = endLoops(t.Global(), k)
}

func TestLoopsThatTwoTestsEndAreNotCutShort(t *testing.T) {
	nvrtctest.Require(t)
	got := make([][loopEndings]uint, 64)
	jit.MustCompile(endAllLoops).Launch(gpunb.Threads(len(got), len(got)), 0, got)
	for loop := range loopEndings {
		for start := range got {
			if want := endLoops(start, 0); got[start][loop] != want[loop] {
				t.Errorf("loop %d of endLoops(%d, 0) gives %d, want %d", loop, start, got[start][loop], want[loop])
				break
			}
		}
	}
}
