package main

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/units"
)

// traffic is the least bytes that any method must move: within the device, where each input is read once and each output
// is written once, and up to the device and down from it.
type traffic struct{ device, up, down int }

const wordBytes = 4

// words is the traffic of reading or writing n words on the device.
func words(n int) traffic { return traffic{device: n * wordBytes} }

// speeds has the bytes a second of each kind of traffic.
type speeds struct{ device, up, down float64 }

// measureSpeeds times a copy on the device that no cache holds, and copies from and to pinned memory.
func measureSpeeds(stream *gpunb.Stream, samples int) speeds {
	r, on := &round{stream: stream}, gpunb.On(stream)
	defer r.free()
	speed := func(n int, run func()) float64 {
		medians, _ := alternate(samples, r.timed(side{func() {}, run, func() error { return nil }})) // only a check can fail
		return float64(n*wordBytes) / medians[0].Seconds()
	}
	from, to, pinned := zeros[uint32](r, huge), zeros[uint32](r, huge), gpunb.Pinned[uint32](large)
	into, part := gpunb.Into(to), to.Slice(0, large)
	return speeds{
		device: speed(2*huge, func() { from.Clone(into, on) }),
		up:     speed(large, func() { part.CopyFrom(pinned, on) }),
		down:   speed(large, func() { part.CopyTo(pinned, on) }),
	}
}

// floor is the time that the traffic takes, in microseconds. Data that stays in the cache can beat it.
func (s speeds) floor(t traffic) float64 {
	return 1e6 * (float64(t.device)/s.device + float64(t.up)/s.up + float64(t.down)/s.down)
}

// table prints rows as they are raced, and counts the bad ones.
type table struct {
	out           io.Writer
	speeds        speeds
	short, failed int
}

func (t *table) printHead() {
	fmt.Fprintf(t.out, "The floor is the least traffic at this run's speeds: a device copy reads and writes %s, and pinned memory\n"+
		"goes up at %s and down at %s.\n\n", units.Bandwidth(t.speeds.device), units.Bandwidth(t.speeds.up), units.Bandwidth(t.speeds.down))
	fmt.Fprintln(t.out, "| gpunb | Peer | n | gpunb, µs | Peer, µs | Floor, µs | Speed over the peer's | Target |\n|---|---|--:|--:|--:|--:|--:|---|")
}

// race prints a family's rows at the round's size, or why they failed.
func (t *table) race(f family, r *round) {
	err := attempt(func() error {
		defer r.free()
		for _, row := range f.rows(r) {
			if ours, theirs, err := r.measure(row); err != nil {
				t.printFailure(row.name+" against "+row.peerName, sizeName(r.n), err)
			} else {
				t.printRow(row, r.n, ours, theirs, f.targets[r.n])
			}
		}
		return nil
	})
	if err != nil {
		t.printFailure(f.name, sizeName(r.n), err)
	}
}

func (t *table) printRow(row row, n int, ours, theirs time.Duration, target float64) {
	ratio, verdict := row.work*float64(theirs)/float64(ours), ""
	if target > 0 {
		verdict = fmt.Sprint(target)
	}
	if ratio < target {
		t.short++
		verdict += " **short**"
	}
	fmt.Fprintf(t.out, "| %s | %s | %s | %.1f | %.1f | %.1f | %.2f | %s |\n",
		row.name, row.peerName, sizeName(n), microseconds(ours), microseconds(theirs), t.speeds.floor(row.least), ratio, verdict)
}

func (t *table) printFailure(name, size string, err error) {
	t.failed++
	oneCell := strings.ReplaceAll(strings.Join(strings.Fields(err.Error()), " "), "|", `\|`)
	fmt.Fprintf(t.out, "| %s | | %s | | | | | **failed**: %s |\n", name, size, oneCell)
}

func microseconds(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }
