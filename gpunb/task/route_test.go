package task

import (
	"testing"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/history"
	"github.com/gpunb/gpunb/internal/schedule"
)

// Part of each column takes a copy of its own, while structs take one in all.
func TestPiecesOfWideStructsConvertOnTheGPU(t *testing.T) {
	r := Register(freshScheduler(t), make([][20]float32, 1)).handle.copies.routes[schedule.GPU]
	r.simulated = false
	whole, _ := r.choose(100, 100)
	piece, _ := r.choose(100, 1000)
	if whole != schedule.CPU || piece != schedule.GPU {
		t.Errorf("the whole is converted on side %d and a piece on side %d, want the CPU and the GPU", whole, piece)
	}
}

func TestTransferIsLearnedCopyByCopy(t *testing.T) {
	s := freshScheduler(t)
	h := Register(s, make([][32]float32, 200), ConvertOn(OnCPU, OnCPU))
	s.Run(Codelet{GPU: func(*gpunb.Stream, *Columns[[32]float32]) {}}, Read(h.Pieces(2)[0]))
	if times := h.handle.copies.routes[schedule.GPU].transferTimes; !times.Tried(100*4) || times.Tried(100*4*32) {
		t.Error("32 short copies were taken for one long one")
	}
}

func TestSlowFirstTransferIsNotBelieved(t *testing.T) {
	const bytes, slow = 1 << 20, 50 * time.Millisecond
	times := new(history.Model)
	for run := 1; run <= history.Enough; run++ {
		times.Add(bytes, slow)
		if got := transferSpeed.expect(times, bytes); (got == slow) != (run == history.Enough) {
			t.Errorf("after %d slow runs it expects %v", run, got)
		}
	}
}

func TestEachShapeHasItsOwnTimes(t *testing.T) {
	s, c := freshScheduler(t), Codelet{GPU: func(*gpunb.Stream) {}}
	plain := s.learned(&c, schedule.GPU).Times[schedule.GPU]
	c.Shape = func(n int) gpunb.Config { return gpunb.Threads(n, 1) }
	if s.learned(&c, schedule.GPU).Times[schedule.GPU] == plain {
		t.Error("a codelet with a Shape shares the times of one without")
	}
}
