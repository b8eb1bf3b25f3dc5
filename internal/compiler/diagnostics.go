package compiler

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gpunb/gpunb/internal/cusource"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/nvrtc"
)

const (
	maxDiagnostics = 8
	maxDetails     = 6  // lines of one diagnostic, such as its candidate overloads
	maxNames       = 12 // in a notice's list
	maxLineShown   = 160

	// NVRTC compiles name expressions as lines of this file.
	nameExpressionFile = "__nv_name_map"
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
	d.message = strings.TrimSpace(message)
	d.isError = strings.Contains(severity, "error") || strings.Contains(severity, "fatal")
	return d, d.message != "" && (d.isError || strings.Contains(severity, "warning"))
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

// explain turns NVRTC's rejection into an error for the user.
func (j *job) explain(err error) error {
	rejection, ok := errors.AsType[*nvrtc.Rejection](err)
	if !ok {
		return err
	}
	all := slices.DeleteFunc(j.parseLog(rejection.Log), func(d diagnostic) bool { return !d.isError })
	if j.source.Unclosed != nil {
		// What follows an unclosed brace only confuses the compiler.
		all = []diagnostic{scannerDiagnostic(j.source.Unclosed)}
	}
	if len(all) == 0 {
		return fault.New(fault.ErrCompile, "%s", strings.TrimSpace(rejection.Log))
	}
	if first := all[0]; first.file == nameExpressionFile {
		return fault.New(fault.ErrCompile, "%s", j.explainInstance(first))
	}
	all = slices.DeleteFunc(all, func(d diagnostic) bool { return d.file == nameExpressionFile })
	for i := range all {
		all[i].message += j.advice(all[i])
	}
	lines := listDiagnostics(all, "errors")
	if missing := j.source.MissingHeaders; len(missing) > 0 {
		lines = append(lines, missingHeadersNotice(missing))
	}
	return fault.New(fault.ErrCompile, "%s", strings.Join(lines, "\n"))
}

func (j *job) explainInstance(d diagnostic) string {
	var templates []string
	for _, k := range j.source.Kernels {
		if k.Template && !slices.Contains(templates, k.Name) {
			templates = append(templates, k.Name)
		}
	}
	if len(j.instances) == 0 {
		return "the kernels' parameter types cannot be read: " + d.message
	}
	message := fmt.Sprintf("cannot make the kernel %s: %s", strings.Join(j.instances, " or "), d.message)
	if len(templates) == 0 {
		return message + "; the source has no kernel templates"
	}
	return message + "; the source's kernel templates are " + listNames(templates)
}

// advice returns the remedy, if the error comes from leaving host code out.
func (j *job) advice(d diagnostic) string {
	name := d.quotedName()
	if strings.Contains(d.message, "deleted function") {
		class, _, _ := strings.Cut(strings.TrimPrefix(d.message, `the default constructor of "`), `"`)
		name = class + "::" + class
	} else if !strings.Contains(d.message, "undefined") && !strings.Contains(d.message, "no member") {
		return ""
	}
	for _, host := range j.source.HostCode {
		if host == name || strings.HasSuffix(host, "::"+name) {
			return fmt.Sprintf(": %s is host code, so mark it __device__ or pass its value as an argument", host)
		}
	}
	return ""
}

// notices returns what the user should know of a compilation that worked.
func (j *job) notices(log string) (notices []string) {
	if names := j.source.HostCode; len(names) > 0 {
		notices = append(notices, "host code was left out: "+listNames(names))
	}
	if missing := j.source.MissingHeaders; len(missing) > 0 {
		notices = append(notices, missingHeadersNotice(missing))
	}
	warnings := slices.DeleteFunc(j.parseLog(log), func(d diagnostic) bool {
		// The host code that was left out may be what used it.
		return strings.HasPrefix(d.message, "function ") && strings.HasSuffix(d.message, "never referenced") ||
			d.file == nameExpressionFile
	})
	return append(notices, listDiagnostics(warnings, "warnings")...)
}

func missingHeadersNotice(headers []string) string {
	return "headers that were not found were left out: " + listNames(headers)
}

func listDiagnostics(all []diagnostic, plural string) (texts []string) {
	for _, d := range all {
		if text := d.String(); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	if extra := len(texts) - maxDiagnostics; extra > 1 {
		texts = append(texts[:maxDiagnostics], fmt.Sprintf("and %d more %s", extra, plural))
	}
	return texts
}

func listNames(names []string) string {
	if extra := len(names) - maxNames; extra > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNames], ", "), extra)
	}
	return strings.Join(names, ", ")
}
