package plotting

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gpunb/gpunb/internal/timeline"
)

func TestLanesAreInNaturalOrderByDevice(t *testing.T) {
	var spans []Span
	for _, name := range []string{"w10", "w9b", "v", "w2", "w100000000000000000000", "w9", "w"} {
		spans = append(spans, Span{Lane: name, Device: map[bool]string{true: "z"}[name == "v" || name == "w9"]})
	}
	lanes, _ := lanesOf(spans)
	var got []string
	for _, l := range lanes {
		got = append(got, l.name)
	}
	if want := []string{"v", "w9", "w", "w2", "w9b", "w10", "w100000000000000000000"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheSimulatorIsLabelledWhateverItsName(t *testing.T) {
	for _, device := range []string{"", "sim", "cpu", "simulator", strings.Repeat("W", 500)} {
		chart := Timeline([]Span{{Device: device, Simulated: true, End: ms}})
		if labels := strings.Join(labelsOf(t, chart), "\n"); !strings.Contains(labels, "simulator") || !strings.Contains(chart.String(), "simulator") {
			t.Errorf("a simulator named %q has the labels\n%s", device, labels)
		}
	}
}

func TestALaneOnTwoDevicesIsOneRowThatNamesBoth(t *testing.T) {
	labels := labelsOf(t, Timeline([]Span{
		{Lane: "worker", Name: "unpack", Kind: timeline.Conversion, End: ms, Device: "sim", Simulated: true},
		{Lane: "worker", Name: "add", Start: ms, End: 2 * ms, Device: "xeon"},
	}))
	want := []string{"worker", "unpack (simulator)", "add", "xeon, with some steps on simulator · the simulator's time says nothing of a GPU's"}
	if got := labels[slices.Index(labels, "worker"):][:len(want)]; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheCPUIsNamedOnceBesideItsSimulator(t *testing.T) {
	lanes, _ := lanesOf([]Span{{Device: "cpu"}, {Device: "cpu"}, {Device: "cpu", Simulated: true}})
	if heading, _ := headingOf(lanes); heading != "cpu, with some steps on simulator" {
		t.Errorf("got %q", heading)
	}
}

func TestAnySpansGiveATimelineWithAScale(t *testing.T) {
	instant := rapid.OneOf(rapid.Int64(), rapid.Int64Range(0, 20), rapid.Int64Range(0, 1e9))
	rapid.Check(t, func(t *rapid.T) {
		spans := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Span {
			return Span{
				Lane: rapid.SampledFrom([]string{"", "a", "b"}).Draw(t, "lane"), Kind: timeline.Kind(rapid.Byte().Draw(t, "kind")),
				Start: time.Duration(instant.Draw(t, "start")), End: time.Duration(instant.Draw(t, "end")), Failed: rapid.Bool().Draw(t, "failed"),
			}
		}), 0, 8).Draw(t, "spans")
		before := slices.Clone(spans)
		chart := Timeline(spans)
		times := slices.DeleteFunc(labelsOf(t, chart), func(label string) bool { return !strings.HasSuffix(label, "s") })
		if len(times) < 2 || len(slices.Compact(slices.Clone(times))) < len(times) || strings.Contains(chart.String(), "at -") {
			t.Fatalf("%v has the ticks %q", chart, times)
		}
		if !slices.Equal(spans, before) {
			t.Fatal("the spans were changed")
		}
	})
}

func TestManySpansGiveASmallPicture(t *testing.T) {
	for note, span := range map[string]func(i int) Span{
		"how busy": func(i int) Span {
			return Span{Lane: fmt.Sprint(i % 4), Kind: timeline.Kind(i % 3), Start: time.Duration(i) * us, End: time.Duration(i+i%7) * us}
		},
		"some hide others": func(int) Span { return Span{End: ms, Failed: true} },
		"Only 64 of the 100,000 lanes": func(i int) Span {
			return Span{Lane: fmt.Sprint(i), End: ms, Simulated: i == 99_999}
		},
	} {
		spans := make([]Span, 100_000)
		for i := range spans {
			spans[i] = span(i)
		}
		markup, text := Timeline(spans).Display()
		if len(markup) > 200<<10 || !strings.Contains(markup, "image/svg") || !strings.Contains(text, note) {
			t.Errorf("want a small picture with the note %q, got %d bytes and\n%s", note, len(markup), text)
		}
		if spans[len(spans)-1].Simulated && !strings.Contains(text, "simulator") {
			t.Errorf("a device with one lane was crowded out:\n%s", text)
		}
	}
}

func TestZoomingBringsOutSingleSpans(t *testing.T) {
	spans := make([]Span, 10_000)
	for i := range spans {
		spans[i] = Span{Name: fmt.Sprint("task ", i), Start: time.Duration(i) * ms, End: time.Duration(i+1) * ms}
	}
	chart := Timeline(spans)
	chart.Plot().X.Min, chart.Plot().X.Max = 5.0005, 5.0035
	labels := labelsOf(t, chart)
	if !slices.Contains(labels, "task 5001") || !slices.Contains(labels, "5.0020 s") || slices.Contains(labels, "task 4999") {
		t.Errorf("got labels %q", labels)
	}
}

func BenchmarkTimeline(b *testing.B) {
	spans := crowd(100_000)
	for b.Loop() {
		Timeline(spans).Display()
	}
}
