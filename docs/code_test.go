package docs_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

const preludeName = "prelude"

// preludes has the names that a page's fragments take as given, written as a cell. A whole cell does not see the variables.
var preludes = map[string]string{
	"docs/display.md":    "type headline string",
	"docs/exercises.md":  "%%\nvar answer string",
	"docs/go-kernels.md": "%%\nvar a, b *gpunb.Array[float32]; var d *gpunb.Array[float64]; var ns *gpunb.Array[int]",
	"docs/plotting.md":   "%%\nvar result, here, saved *bench.Result; var keys, steps, pixels *gpunb.Array[float32]",
	"docs/results.md":    "%%\nvar result *bench.Result; var sweep bench.Sweep",
	"docs/tasks.md":      "%%\nvar fill, double, square, add task.Codelet; var a, b, c *task.Handle[Point]",
}

var (
	otherLanguages = []string{"", "text", "sh", "python", "json"}
	looksLikeCode  = regexp.MustCompile(`(?m):=|^%%$|^func |__global__|\b(gpunb|bench|data|jit|lab|plotting|task)\.[A-Z]\w*[(\[{]`)
)

// mislabelled keeps code from slipping past the compilers, under another label or none.
func mislabelled(p page) (problems []string) {
	for _, b := range p.blocks {
		compiled := b.language == "go" || b.language == "cuda"
		if !compiled && (!slices.Contains(otherLanguages, b.language) || looksLikeCode.MatchString(b.text)) {
			problems = append(problems, p.problem(b.line-1, "label this block go or cuda; what is neither takes one of %q", otherLanguages))
		}
	}
	for i, line := range p.prose {
		indented := strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
		if indented && looksLikeCode.MatchString(inlineCode.ReplaceAllString(line, "")) {
			problems = append(problems, p.problem(i+1, "put this code between fences"))
		}
	}
	return problems
}

func (l *library) checkGo(p page) []string {
	_, problems := l.typeCheck(p, preludes[p.path])
	return append(problems, mislabelled(p)...)
}

func TestGoCompiles(t *testing.T) {
	for _, p := range readPages(t) {
		report(t, requireLibrary(t).checkGo(p))
	}
}

func TestWrongGoIsFound(t *testing.T) {
	const first = "```go\nconst n = 4\n%%\na := gpunb.Iota[int](n)\ngpunb.Show(a)\n```\n" // six lines
	for _, c := range []struct{ text, want string }{
		{"```go\nb := gpunb.Sorted(a)\n```\n```go\nb := a.Len()\nfmt.Println(b + n)\n```", ""},
		{"```go\n\ngpunb.Shout(a)\n```", "p.md:9: undefined: gpunb.Shout"},
		{"```go\na.Slice(1)\n```", "p.md:8: not enough arguments"},
		{"```go\n%%\ngpunb.Show(a)\n```", "p.md:9: undefined: a"},
		{"```go\n%%\nb := n\n```", "p.md:9: declared and not used: b"},
		{"```go\ngpunb.Show(a))\n```", "p.md:8: expected"},
		{"```go\nfunc f() int {\n\treturn \"\"\n}\n```", "p.md:9: cannot use"},
		{"```go\nimport \"github.com/gpunb/gpunb/none\"\n```", "p.md:8: could not import"},
		{"```go\ngorgonia.Do(func() error { return cu.MemsetD32(gorgonia.Ptr(a), 9) })\n```", "p.md:8: not enough arguments"},
		{"```\ngpunb.Shout(a)\n```", "p.md:7: label this block"},
		{"```go ignore\nshout()\n```", "p.md:7: label this block"},
		{"\n    gpunb.Shout(a)", "p.md:8: put this code"},
	} {
		requireOnly(t, requireLibrary(t).checkGo(parsePage("p.md", first+c.text)), c.want)
	}
}
