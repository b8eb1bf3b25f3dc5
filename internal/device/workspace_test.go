package device

import (
	"bytes"
	"errors"
	"testing"

	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/pool"
)

// busyGPU has streams that work until a test says otherwise, and memory that starts as rubbish.
type busyGPU struct {
	*fakeGPU
	idle      map[driver.Stream]bool
	clearings int
}

func newBusy(t *testing.T) (*Device, *busyGPU) {
	_, fake := newFake(t)
	g := &busyGPU{fakeGPU: fake, idle: map[driver.Stream]bool{}}
	return New(g), g
}

func (g *busyGPU) Idle(s driver.Stream) (bool, error) { return g.idle[s], nil }

func (g *busyGPU) Alloc(size int) (driver.Memory, error) {
	m, err := g.fakeGPU.Alloc(size)
	copy(m.Host, bytes.Repeat([]byte{0xff}, size))
	return m, err
}

func (g *busyGPU) Zero(dst driver.Memory, s driver.Stream) error {
	g.clearings++
	return g.fakeGPU.Zero(dst, s)
}

func boardOn(d *Device, s *pool.Stream, size int) (board driver.Memory, epoch uint64) {
	d.Do("Scan", s, func(c *Call) { board, epoch = c.Board(size) })
	return board, epoch
}

func isZero(m driver.Memory) bool { return bytes.Count(m.Host, []byte{0}) == m.Size }

func TestBoardIsClearedOnlyWhenEpochsRunOut(t *testing.T) {
	d, g := newBusy(t)
	board, first := boardOn(d, nil, boardBytes)
	if first != 1 || !isZero(board) {
		t.Fatalf("a new board has epoch %d, or is not clear", first)
	}
	board.Host[boardBytes-1] = 1
	d.workspaces.spare[0].epoch = lastEpoch - 1
	if _, epoch := boardOn(d, nil, 8); epoch != lastEpoch || g.clearings != 1 {
		t.Errorf("got epoch %d after %d clearings", epoch, g.clearings)
	}
	if _, epoch := boardOn(d, nil, 8); epoch != 1 || !isZero(board) {
		t.Errorf("the epoch after the last is %d, or the whole board was not cleared", epoch)
	}
	if large, epoch := boardOn(d, nil, boardBytes+8); epoch != 1 || large.Size != boardBytes+8 || !isZero(large) {
		t.Errorf("a large board has epoch %d and %d bytes, or is not clear", epoch, large.Size)
	}
}

func TestBoardGoesToAnotherStreamOnlyWhenItsWorkIsDone(t *testing.T) {
	d, g := newBusy(t)
	one, two, three := &pool.Stream{Handle: 1}, &pool.Stream{Handle: 2}, &pool.Stream{Handle: 3}
	first, _ := boardOn(d, nil, 8)
	for i, step := range []struct {
		stream *pool.Stream
		idle   driver.Stream
		same   bool
	}{{one, 0, true}, {one, 0, true}, {two, 0, false}, {one, 0, true}, {three, 1, true}, {one, 0, false}} {
		g.idle = map[driver.Stream]bool{step.idle: true}
		if board, epoch := boardOn(d, step.stream, 8); board.Overlaps(first) != step.same || step.same == (epoch == 1) {
			t.Errorf("step %d got the first board: %t, with epoch %d", i, board.Overlaps(first), epoch)
		}
	}
}

func TestCallsOnOneStreamShareNothingWhileBothRun(t *testing.T) {
	d, _ := newBusy(t)
	s := &pool.Stream{Handle: 1}
	d.Do("outer", s, func(outer *Call) {
		board, _ := outer.Board(8)
		result := outer.Result(8)
		d.Do("inner", s, func(inner *Call) {
			if other, _ := inner.Board(8); other.Overlaps(board) || inner.Result(8).Overlaps(result) {
				t.Error("two calls have the same memory")
			}
		})
	})
}

func TestARefusedCallGivesItsWorkspaceBack(t *testing.T) {
	d, _ := newBusy(t)
	_ = failureOf(func() {
		d.Do("Scan", nil, func(c *Call) {
			c.Board(8)
			panic(errors.New("refused"))
		})
	})
	if _, epoch := boardOn(d, nil, 8); epoch != 2 {
		t.Errorf("the next call has epoch %d", epoch)
	}
}

func TestAwaitWaitsAndReadsOnlyItsOwnBytes(t *testing.T) {
	d, g := newBusy(t)
	for i, want := range []uint64{0x0707070707070707, 0x07} {
		d.Do("Reduce", &pool.Stream{Handle: 1}, func(c *Call) {
			result := c.Result([]int{8, 1}[i])
			copy(result.Host, bytes.Repeat([]byte{7}, 8))
			if got := c.Await(result); got != want || g.syncs != i+1 {
				t.Errorf("got %#x after %d waits, want %#x", got, g.syncs, want)
			}
		})
	}
}
