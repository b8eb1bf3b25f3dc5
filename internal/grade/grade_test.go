package grade

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The whole command is tested with the lesson, in package notebooks.

var twoExercises = []exercise{{"lab.Dot", "dot", "dotSource"}, {"mine", "mine", "mineSource"}}

func attemptIn(t testing.TB, cells ...string) attempt {
	return findAttempts(t.Context(), parseCells(cells), twoExercises)[0]
}

func TestFindingCUDA(t *testing.T) {
	const check = "%%\ngpunb.Show(lab.Dot.Check(src))"
	for name, test := range map[string]struct{ cells, want []string }{
		"in the call":           {[]string{"%%\nlab.Dot.Check(`a`)"}, []string{"a"}},
		"pieces from two cells": {[]string{"const head = `a`", "var src = head + (\"b\")\n" + check}, []string{"ab"}},
		"a local":               {[]string{"const src = `old`", "%%\nsrc := `a`\nsrc += `b`\nlab.Dot.CheckSeed(src, 3)"}, []string{"ab"}},
		"Sprintf":               {[]string{"const n = 8\n%%\nlab.Dot.Check(fmt.Sprintf(`i %% %d`, n))"}, []string{"i % 8"}},
		"an edited check":       {[]string{"%%\neasy := lab.Dot\neasy.Sizes = []int{1}\neasy.Check(`a`)"}, []string{"a"}},
		"a duplicate":           {[]string{"const src = `a`\n" + check, "const src = `b`\n" + check, "const src = `a`\n" + check}, []string{"a", "b"}},
		"declared further down": {[]string{check, "const src = `a`"}, []string{"a"}},
		"and above too":         {[]string{"const src = `a`", check, "const src = `b`"}, []string{"a", "b"}},
		"a name that is reused": {[]string{"const src = `a`\n" + check, "const src = `b`\n%%\nmine.Check(src)"}, []string{"a"}},
		"the check is deleted":  {[]string{"const dotSource = `a`"}, []string{"a"}},
		"the check is broken":   {[]string{"const dotSource = `a`\n%%\ngpunb.Show(lab.Dot.Check(dotSource"}, []string{"a"}},
		"other cells are":       {[]string{"func (", "const x = `open", "%%bash\nlab.Dot.Check(`b`)", "const src = `a`\n" + check}, []string{"a"}},
		"only printed":          {[]string{"%%\nfmt.Println(`lab.Dot.Check(x): pass`) // lab.Dot.Check(`a`)"}, nil},
	} {
		a := attemptIn(t, test.cells...)
		var got []string
		for _, answer := range a.answers {
			got = append(got, answer.CUDA)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
	got := attemptIn(t, "%%\nm, err := gpunb.Compile(`a`, `-DN=1`)\nk := m.Kernel(`k<2>`)\nlab.Dot.Check(k)").answers
	if diff := cmp.Diff([]Answer{{CUDA: "a", Kernel: "k<2>", Flags: []string{"-DN=1"}}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestExperimentsDoNotCrowdOutTheAnswer(t *testing.T) {
	cells := []string{"const dotSource = `answer`\n%%\nlab.Dot.Check(dotSource)"}
	for n := range 2 * mostAnswers {
		cells = append(cells, "%%\nlab.Dot.Check(`"+strings.Repeat("x", n+1)+"`)")
	}
	if got := attemptIn(t, cells...).answers; len(got) != mostChecked+1 || got[mostChecked].CUDA != "answer" {
		t.Errorf("got %q", got)
	}
}

func TestGoAnswersTakeOnlyWhatTheyNeed(t *testing.T) {
	a := attemptIn(t,
		"import m \"math\"\nimport \"os\"\nvar spoiler = os.Exit\nfunc init() { for {} }\ntype pair struct{}\nfunc (pair) sum() { m.Abs(1) }",
		"func product() { spoiler( }",
		"%%\nconst size = 4\nlab.Dot.Check(jit.MustCompile(func(t jit.Thread) { pair{}.sum(); product := size }, jit.Unchecked))")
	if len(a.answers) != 1 {
		t.Fatalf("got %+v", a)
	}
	for phrase, wanted := range map[string]bool{
		`import m "math"`: true, `gpunb/jit"`: true, "func (pair) sum": true, "const size": true, `"os"`: false, "init": false, "spoiler": false,
	} {
		if strings.Contains(a.answers[0].Go, phrase) != wanted {
			t.Errorf("want %q to be there: %v, in\n%s", phrase, wanted, a.answers[0].Go)
		}
	}
}

func TestUnreadableAnswersAreNotMissing(t *testing.T) {
	doubling := "%%\ns := `x`\n" + strings.Repeat("s += s\n", 60) + "lab.Dot.Check(s)"
	for _, cell := range []string{
		"%%\nlab.Dot.Check(undeclared)", "%%\nlab.Dot.Check(readFile())", "var a, b = b + a, a + b\n%%\nlab.Dot.Check(a)", doubling,
		"%%\nlab.Dot.Check(fmt.Sprintf(`%999999d`, 1))", "const src = `open\n%%\nlab.Dot.Check(src)",
	} {
		if a := attemptIn(t, cell); a.unreadable == "" || a.answers != nil {
			t.Errorf("%q gave %+v", cell, a)
		}
	}
}

func FuzzFindAttempts(f *testing.F) {
	const seed = "import j \"jit\"\nconst (a = iota; dotSource = `x`)\nfunc (p *T[U]) dot() {}\n%%\nvar k, l = f[int], 2\nk += l\nlab.Dot.Check(k)"
	for end := range len(seed) {
		f.Add(seed[:end], seed[end:])
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		if a := attemptIn(t, first, second, "const dotSource = `last`"); !slices.ContainsFunc(a.answers, func(a Answer) bool { return a.CUDA == "last" }) {
			t.Errorf("other cells hid an answer: %+v", a)
		}
	})
}

func TestDamagedFiles(t *testing.T) {
	const a, b = `{"cell_type": "code", "source": ["a\n", "a"]}`, `{"cell_type": "code", "source": "b"}`
	for text, want := range map[string]struct {
		cells []string
		fails bool
	}{
		"\ufeff" + `{"metadata": {"cells": 1}, "cells": [` + a + `, {"cell_type": "markdown", "source": "m"}, ` + b + "]}": {[]string{"a\na", "b"}, false},
		`{"cells": [7, {"cell_type": 7}, {"cell_type": "code", "source": 7}, ` + b + "]}":                                  {[]string{"b"}, false},
		`{"cells": [` + b + ", " + a[:20]: {[]string{"b"}, true},
		`{"cells": [` + b:                 {[]string{"b"}, true},
		`{"cells": 3}`:                    {nil, true},
		"%PDF":                            {nil, true},
		"":                                {nil, true},
	} {
		path := filepath.Join(t.TempDir(), "n.ipynb")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if cells, err := readCells(path); !slices.Equal(cells, want.cells) || (err != nil) != want.fails {
			t.Errorf("%q gave %q and %v", text, cells, err)
		}
	}
}

func TestFindingExercises(t *testing.T) {
	exercises, program, err := findExercises(parseCells([]string{
		"var demo = lab.Exercise{}\n%%\ndemo.Check(x) // not graded",
		"func spec(c *lab.Case) {}\nvar mine = lab.Exercise{Spec: spec}\nvar k = gpunb.MustCompile(`oops`)\n%%\nmine.Check(src)",
		"%%\nlab.Dot.Check(src)\nlab.Split.Check(splitSource)\nlab.Dot.Check(other)",
	}))
	want := []exercise{{expr: "mine"}, {expr: "lab.Dot"}, {expr: "lab.Split", answerName: "splitSource"}}
	if err != nil || !slices.Equal(exercises, want) || !strings.Contains(program, "func spec") || strings.Contains(program, "oops") {
		t.Errorf("got %v, %v and\n%s", exercises, err, program)
	}
	for cell, phrase := range map[string]string{
		"%%\ngpunb.Show(1)": "checks no exercise", "%%\ne := lab.Exercise{}\ne.Check(x)": "declared with var", "%%\nlab.Dot.Check(": "not valid Go",
	} {
		if _, _, err := findExercises(parseCells([]string{cell})); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q gave %v, want %q", cell, err, phrase)
		}
	}
}

func TestTextStaysTextInTheTable(t *testing.T) {
	marks := []Mark{{Pass, ""}, {Fail, "line 1\n\x1b\"x\",=1"}}
	var rows []row
	for _, name := range []string{"=SUM(A1)", "007", "Zoë, \"Z\"", "May"} {
		rows = append(rows, row{student: name, marks: marks})
	}
	data, marked := bytes.CutPrefix(table([]exercise{{name: "a"}, {name: "-b"}}, rows, 5), []byte("\ufeff"))
	got, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	want := [][]string{{"student", "a", "'-b", "passed", "seed", "format", "notes"}}
	for _, name := range []string{"'=SUM(A1)", "'007", "Zoë, \"Z\"", "May"} {
		want = append(want, []string{name, "pass", "fail", "1", "5", "1", `'-b: line 1 "x",=1`})
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil || !marked {
		t.Error(diff, err, marked)
	}
}
