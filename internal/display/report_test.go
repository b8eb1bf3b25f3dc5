package display

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gpunb/gpunb/internal/report"
)

func ran(file string, line int, c report.Counts) report.LineCounts {
	c.Instructions, c.ActiveLanes = 2, 64
	return report.LineCounts{File: file, Line: line, Counts: c}
}

func requireText(t *testing.T, text string, present, absent []string) {
	t.Helper()
	for _, part := range slices.Concat(present, absent) {
		if want := slices.Contains(present, part); strings.Contains(text, part) != want {
			t.Errorf("%q should be there: %v\n%s", part, want, text)
		}
	}
}

func requireFit(t rapid.TB, text string) {
	t.Helper()
	for line := range strings.SplitSeq(text, "\n") {
		if width(line) > 120 {
			t.Fatalf("a line has %d columns:\n%s", width(line), line)
		}
	}
}

func TestReportMarksBothLinesOfARaceAndWastefulCounts(t *testing.T) {
	scattered := report.Counts{Stores: report.Traffic{Requests: 1, Sectors: 32, Bytes: 128}}
	got := Report(Inspection{
		Kernel: "k", Shape: "1 block of 32 threads", Threads: 32, Total: scattered,
		Sources:  map[string]string{"k.cu": "\t__global__ void k() {\r\n\t\ts[i] = 1;\r\n\t\tout[i*n] = s[0];\r\n\t}\r\n"},
		Findings: []report.Finding{{Kind: report.Race, File: "k.cu", Line: 3, OtherLine: 2, Count: 31, Message: "What.", Cure: "How."}},
		Advice:   []report.Advice{{File: "k.cu", Line: 3, Message: "Scattered."}, {Message: "Few threads."}},
		Lines:    []report.LineCounts{ran("k.cu", 3, scattered)},
	})
	want := `✗ k: 1 finding · simulated · 1 block of 32 threads
  [1] race · line 3 and line 2 · 31 times
      What.
      Cure: How.

                                  active    global  sectors a
                                   lanes  requests    request
        1  __global__ void k() {
   [1]  2      s[i] = 1;
  [1]◆  3      out[i*n] = s[0];     100%         1        *32
        4  }

  Active lanes: the share of a warp's 32 threads that ran the line. A request is one warp's load, store or atomic. A
  sector is 32 bytes; 32 neighbouring floats fill 4. * marks wasteful values.

  Totals
  Arithmetic     0 flops by 32 threads
  Global memory  128 B asked for, 1 KiB moved in 32 sectors

  Advice
  ◆ line 3: Scattered.
  ◆ Few threads.`
	if diff := cmp.Diff(want, got.Text); diff != "" {
		t.Error(diff)
	}
	var tinted []string
	for _, cell := range elements(t, got.HTML, "td") {
		if strings.Contains(attribute(cell, "style"), "background-color") && cell.PrevSibling != nil {
			tinted = append(tinted, textOf(cell))
		}
	}
	if want := []string{"2", "s[i] = 1;", "3", "out[i*n] = s[0];", "32"}; !slices.Equal(tinted, want) {
		t.Errorf("the tinted cells are %q, want %q", tinted, want)
	}
}

func TestReportKeepsAGoKernelsSignature(t *testing.T) {
	source := "func k(t jit.Thread) {\n" + strings.Repeat("\tidle()\n", 40) + "\twork()\n}\n"
	text := Report(Inspection{Sources: map[string]string{"k.go": source}, Lines: []report.LineCounts{ran("k.go", 42, report.Counts{})}}).Text
	requireText(t, text, []string{"func k(t jit.Thread) {", "work()"}, nil)
}

func TestReportElidesIdleLines(t *testing.T) {
	source := strings.Repeat("__global__ void other() {}\n", 3000) + "// About k.\n__global__ void k(int a,\n  int b) {\n" +
		strings.Repeat("  idle();\n", 40) + "  // Why.\n  if (a) {\n    work();\n  }\n}\n__global__ void next() {}\n"
	text := Report(Inspection{
		Sources: map[string]string{"k.cu": source},
		Lines:   []report.LineCounts{ran("k.cu", 3046, report.Counts{}), ran("gone.h", 7, report.Counts{Flops: 5})},
	}).Text
	requireText(t, text,
		[]string{"no findings", "k.cu", "3001  // About k.", "int b) {", "⋮ 40 lines", "// Why.", "3048  }", "gone.h", "7  (no source)"},
		[]string{"other", "idle", "next", "barriers"})
}

