package display

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/gpunb/gpunb/internal/report"
)

const (
	// mostCounted is the most lines of a file that are listed for their counts alone.
	mostCounted = 200
	// longestUnelided is the longest stretch of idle lines that is listed between others.
	longestUnelided = 6
	longestLine     = 240
)

// sourceFile is a file with what is known about its lines, by their numbers.
type sourceFile struct {
	name  string
	text  []string
	lines map[int]*sourceLine
}

type sourceLine struct {
	findings []int
	advised  bool
	counts   report.Counts
}

// annotate returns the files that r refers to, those with findings first.
func annotate(r Inspection) (files []sourceFile) {
	at := func(name string, line int) *sourceLine {
		if line <= 0 {
			return &sourceLine{}
		}
		i := slices.IndexFunc(files, func(f sourceFile) bool { return f.name == name })
		if i < 0 {
			i, files = len(files), append(files, sourceFile{name: name, lines: map[int]*sourceLine{}})
			files[i].text = slices.Collect(strings.Lines(r.Sources[name]))
		}
		if files[i].lines[line] == nil {
			files[i].lines[line] = &sourceLine{}
		}
		return files[i].lines[line]
	}
	for i, f := range r.Findings {
		for _, line := range []*sourceLine{at(f.File, f.Line), at(otherFile(f), f.OtherLine)} {
			line.findings = slices.Compact(append(line.findings, i+1))
		}
	}
	for _, l := range r.Lines {
		if l.Counts != (report.Counts{}) {
			report.Add(&at(l.File, l.Line).counts, &l.Counts)
		}
	}
	for _, a := range r.Advice {
		at(a.File, a.Line).advised = true
	}
	return files
}

// trimmed returns line n without its indentation, or nothing if there is no such line.
func (f sourceFile) trimmed(n int) string {
	if n < 1 || n > len(f.text) {
		return ""
	}
	return strings.TrimSpace(f.text[n-1])
}

func (f sourceFile) startsWith(n int, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(f.trimmed(n), p) })
}

func (f sourceFile) startsFunction(n int) bool {
	line := f.trimmed(n)
	isCUDA := strings.Contains(line, "__global__") || strings.Contains(line, "__device__")
	return isCUDA && !f.startsWith(n, "//", "*") || f.startsWith(n, "func ")
}

// listed returns the numbers of the lines worth showing, in order.
func (f sourceFile) listed() []int {
	const context, longestPreamble = 2, 8
	kept := map[int]bool{}
	keepWithComments := func(n int) {
		kept[n] = true
		for above := n - 1; n-above <= longestPreamble && f.startsWith(above, "//", "/*", "* ", "*/", "template", "#pragma"); above-- {
			kept[above] = true
		}
	}
	busiest := slices.SortedFunc(maps.Keys(f.lines), func(a, b int) int {
		return cmp.Or(f.lines[b].counts.Instructions-f.lines[a].counts.Instructions, a-b)
	})
	for rank, n := range busiest {
		if rank >= mostCounted && f.lines[n].findings == nil && !f.lines[n].advised {
			continue
		}
		keepWithComments(n)
		if n > len(f.text) {
			continue
		}
		start := n
		for start > 0 && !f.startsFunction(start) {
			start--
		}
		for above := max(n-context, start+1); above < n; above++ {
			kept[above] = true
		}
		for s := start; start > 0 && s < min(n, start+longestPreamble); s++ {
			if keepWithComments(s); strings.Contains(f.trimmed(s), "{") {
				break
			}
		}
		for below := n + 1; f.startsWith(below, "}") || below <= n+context && f.trimmed(below) != "" && !f.startsFunction(below); below++ {
			kept[below] = true
		}
	}
	var numbers []int
	for _, n := range slices.Sorted(maps.Keys(kept)) {
		if last := len(numbers) - 1; last >= 0 && n <= len(f.text) && n-numbers[last]-1 <= longestUnelided {
			numbers = append(numbers, between(numbers[last]+1, n)...)
		}
		numbers = append(numbers, n)
	}
	return numbers
}

// code returns the text of the given lines, without the indentation that they share.
func (f sourceFile) code(numbers []int) []string {
	lines, shared := make([]string, len(numbers)), longestLine
	for i, n := range numbers {
		if f.trimmed(n) != "" {
			lines[i] = visible(strings.TrimRight(f.text[n-1], " \t\r\n"))
			shared = min(shared, indentation(lines[i]))
		}
	}
	for i, n := range numbers {
		if lines[i] = Clip(lines[i][min(shared, len(lines[i])):], longestLine); n > len(f.text) {
			lines[i] = "(no source)"
		}
	}
	return lines
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// visible expands the tabs of a line and replaces what would steer a terminal.
func visible(line string) string {
	const tabWidth = 4
	var shown []rune
	for _, r := range line {
		switch {
		case r == '\t':
			shown = append(shown, []rune(strings.Repeat(" ", tabWidth-len(shown)%tabWidth))...)
		case unicode.IsControl(r):
			shown = append(shown, unicode.ReplacementChar)
		default:
			shown = append(shown, r)
		}
	}
	return string(shown)
}
