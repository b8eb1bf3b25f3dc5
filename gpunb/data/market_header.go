package data

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/gpunb/gpunb/internal/units"
)

// marketLines reads a Matrix Market file as words.
type marketLines struct {
	scanner *bufio.Scanner
	tooLong func(after int) error
	line    int
	// words last until the next line is read.
	words []string
}

// next passes over comments and blank lines, and returns io.EOF at the end.
func (m *marketLines) next() error {
	for m.scanner.Scan() {
		m.line++
		text, _, _ := bytes.Cut(m.scanner.Bytes(), []byte("%"))
		if m.split(unsafe.String(unsafe.SliceData(text), len(text))); len(m.words) > 0 {
			return nil
		}
	}
	return m.ended()
}

// split is strings.Fields without its allocation. It stops once a line has too many words.
func (m *marketLines) split(text string) {
	const enough = 8
	m.words = m.words[:0]
	start := 0
	for i := 0; i <= len(text) && len(m.words) < enough; i++ {
		if i < len(text) && text[i] >= utf8.RuneSelf {
			m.words = strings.Fields(asUTF8(text))
			return
		}
		if i == len(text) || text[i] == ' ' || text[i] == '\t' {
			if i > start {
				m.words = append(m.words, text[start:i])
			}
			start = i + 1
		}
	}
}

func (m *marketLines) ended() error {
	switch err := m.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return m.tooLong(m.line)
	case err != nil:
		return err
	}
	return io.EOF
}

func (m *marketLines) refuse(format string, args ...any) error {
	return refusal("line %d: %s", m.line, fmt.Sprintf(format, args...))
}

func (m *marketLines) quoted() string { return quote(strings.Join(m.words, " ")) }

// marketHeader is what the banner and the size line say.
type marketHeader struct {
	dense, pattern, mirrored, skew bool
	rows, cols, entries            int
}

const exampleBanner = "%%MatrixMarket matrix coordinate real general"

func (m *marketLines) readBanner() (h marketHeader, err error) {
	const mostTitleLines = 100
	for m.line < mostTitleLines && m.scanner.Scan() {
		m.line++
		text := strings.TrimSpace(strings.ToLower(asUTF8(m.scanner.Text())))
		if m.words = strings.Fields(strings.TrimLeft(text, "%")); len(m.words) > 0 && m.words[0] == "matrixmarket" && text[0] == '%' {
			return m.parseBanner()
		}
	}
	if err := m.ended(); !errors.Is(err, io.EOF) {
		return h, err
	}
	return h, refusal("it lacks the first line of a Matrix Market file, such as %q", exampleBanner)
}

func (m *marketLines) parseBanner() (h marketHeader, err error) {
	if len(m.words) != 5 {
		return h, m.refuse("the banner has %s, and needs 5, as in %q", units.Plural(len(m.words), "word"), exampleBanner)
	}
	format, field, symmetry := m.words[2], m.words[3], m.words[4]
	if field == "complex" || symmetry == "hermitian" {
		return h, m.refuse("the matrix is %s %s, and SpMV takes real numbers only; save its real and imaginary parts apart", field, symmetry)
	}
	for i, known := range [][]string{
		{"matrix"},
		{"coordinate", "array"},
		{"real", "double", "integer", "unsigned-integer", "pattern"},
		{"general", "symmetric", "skew-symmetric"},
	} {
		if word := m.words[i+1]; !slices.Contains(known, word) {
			return h, m.refuse("the banner has %s, where only %s can be read", quote(word), inWords(known))
		}
	}
	h = marketHeader{dense: format == "array", pattern: field == "pattern"}
	h.mirrored, h.skew = symmetry != "general", symmetry == "skew-symmetric"
	if h.dense && h.pattern {
		return h, m.refuse("an array cannot be a pattern; the banner needs coordinate, or real")
	}
	return h, nil
}

func (m *marketLines) readSize(h *marketHeader) error {
	needs, sizes := "rows, columns and entries", []*int{&h.rows, &h.cols, &h.entries}
	if h.dense {
		needs, sizes = "rows and columns", sizes[:2]
	}
	if err := m.next(); errors.Is(err, io.EOF) {
		return refusal("it ends before the line with the numbers of %s; the file is cut short", needs)
	} else if err != nil {
		return err
	}
	for i, size := range sizes {
		var err error
		if len(m.words) == len(sizes) {
			*size, err = strconv.Atoi(m.words[i])
		}
		if len(m.words) != len(sizes) || err != nil || *size < 0 {
			return m.refuse("%s should be the numbers of %s", m.quoted(), needs)
		}
	}
	switch {
	case max(h.rows, h.cols) > math.MaxInt32:
		return m.refuse("the matrix is %d × %d, and neither may be more than %d", h.rows, h.cols, math.MaxInt32)
	case h.mirrored && h.rows != h.cols:
		return m.refuse("the matrix is %d × %d, but the banner gives it a symmetry; only a square one can have that", h.rows, h.cols)
	case h.dense && h.skew:
		h.entries = h.rows * (h.rows - 1) / 2
	case h.dense && h.mirrored:
		h.entries = h.rows * (h.rows + 1) / 2
	case h.dense:
		h.entries = h.rows * h.cols
	}
	return nil
}

func (h marketHeader) wordsInEntry() int {
	switch {
	case h.dense:
		return 1
	case h.pattern:
		return 2
	}
	return 3
}

func countOfEntries(n int) string {
	if n == 1 {
		return "1 entry"
	}
	return units.Count(n) + " entries"
}