func TestReportStaysSmall(t *testing.T) {
	r := Inspection{Sources: map[string]string{"k.cu": strings.Repeat("x++;\n", 5000)}, Printed: strings.Repeat("hello\n", 5000)}
	for line := range 5000 {
		r.Lines = append(r.Lines, ran("k.cu", line+1, report.Counts{}))
	}
	r.Findings = slices.Repeat([]report.Finding{{Kind: report.Hang, File: "k.cu", Line: 4000}}, 50)
	got := Report(r)
	requireText(t, got.Text, []string{"[50] hang", "[1,2+48]  4000", "less busy lines", "4,990 more lines"}, []string{"3000"})
	requireText(t, got.HTML, []string{"45 more findings", "4,800 more lines"}, []string{">3000<"})
}

func TestReportFitsATerminal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, count, line := rapid.StringOfN(rapid.RuneFrom([]rune("aé \t}")), 0, 400, -1), rapid.IntRange(0, 1e10), rapid.IntRange(-1, 6)
		n := count.Draw(t, "count")
		requireFit(t, Report(Inspection{
			Sources:  map[string]string{"k.cu": strings.Join(rapid.SliceOfN(text, 0, 5).Draw(t, "source"), "\n")},
			Findings: []report.Finding{{File: "k.cu", Line: line.Draw(t, "line"), Message: text.Draw(t, "message")}},
			Printed:  text.Draw(t, "printed"),
			Lines: []report.LineCounts{ran("k.cu", line.Draw(t, "line"), report.Counts{
				DivergentBranches: n, Barriers: n, Flops: n, BankConflicts: n, Loads: report.Traffic{Requests: n, Sectors: n},
			})},
		}).Text)
	})
}

func strided(shared bool, size, lanes, stride, cost, least int) report.Request {
	r := report.Request{Shared: shared, Verb: "load", Size: size, Cost: cost, Least: least}
	for lane := range lanes {
		i := lane * stride
		r.Lanes = append(r.Lanes, report.LaneAccess{Lane: lane, Array: "a", Index: i, Element: fmt.Sprintf("a[%d]", i), Offset: i * size})
	}
	return r
}

func TestRequestsShowThePattern(t *testing.T) {
	twoArrays := strided(false, 4, 2, 0, 2, 1)
	twoArrays.Lanes[1].Array, twoArrays.Lanes[1].Element = "b", "b[0]"
	for _, c := range []struct {
		request report.Request
		want    []string
	}{
		{strided(false, 4, 32, 1, 4, 4), []string{"\ncoalesced: 32 lanes load 128 bytes from 4 sectors\n", "D ████████ a[24]"}},
		{strided(false, 4, 32, 64, 32, 4), []string{"from 32 sectors; 4 would do", "f █······· a[1984]"}},
		{strided(false, 16, 3, 1, 2, 2), []string{"29 lanes idle", "sector   A  A  B  ·", "B ████···· a[2]"}},
		{strided(false, 1, 32, 2, 2, 1), []string{"B ▄▄▄▄▄▄▄▄ a[32]"}},
		{strided(false, 4, 2, -1, 2, 1), []string{"A ·······█ a[-1]  B █······· a[0]"}},
		{twoArrays, []string{"8 bytes", "A █······· a[0]  B █······· b[0]"}},
		{strided(true, 4, 32, 0, 1, 1), []string{"broadcast: 32 lanes load the same 4 bytes in 1 pass\n"}},
		{strided(true, 4, 32, 2, 2, 1), []string{"2-way bank conflict", "lanes    0  ·  1", "\n        16    17"}},
		{strided(true, 4, 32, 32, 32, 1), []string{"32-way bank conflict", "words   32\n"}},
		{strided(true, 16, 32, 1, 4, 4), []string{"no bank conflict", "lanes    0  0  0  0  1"}},
		{report.Request{}, []string{"no request"}},
	} {
		text := Requests(3, "x = a[i];", "warp 0", []report.Request{c.request}, 0).Text
		requireText(t, text, c.want, nil)
		requireFit(t, text)
	}
}

func TestReportKeepsUserTextAsText(t *testing.T) {
	const text = hostileText
	request := report.Request{Verb: text, Size: 4, Lanes: []report.LaneAccess{{Array: text, Element: text}}}
	shared := request
	shared.Shared = true
	markup := Report(Inspection{
		Kernel: text, Shape: text, Sources: map[string]string{text: text}, Notes: []string{text}, Printed: text,
		Findings: []report.Finding{{File: text, Line: 1, OtherFile: "b", OtherLine: 1, Message: text, Cure: text}},
		Advice:   []report.Advice{{File: text, Line: 1, Message: text}},
		Picture:  Requests(1, text, text, []report.Request{request, shared}, 2),
	}).HTML
	requireText(t, markup, []string{"2 more requests"}, []string{"<script", "<i ", "onclick='"})
	requireInert(t, markup)
}
