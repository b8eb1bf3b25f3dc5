package plotting

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gpunb/gpunb/internal/timeline"
	"github.com/gpunb/gpunb/internal/units"
)

const (
	maxLanes, maxDevices = 64, 16
	// maxTracks is how many overlapping spans a lane sets one under another.
	maxTracks = 4
	// maxBars is how many spans a lane draws one by one.
	maxBars = 300
)

// lane is a row of a timeline.
type lane struct {
	name string
	// device is where it computes, and devices are all that it uses: a GPU's worker may convert its data on the CPU.
	device  device
	devices []device
	bars    []bar // by start
	tracks  int
	end     float64
}

type device struct {
	name      string
	simulated bool
}

// String names the device, and says so if it is the simulator.
func (d device) String() string {
	name := brief(d.name)
	switch {
	case !d.simulated || strings.Contains(name, "simulator"):
		return name
	case name == "" || name == "sim" || name == "cpu": // the simulator runs nowhere else
		return "simulator"
	}
	return "simulator on " + name
}

func compareDevices(a, b device) int {
	return cmp.Or(cmp.Compare(strings.ToLower(a.String()), strings.ToLower(b.String())), cmp.Compare(a.name, b.name))
}

// bar is a span in seconds from the timeline's first start.
type bar struct {
	name       string
	device     device
	start, end float64
	track      int
	kind       timeline.Kind
	failed     bool
	elsewhere  bool // than on its lane's device
}

// lanesOf sorts spans into the lanes to draw, from the top down, and notes what the picture will not show as it is.
func lanesOf(spans []Span) (lanes []*lane, notes []string) {
	if len(spans) == 0 {
		return nil, []string{"There are no spans to draw."}
	}
	origin := slices.MinFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) }).Start
	byName, reversed := map[string]*lane{}, 0
	for _, s := range spans {
		l := byName[s.Lane]
		if l == nil {
			l = &lane{name: s.Lane}
			byName[s.Lane] = l
		}
		if s.End < s.Start {
			s.End = s.Start
			reversed++
		}
		// As unsigned numbers these differences cannot overflow.
		start, end := float64(uint64(s.Start-origin))/1e9, float64(uint64(s.End-origin))/1e9
		l.bars = append(l.bars, bar{name: s.Name, device: device{s.Device, s.Simulated}, start: start, end: end, kind: s.Kind, failed: s.Failed})
		l.end = max(l.end, end)
	}
	for _, l := range byName {
		l.findDevices()
	}
	if reversed > 0 {
		notes = append(notes, fmt.Sprintf("Drawn with no length, because the end is before the start: %s.", units.Plural(reversed, "span")))
	}
	lanes = chooseLanes(slices.Collect(maps.Values(byName)))
	if len(lanes) < len(byName) {
		notes = append(notes, fmt.Sprintf("Only %d of the %s lanes are drawn.", len(lanes), units.Count(len(byName))))
	}
	var crowded, hidden bool
	for _, l := range lanes {
		hidden = l.assignTracks() || hidden
		crowded = crowded || len(l.bars) > maxBars
	}
	if crowded {
		notes = append(notes, "Where a lane has too many spans to draw, the height of the colour shows how busy it was.")
	}
	if hidden {
		notes = append(notes, fmt.Sprintf("More than %d spans overlap in a lane, so some hide others.", maxTracks))
	}
	return lanes, notes
}

// findDevices takes as the lane's own the device on which it computed most often, or else the first by name.
func (l *lane) findDevices() {
	computed := map[device]int{}
	for _, b := range l.bars {
		count := computed[b.device]
		if b.kind == timeline.Compute {
			count++
		}
		computed[b.device] = count
	}
	l.devices = slices.SortedFunc(maps.Keys(computed), compareDevices)
	l.device = slices.MaxFunc(l.devices, func(a, b device) int { return cmp.Compare(computed[a], computed[b]) })
}

// headingOf names the device of some lanes, which is the same for all, and the others that they use.
func headingOf(lanes []*lane) (heading string, simulated bool) {
	own := lanes[0].device
	var others []device
	for _, l := range lanes {
		others = append(others, l.devices...)
	}
	simulated = slices.ContainsFunc(others, func(d device) bool { return d.simulated })
	slices.SortFunc(others, compareDevices)
	others = slices.DeleteFunc(slices.Compact(others), func(d device) bool { return d == own || d == device{} })
	heading = cmp.Or(own.String(), "no device named")
	if len(others) > 0 {
		heading += ", with some steps on " + others[0].String()
	}
	if len(others) > 1 {
		heading += " and elsewhere"
	}
	return heading, simulated
}

// chooseLanes orders lanes by name with those of a device together. If there are too many, each device keeps a fair share.
func chooseLanes(all []*lane) []*lane {
	slices.SortFunc(all, func(a, b *lane) int {
		return cmp.Or(compareNaturally(a.name, b.name), cmp.Compare(a.name, b.name))
	})
	var devices []device
	byDevice := map[device][]*lane{}
	for _, l := range all {
		if byDevice[l.device] == nil {
			devices = append(devices, l.device)
		}
		byDevice[l.device] = append(byDevice[l.device], l)
	}
	devices = devices[:min(len(devices), maxDevices)]
	for share := maxLanes; ; share-- {
		var chosen []*lane
		for _, d := range devices {
			chosen = append(chosen, byDevice[d][:min(share, len(byDevice[d]))]...)
		}
		if len(chosen) <= maxLanes {
			return chosen
		}
	}
}

// compareNaturally compares runs of digits as the numbers that they spell.
func compareNaturally(a, b string) int {
	const digits = "0123456789"
	for a != "" && b != "" {
		restA, restB := strings.TrimLeft(a, digits), strings.TrimLeft(b, digits)
		var order int
		if len(restA) < len(a) && len(restB) < len(b) {
			x, y := strings.TrimLeft(a[:len(a)-len(restA)], "0"), strings.TrimLeft(b[:len(b)-len(restB)], "0")
			order = cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(x, y))
		} else {
			order, restA, restB = cmp.Compare(a[0], b[0]), a[1:], b[1:]
		}
		if order != 0 {
			return order
		}
		a, b = restA, restB
	}
	return cmp.Compare(len(a), len(b))
}

// assignTracks sorts the bars and gives each the first track that is free. It reports whether the tracks ran out.
func (l *lane) assignTracks() (ranOut bool) {
	slices.SortStableFunc(l.bars, func(a, b bar) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
	var freeAt []float64
	for i := range l.bars {
		b := &l.bars[i]
		b.track = slices.IndexFunc(freeAt, func(end float64) bool { return end <= b.start })
		if b.track < 0 && len(freeAt) < maxTracks {
			b.track, freeAt = len(freeAt), append(freeAt, 0)
		} else if b.track < 0 {
			b.track, ranOut = slices.Index(freeAt, slices.Min(freeAt)), true
		}
		freeAt[b.track] = max(freeAt[b.track], b.end)
	}
	l.tracks = len(freeAt)
	return ranOut
}
