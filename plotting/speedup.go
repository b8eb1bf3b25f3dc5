package plotting

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gpunb/gpunb/gpunb/bench"
)

// SpeedUp charts how many times as fast each contender is as the result's baseline. A marker or a bar is hollow where
// noise may explain the difference. It is like [Times] in all else.
//
// A crossover is marked where a line passes from significantly slower to significantly faster, or back. Its place is an
// estimate, so a note gives the measured values between which it lies.
func SpeedUp(result *bench.Result, options ...Option) *Chart {
	v := newView("SpeedUp", result, options, 1, false)
	baseline := result.Baseline
	if baseline == "" && len(result.Measurements) > 0 {
		baseline = result.Measurements[0].Contender
	}
	// Each pair has its own clock, and in a merged result they may differ.
	clocks := map[bench.Clock]bool{}
	for _, m := range v.kept {
		if base, ok := result.BaselineOf(m); ok && m.Contender != baseline {
			clocks[m.SpeedUp(base).Clock] = true
		}
	}
	if v.clock = bench.WallClock; clocks[bench.DeviceClock] && clocks[bench.WallClock] {
		v.note("A pair that are both ranked by the device's clock are compared by it, and others by the wall clock.")
	} else if clocks[bench.DeviceClock] {
		v.clock = bench.DeviceClock
	}
	speedUp := measure{
		label: v.byClock("speed-up"), describe: describeRatio, kind: ratio,
		has: func(m bench.Measurement) bool { return m.Timed() && m.Contender != baseline },
		read: func(m bench.Measurement) (reading, string) {
			base, ok := result.BaselineOf(m)
			if !ok || !base.Timed() {
				return reading{}, "the baseline, " + brief(baseline) + ", has no time to compare with"
			}
			s := m.SpeedUp(base)
			if !isDrawable(s.Ratio) {
				return reading{}, "its time or the baseline's is not a number above zero"
			}
			return reading{value: s.Ratio, low: s.Low, high: s.High, doubtful: !s.Significant}, ""
		},
		levels: func(readings []reading) []level {
			var bases []reading
			for _, r := range readings {
				base, _ := result.BaselineOf(r.m)
				bases = append(bases, reading{m: base})
			}
			return []level{{joined("baseline, "+brief(baseline), measure{}.deviceOf(bases...)), 1}}
		},
	}
	if len(v.contenders.values) == 1 && v.contenders.values[0] == baseline {
		v.note("A speed-up needs a contender besides the baseline, %s.", brief(baseline))
	}
	return v.compare(append([]measure{speedUp}, v.inPlaceOfTimes()...))
}

// crossover is where a curve passes 1. It lies between two points that are significant, and near the step before one.
type crossover struct{ from, to, before int }

func crossoversOf(readings []reading) (found []crossover) {
	last := -1
	for i, r := range readings {
		if r.doubtful {
			continue
		}
		if faster := r.value > 1; last >= 0 && faster != (readings[last].value > 1) {
			step := slices.IndexFunc(readings[last:], func(r reading) bool { return r.value > 1 == faster })
			found = append(found, crossover{last, i, last + step})
		}
		last = i
	}
	return found
}

// markSpeedUps adds the crossovers, and explains hollow markers.
func (v *view) markSpeedUps(p *plot.Plot, curves []*curve) {
	const mostCrossovers = 6
	x, doubtful := v.across(), false
	_, logarithmic := p.X.Scale.(plot.LogScale)
	var places []float64
	for _, c := range curves {
		doubtful = doubtful || slices.ContainsFunc(c.readings, func(r reading) bool { return r.doubtful })
		for _, cross := range crossoversOf(c.readings) {
			a, b := c.points[cross.before-1], c.points[cross.before]
			share := math.Log(a.Y) / math.Log(a.Y/b.Y)
			at := a.X + share*(b.X-a.X)
			if logarithmic {
				at = a.X * math.Pow(b.X/a.X, share)
			}
			if places = append(places, at); len(places) > mostCrossovers {
				v.note("There are more crossovers than these.")
				continue
			}
			verb := map[bool]string{true: "overtakes", false: "falls behind"}[b.Y > 1]
			from, to := c.readings[cross.from].m, c.readings[cross.to].m
			who := inSentence(from.Contender)
			if variant := describe(from, v.varying(x)...); variant != "" {
				who += " (" + variant + ")"
			}
			v.note("%s %s the baseline between %s and %s.", who, verb, describe(from, x), x.label(x.of(to)))
		}
	}
	if doubtful {
		p.Legend.Add("hollow: within noise of the baseline", &plotter.Scatter{GlyphStyle: hollowed(draw.GlyphStyle{
			Color: quietGrey, Radius: 3.2, Shape: solidMarkers[0],
		})})
	}
	slices.Sort(places)
	p.Add(crossoverMarks(places))
}

// crossoverMarks drops a line from each crossover to the axis, and labels those that have room.
func crossoverMarks(places []float64) layer {
	return func(c draw.Canvas, p *plot.Plot) {
		free := c.Min.X
		for i, x := range places {
			at := place(c, p, plotter.XY{X: x, Y: 1})[0]
			if !c.Contains(at) {
				continue
			}
			c.StrokeLine2(draw.LineStyle{Color: inkGrey, Width: 0.8, Dashes: seriesDashes[2]}, at.X, c.Min.Y, at.X, at.Y+5)
			rough, _ := numberIn(strconv.FormatFloat(x, 'g', 2, 64))
			label := "crossover ≈ " + describeCount(rough)
			width := widthOf(textStyle(smallSize), label)
			left := at.X + 3
			if left+width > c.Max.X || i+1 < len(places) && left+width > c.X(p.X.Norm(places[i+1])) {
				left = at.X - 3 - width
			}
			if left >= free {
				write(c, smallSize, inkGrey, text.XLeft, vg.Point{X: left, Y: c.Min.Y + 7}, label)
				free = left + width
			}
			free = max(free, at.X)
		}
	}
}
