package compiler

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gpunb/gpunb/internal/cusource"
)

const (
	maxDetails   = 6 // lines of one diagnostic, such as its candidate overloads
	maxLineShown = 160
)

// A diagnostic is one error or warning.
type diagnostic struct {
	file         string // "" if it has no place
	line, column int    // the column is 0 if it is not known
	isError      bool
	message      string
	details      []string
	sourceLine   string
}

func scannerDiagnostic(e *cusource.Error) diagnostic {
	return diagnostic{file: e.File, line: e.Line, column: e.Column, isError: true, message: e.Message, sourceLine: e.Text}
}

// String returns the place and the message, then the source line with a caret, then the details.
func (d diagnostic) String() string {
	lines := []string{d.message}
	if !d.isError {
		lines[0] = "warning: " + lines[0]
	}
	if d.file != "" {
		lines[0] = fmt.Sprintf("%s:%d: %s", d.file, d.line, lines[0])
	}
	if strings.TrimSpace(d.sourceLine) != "" {
		lines = append(lines, d.excerpt()...)
	}
	for _, detail := range d.details[:min(len(d.details), maxDetails)] {
		lines = append(lines, "  "+detail)
	}
	return strings.Join(lines, "\n")
}

func (d diagnostic) excerpt() []string {
	// Controls, tabs among them, become single spaces, so that the caret lines up wherever this is shown.
	text := []rune(strings.Map(func(r rune) rune { return max(r, ' ') }, d.sourceLine))
	start := max(0, min(d.column-maxLineShown/2, len(text)-maxLineShown))
	lines := []string{fmt.Sprintf("%5d | %s", d.line, string(text[start:min(len(text), start+maxLineShown)]))}
	if d.column > 0 && d.column <= len(text)+1 {
		lines = append(lines, fmt.Sprintf("%5s | %*s", "", d.column-start, "^"))
	}
	return lines
}

// parseLog reads NVRTC's log. Each diagnostic there is a heading, then indented lines: details and, in
// later releases, the source line and a caret.
func (j *job) parseLog(log string) (all []diagnostic) {
	var current *diagnostic
	for line := range strings.Lines(log) {
		line = strings.TrimRight(line, "\n")
		trimmed := strings.TrimSpace(line)
		switch {
		case trimmed == "":
		case current != nil && strings.HasSuffix(line, "): here"): // NVRTC 12.0's place of an instantiation
			place, _ := parseHeading(line)
			current.details = append(current.details, fmt.Sprintf("instantiated at line %d of %s", place.line, place.file))
		case current != nil && line[0] != ' ' && strings.Contains(line, "): here "): // it breaks a message at a place too
			_, rest, _ := strings.Cut(line, "): here")
			current.message += rest
		case line[0] != ' ':
			current = nil
			if d, ok := parseHeading(line); ok {
				d.sourceLine, _ = j.source.Line(d.file, d.line)
				all = append(all, d)
				current = &all[len(all)-1]
			}
		case current == nil:
		case trimmed == "^" && len(current.details) > 0:
			current.details = current.details[:len(current.details)-1]
			current.column = len(line) - len("  ")
		default:
			current.details = append(current.details, trimmed)
		}
	}
	for i := range all {
		j.locate(&all[i])
	}
	return all
}

func parseHeading(line string) (d diagnostic, ok bool) {
	place, rest, hasPlace := strings.Cut(line, "): ")
	if open := strings.LastIndexByte(place, '('); hasPlace && open > 0 {
		if number, err := strconv.Atoi(place[open+1:]); err == nil {
			d.file, d.line, line = place[:open], number, rest
		}
	}
	severity, message, _ := strings.Cut(strings.TrimPrefix(line, "nvrtc: "), ": ")
	severity = strings.ToLower(severity)
	d.message = withReadableNames(strings.TrimSpace(message))
	d.isError = strings.Contains(severity, "error") || strings.Contains(severity, "fatal")
	return d, d.message != "" && (d.isError || strings.Contains(severity, "warning"))
}

// withReadableNames demangles the symbols that ptxas puts between single quotes.
func withReadableNames(message string) string {
	parts := strings.Split(message, "'")
	for i := 1; i < len(parts); i += 2 {
		parts[i] = readable(parts[i])
	}
	return strings.Join(parts, "'")
}

// locate improves a diagnostic's place: the user's line for one in our headers, and a column where NVRTC gave none.
func (j *job) locate(d *diagnostic) {
	if d.file != "" && !j.source.Owns(d.file) {
		for _, detail := range d.details {
			_, place, _ := strings.Cut(detail, " at line ")
			number, file, _ := strings.Cut(place, " of ")
			if file = strings.Trim(file, `"`); j.source.Owns(file) {
				d.file, d.line, d.column = file, firstNumber(number), 0
				d.sourceLine, _ = j.source.Line(d.file, d.line)
				break
			}
		}
	}
	if name := d.quotedName(); d.column == 0 && name != "" {
		if i := indexWord(d.sourceLine, name); i >= 0 {
			d.column = 1 + utf8.RuneCountInString(d.sourceLine[:i])
		}
	}
}

// quotedName returns the last name that the message quotes, as in: class "Point" has no member "w".
func (d diagnostic) quotedName() string {
	parts := strings.Split(d.message, `"`)
	if len(parts) < 3 || !isWordByte(append([]byte(parts[len(parts)-2]), ' ')[0]) {
		return ""
	}
	return parts[len(parts)-2]
}

func indexWord(line, word string) int {
	for i := 0; i+len(word) <= len(line); i++ {
		end := i + len(word)
		if line[i:end] == word && (i == 0 || !isWordByte(line[i-1])) && (end == len(line) || !isWordByte(line[end])) {
			return i
		}
	}
	return -1
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}
