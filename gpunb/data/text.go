package data

import (
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gpunb/gpunb/internal/units"
)

// text returns the content without a byte order mark, in 8-bit letters, and with every line ending in LF.
func (s source) text() (io.Reader, error) {
	if s.has(0, npyMagic) {
		return nil, refusal("it is a .npy file; read it with ReadNPY")
	}
	return &lineEnds{r: transform.NewReader(s, unicode.BOMOverride(transform.Nop))}, nil
}

// asUTF8 decodes a cell of a Windows-1252 file. That is left to each cell, since a file's first letter outside ASCII may
// come anywhere.
func asUTF8(cell string) string {
	if !utf8.ValidString(cell) {
		cell, _ = charmap.Windows1252.NewDecoder().String(cell) // it takes every byte
	}
	return cell
}

// lineEnds turns CR and CRLF into LF.
type lineEnds struct {
	r       io.Reader
	afterCR bool
}

func (l *lineEnds) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if !l.afterCR && bytes.IndexByte(p[:n], '\r') < 0 {
		return n, err
	}
	kept := p[:0]
	for _, c := range p[:n] {
		if c == '\r' {
			kept = append(kept, '\n')
		} else if c != '\n' || !l.afterCR {
			kept = append(kept, c)
		}
		l.afterCR = c == '\r'
	}
	return len(kept), err
}

func (r *request) longestLine() int { return max(1<<20, r.limit>>10) }

func (r *request) lineTooLong(after int) error {
	return refusal("no row ends within %s after line %d; close any open quote, or if a row is that long, pass a larger data.Limit",
		units.Bytes(r.longestLine()), after)
}
