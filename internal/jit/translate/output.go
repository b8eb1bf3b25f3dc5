package translate

import (
	_ "embed"
	"fmt"
	"go/token"
	"slices"
	"strings"
)

var (
	//go:embed support/values.h
	valuesHeader string
	//go:embed support/checks.h
	checksHeader string
	//go:embed support/numbers.h
	numbersHeader string
	//go:embed support/thread.h
	threadHeader string
)

// support returns the helpers in namespace go, under a file name that the simulator does not take for the user's.
// It leaves out the parts that the source does not use, as reading them would delay a first launch.
func (p *program) support(source string) string {
	uses := func(prefixes string) bool {
		return slices.ContainsFunc(strings.Fields(prefixes), func(prefix string) bool { return strings.Contains(source, "go::"+prefix) })
	}
	text := "#line 1 \"gpunb/go.h\"\n" + valuesHeader
	switch {
	case uses("lane atomic shuffle digits character"):
		text += numbersHeader + threadHeader
	case uses("rounded min max complex math bits"):
		text += numbersHeader
	}
	if len(p.checks) > 0 {
		text += checksHeader
	}
	return text
}

// A line is a line of CUDA, with the place in the Go source that it comes from.
type line struct {
	depth int
	text  string
	pos   token.Pos
}

func (l line) String() string { return strings.Repeat("  ", l.depth) + l.text + "\n" }

func (p *program) source() []line {
	var all []line
	for _, part := range [][]line{p.constantLines, p.structLines(), p.prototypeLines, p.functionLines} {
		if all = append(all, part...); len(all) > 0 && all[len(all)-1].text != "" {
			all = append(all, line{})
		}
	}
	return all[:len(all)-1]
}

func plain(lines []line) string {
	var b strings.Builder
	if slices.ContainsFunc(lines, func(l line) bool { return strings.Contains(l.text, "go::") }) {
		b.WriteString("// The names in go:: are small helpers that keep Go's meaning.\n")
	}
	for _, l := range lines {
		b.WriteString(l.String())
	}
	return b.String()
}

func (p *program) lined(lines []line) string {
	var b strings.Builder
	for _, l := range lines {
		if l.text == "" {
			continue
		}
		if !l.pos.IsValid() {
			l.pos = p.Func.Pos()
		}
		at := p.Fset.Position(l.pos)
		fmt.Fprintf(&b, "#line %d %s\n%s", at.Line, quote(at.Filename), l)
	}
	return b.String()
}

// quote returns a C string literal.
func quote(s string) string {
	var b strings.Builder
	for i := range len(s) {
		switch c := s[i]; {
		case c == '"' || c == '\\' || c == '?' && i > 0 && s[i-1] == '?':
			b.WriteString(`\` + s[i:i+1])
		case c == '\n':
			b.WriteString(`\n`)
		case c == '\t':
			b.WriteString(`\t`)
		case c < ' ' || c > '~':
			fmt.Fprintf(&b, `\%03o`, c)
		default:
			b.WriteByte(c)
		}
	}
	return `"` + b.String() + `"`
}

func (f *function) emit(format string, args ...any) {
	f.lines = append(f.lines, line{f.depth, fmt.Sprintf(format, args...), f.pos})
}

// capture returns what write emits, and emits nothing.
func (f *function) capture(write func()) []line {
	outer, depth := f.lines, f.depth
	f.lines, f.depth = nil, 0
	write()
	captured := f.lines
	f.lines, f.depth = outer, depth
	return captured
}

func (f *function) replay(lines []line) {
	for _, l := range lines {
		l.depth += f.depth
		f.lines = append(f.lines, l)
	}
}

// block emits a head, and a body in braces.
func (f *function) block(head string, body func()) {
	f.emit("%s", strings.TrimSpace(head+" {"))
	pos := f.pos
	f.depth++
	f.scoped(body)
	f.depth--
	f.pos = pos
	f.emit("}")
}

func (f *function) lastLine() *line { return &f.lines[len(f.lines)-1] }
