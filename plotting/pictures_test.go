package plotting

import (
	"errors"
	"maps"
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/gpunb/gpunb/gpunb/bench"
	"github.com/gpunb/gpunb/gpunb/task"
	"github.com/gpunb/gpunb/internal/timeline"
)

const us, ms = time.Microsecond, time.Millisecond

var awkwardNames = []string{`<script>alert("x")</script>`, "=1+1", `$x^2$ (a\b)`, "Σύνολο Привет", "排序 😀", "two\nlines\x01\xff", strings.Repeat("long ", 200)}

type point struct{ X, Y, Z float64 }

type particle struct {
	Alive bool
	Mass  float64
	ID    int16
	Pos   struct{ X, Y float32 }
}

func schedule() []Span {
	onGPU := func(lane, name string, kind timeline.Kind, start, end time.Duration) Span {
		return Span{Lane: lane, Name: name, Kind: kind, Start: start, End: end, Device: "sim", Simulated: true}
	}
	return []Span{
		{Lane: "cpu 10", Name: "reduce", Start: 5 * ms, End: 8 * ms, Device: "cpu", Failed: true},
		{Lane: "stream 0", Name: "to columns", Kind: timeline.Conversion, End: 2 * ms, Device: "cpu"},
		{Lane: "cpu 2", Name: "smooth", Start: 2 * ms, End: 6 * ms, Device: "cpu"},
		{Lane: "cpu 2", Name: "smooth", Start: 6 * ms, End: 9 * ms, Device: "cpu"},
		{Lane: "cpu 10", Name: "tiny", Start: ms, End: ms + us, Device: "cpu"},
		{Lane: "cpu 10", Name: "tiny", Kind: timeline.Conversion, Start: ms + us, End: ms + 2*us, Device: "cpu"},
		onGPU("stream 0", "upload", timeline.Transfer, 2*ms, 3200*us),
		onGPU("stream 0", "grow", timeline.Compute, 3200*us, 11*ms),
		onGPU("stream 0", "download", timeline.Transfer, 11*ms, 12*ms),
	}
}

// pipeline overlaps the copies and the sorts of some pieces on four streams.
func pipeline(pieces int) (spans []Span) {
	for i := range pieces {
		lane, start := "stream "+strconv.Itoa(1+i%4), time.Duration(i)*360*us
		spans = append(spans,
			Span{Lane: lane, Name: "upload", Kind: timeline.Transfer, Start: start, End: start + 357*us, Device: h100},
			Span{Lane: lane, Name: "Sort", Start: start + 360*us, End: start + 560*us, Device: h100},
			Span{Lane: lane, Name: "download", Kind: timeline.Transfer, Start: start + 562*us, End: start + 885*us, Device: h100})
	}
	return spans
}

// crowd has n short spans in bursts on two lanes, a long one and a failure.
func crowd(n int) []Span {
	spans := []Span{{Lane: "cpu 0", Name: "one long task", Start: 400 * ms, End: 600 * ms, Device: "cpu"}}
	for i := range n {
		start := time.Second / time.Duration(n) * time.Duration(i)
		s := Span{Lane: "cpu 1", Start: start, End: start + start/time.Duration(n), Device: "cpu", Failed: i == n/4}
		if i%4 == 3 && (start < 399*ms || start > 600*ms) {
			s.Lane = "cpu 0"
		} else if i%4 == 1 && start > 800*ms {
			s.Kind = timeline.Transfer
		}
		spans = append(spans, s)
	}
	return spans
}

func sampleCharts() map[string]*Chart {
	failed := measured("merge", 1<<20, 0)
	failed.Err = errors.New("wrong")
	sine := plot.New()
	sine.Add(plotter.NewFunction(math.Sin))
	sine.Title.Text, sine.X.Min, sine.X.Max, sine.Y.Min, sine.Y.Max = "Sine", 0, 6, -1, 1
	var namedSpans []Span
	namedTimes, namedLayout := &bench.Result{Title: awkwardNames[6]}, task.Layout{Type: awkwardNames[0]}
	for i, name := range awkwardNames {
		namedSpans = append(namedSpans, Span{Lane: name, Name: name, Device: name, End: time.Duration(i+3) * time.Second})
		namedTimes.Measurements = append(namedTimes.Measurements, measured(name, 10, time.Duration(i+1)*us), measured(name, 20, 9*us))
		namedLayout.Fields = append(namedLayout.Fields, task.Field{Name: name, Type: "int64", Offset: 8 * i, Size: 8})
		namedLayout.Size += 8
	}
	return map[string]*Chart{
		"wrap": Wrap(sine),
		"times": Times(&bench.Result{Title: "Sorting", Measurements: []bench.Measurement{
			measured("radix", 1<<10, 9*us), measured("radix", 1<<15, 200*us), measured("radix", 1<<20, 8*ms),
			measured("merge", 1<<10, 30*us), measured("merge", 1<<15, 2*ms), failed,
		}}),
		"times_empty":    chartOf(),
		"times_names":    Times(namedTimes),
		"timeline":       Timeline(schedule()),
		"timeline_empty": Timeline(nil),
		"timeline_one":   Timeline([]Span{{}}),
		"timeline_odd": Timeline([]Span{
			{Lane: "a", Name: "outer", End: 90 * us}, {Lane: "a", Name: "inner", Kind: timeline.Transfer, Start: 20 * us, End: 50 * us},
			{Lane: "b", Name: "reversed", Start: 40 * us, End: 10 * us}, {Lane: "b", Name: "unknown", Kind: 9, Start: 60 * us, End: 80 * us},
		}),
		"timeline_streams": Timeline(pipeline(12)),
		"timeline_crowd":   Timeline(crowd(100_000)),
		"timeline_names":   Timeline(namedSpans),
		"layouts":          Layouts(task.LayoutOf[point]()),
		"layouts_padded":   Layouts(task.LayoutOf[particle]()),
		"layouts_many": Layouts(task.LayoutOf[struct {
			V [22]uint16
			W [3]float64
		}]()),
		"layouts_number": Layouts(task.LayoutOf[int16]()),
		"layouts_names":  Layouts(namedLayout),
	}
}

func TestPictures(t *testing.T) {
	charts := sampleCharts()
	maps.Copy(charts, resultCharts())
	maps.Copy(charts, arrayCharts())
	for name, chart := range charts {
		t.Run(name, func(t *testing.T) { checkGolden(t, name, chart) })
	}
}
