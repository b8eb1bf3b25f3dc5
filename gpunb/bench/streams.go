package bench

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/pool"
	"github.com/gpunb/gpunb/internal/timeline"
)

// Span is one piece of work on a timeline. It is the same type as task.Span and plotting.Span.
//
// Lane names the stream, and Name the kernel or the call. A copy between a slice and an array is named "upload" or
// "download", and has its Bytes. Start and End count from the first span's start. Device names where it ran, Simulated
// says that this was the simulator, and Failed that the call panicked.
type Span = timeline.Span

// Trace runs f, waits for all devices, and returns the work of gpunb's calls in that time, from all goroutines, in the
// order in which it started. plotting.Timeline draws it. Streams are numbered in the order of their first work.
//
// On a GPU each span lies between two events on its own stream. Trace adds no wait, so streams overlap as they do
// without it. A span starts when its stream reaches it, and so includes any wait for a busy processor or copy engine.
// A call that waits or compiles halfway has a span on each side of the gap. Without a GPU, work is done as it is queued,
// so one goroutine's streams never overlap.
//
// Trace panics if f is nil, or with a fault in the work that it waits for.
func Trace(f func()) []Span {
	if f == nil {
		refuseIn("Trace", "the function is nil")
	}
	work := device.Trace("Trace", f)
	names := laneNames{known: map[streamOf]string{}}
	spans := make([]Span, len(work))
	for i, w := range work {
		spans[i] = Span{
			Lane: names.of(streamOf{w.Device, w.Stream}), Name: strings.TrimPrefix(w.Name, "Launch "), Start: w.Start, End: w.End,
			Bytes: w.Bytes, Device: w.Device.Driver.Properties().Name, Simulated: w.Simulated, Failed: w.Failed,
		}
		if w.Bytes > 0 {
			spans[i].Kind = timeline.Transfer
		}
	}
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	for i := len(spans) - 1; i >= 0; i-- {
		spans[i].End -= spans[0].Start
		spans[i].Start -= spans[0].Start
	}
	return spans
}

// streamOf has a nil stream for the device's default one.
type streamOf struct {
	device *device.Device
	stream *pool.Stream
}

type laneNames struct {
	known             map[streamOf]string
	streams, defaults int
}

func (n *laneNames) of(s streamOf) string {
	switch {
	case n.known[s] != "":
	case s.stream != nil:
		n.streams++
		n.known[s] = "stream " + strconv.Itoa(n.streams)
	default:
		n.known[s] = "default"
		if n.defaults++; n.defaults > 1 {
			n.known[s] += " " + strconv.Itoa(n.defaults)
		}
	}
	return n.known[s]
}
