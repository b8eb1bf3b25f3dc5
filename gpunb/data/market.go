package data

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/units"
)

// ReadMatrixMarket returns the matrix in a Matrix Market (.mtx) file, ready for [gpunb.SpMV]. It takes [On], [Limit],
// [DecimalPoint] and [DecimalComma].
//
// The file may be real, integer or a pattern, whose entries are 1. If it is symmetric or skew-symmetric, the other half is
// filled in. Entries may come in any order, and those in one place add up. Of a dense array file, only the values that
// are not 0 are kept. Floats are rounded to T. A value that T cannot hold is an error, as is a complex or hermitian matrix.
//
// Against the limit, a row counts as 16 bytes and an entry as 8 more than T. Reading takes about twice that in the host's
// memory, but only after a first pass has found as many entries as the file claims.
func ReadMatrixMarket[T gpunb.Number](path string, options ...Option) (*gpunb.Sparse[T], error) {
	m, err := readMatrixMarket(path, (*T)(nil), options)
	if err != nil {
		return nil, err
	}
	values := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(m.values))), len(m.colIndex))
	return gpunb.NewSparse(m.rows, m.cols, m.rowStarts, m.colIndex, values, m.on), nil
}

// csr is what NewSparse takes.
type csr struct {
	rows, cols          int
	rowStarts, colIndex []int
	values              []byte
	on                  gpunb.Option
}

func readMatrixMarket(path string, tag any, options []Option) (result csr, err error) {
	r := newRequest("ReadMatrixMarket", path, dtypeOf(tag), options, "On", "Limit", "DecimalPoint", "DecimalComma")
	err = r.read(func(s source) error {
		if err := r.checkMarketClaim(s); err != nil {
			return err
		}
		s, err := s.again()
		if err != nil {
			return err
		}
		m, err := r.openMarket(s)
		if err == nil {
			err = m.readEntries()
		}
		if err == nil {
			err = m.checkOneHalf()
		}
		if err == nil {
			result = m.compress()
			result.on = gpunb.On(r.device)
		}
		return err
	})
	return result, err
}

// market is a Matrix Market file that is being read.
type market struct {
	marketLines
	marketHeader
	want    dtype
	numbers numbers
	places  []place
	values  []byte
}

// place counts from 0.
type place struct{ row, col int32 }

func (r *request) openMarket(s source) (*market, error) {
	text, err := s.text()
	if err != nil {
		return nil, err
	}
	m := &market{want: r.want, numbers: numbers{want: r.want, mark: r.decimalMark, pointIsDecimal: true}}
	m.scanner, m.tooLong = bufio.NewScanner(text), r.lineTooLong
	m.scanner.Buffer(make([]byte, bufferSize), r.longestLine())
	if m.marketHeader, err = m.readBanner(); err != nil {
		return nil, err
	}
	return m, m.readSize(&m.marketHeader)
}

// checkMarketClaim refuses a size line that passes the limit or does not match the entries, of which it keeps none.
func (r *request) checkMarketClaim(s source) error {
	m, err := r.openMarket(s)
	if err != nil {
		return err
	}
	const rowBytes, indexBytes = 16, 8
	stored := float64(m.entries)
	if m.mirrored {
		stored *= 2
	}
	what := fmt.Sprintf("line %d: a matrix of %s and %s", m.line, units.Plural(m.rows, "row"), countOfEntries(m.entries))
	if err := r.checkLimit(what, float64(m.rows)*rowBytes+stored*float64(indexBytes+r.want.size)); err != nil {
		return err
	}
	return m.eachEntry(func() error { return nil })
}

// eachEntry calls use whenever the words are those of an entry.
func (m *market) eachEntry(use func() error) error {
	sizeLine := m.line
	for count := 0; ; count++ {
		switch err := m.next(); {
		case errors.Is(err, io.EOF) && count == m.entries:
			return nil
		case errors.Is(err, io.EOF):
			return refusal("line %d claims %s, but the file ends after %s; it is cut short",
				sizeLine, countOfEntries(m.entries), units.Count(count))
		case err != nil:
			return err
		case count == m.entries:
			return m.refuse("%s comes after the %s that line %d claims; mend that line", m.quoted(), countOfEntries(count), sizeLine)
		case len(m.words) != m.wordsInEntry():
			return m.refuse("%s should be %s", m.quoted(),
				[]string{"one value", "a row and a column", "a row, a column and a value"}[m.wordsInEntry()-1])
		}
		if err := use(); err != nil {
			return err
		}
	}
}

func (m *market) readEntries() error {
	m.places, m.values = make([]place, 0, m.entries), make([]byte, m.entries*m.want.size)
	at := place{row: m.topOf(0)}
	return m.eachEntry(func() (err error) {
		if !m.dense {
			at, err = m.parsePlace()
		}
		if err == nil {
			err = m.add(at)
		}
		// An array goes down each column.
		if at.row++; int(at.row) == m.rows {
			at = place{m.topOf(at.col + 1), at.col + 1}
		}
		return err
	})
}

// topOf returns the first row of a column that an array file stores.
func (m *market) topOf(col int32) int32 {
	switch {
	case m.skew:
		return col + 1
	case m.mirrored:
		return col
	}
	return 0
}

func (m *market) parsePlace() (place, error) {
	row, rowErr := strconv.Atoi(m.words[0])
	col, colErr := strconv.Atoi(m.words[1])
	switch {
	case rowErr != nil || colErr != nil:
		return place{}, m.refuse("%s should start with a row and a column, as whole numbers", m.quoted())
	case row < 1 || col < 1 || row > m.rows || col > m.cols:
		return place{}, m.refuse("row %d, column %d is outside the %d × %d matrix; both count from 1", row, col, m.rows, m.cols)
	}
	return place{int32(row - 1), int32(col - 1)}, nil
}

func (m *market) add(at place) error {
	word := "1"
	if !m.pattern {
		word = m.words[len(m.words)-1]
	}
	dst := m.value(len(m.places))
	value, err := m.numbers.parse(dst, word)
	if err != nil {
		value, err = m.numbers.parse(dst, fortranExponent.Replace(tidy(word)))
	}
	var opposite [8]byte
	switch {
	case err != nil:
		return m.refuse("%s %v", quote(word), err)
	case m.skew && at.row == at.col && value != 0:
		return m.refuse("%s is on the diagonal, which is 0 in a skew-symmetric matrix", m.quoted())
	case m.skew && !m.want.negate(opposite[:m.want.size], dst):
		return m.refuse("the matrix is skew-symmetric, and the opposite of %s %v", quote(word), m.want.outOfRange())
	case !m.dense || value != 0:
		m.places = append(m.places, at)
	}
	return nil
}

var fortranExponent = strings.NewReplacer("D", "e", "d", "e")

func (m *market) value(entry int) []byte { return m.values[entry*m.want.size:][:m.want.size] }

// negate reports whether d can hold the opposite of src.
func (d dtype) negate(dst, src []byte) bool {
	x := d.load(src)
	x.negative, x.re = !x.negative, -x.re
	return d.store(dst, x)
}

// checkOneHalf refuses a file that has a symmetry and also stores both halves, whose values would double.
func (m *market) checkOneHalf() error {
	above := func(p place) bool { return p.row < p.col }
	if !m.mirrored || !slices.ContainsFunc(m.places, func(p place) bool { return p.row > p.col }) {
		return nil
	}
	key := func(row, col int32) int64 { return int64(row)<<32 | int64(col) }
	var upper []int64
	for _, p := range m.places {
		if above(p) {
			upper = append(upper, key(p.row, p.col))
		}
	}
	slices.Sort(upper)
	for _, p := range m.places {
		if _, found := slices.BinarySearch(upper, key(p.col, p.row)); found {
			return refusal("it has entries at both (%d, %d) and (%[2]d, %[1]d), but its banner says that one half stands for both; "+
				"if it holds the whole matrix, end the banner with general", p.row+1, p.col+1)
		}
	}
	return nil
}

// compress sorts the entries by row, and fills in the other half.
func (m *market) compress() csr {
	// Row r is counted at r+2, so that r+1 is first its start, and then, once it is filled, the start of the next.
	starts := make([]int, m.rows+2)
	for _, p := range m.places {
		starts[int(p.row)+2]++
		if m.mirrored && p.row != p.col {
			starts[int(p.col)+2]++
		}
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	size, total := m.want.size, starts[m.rows+1]
	c := csr{rows: m.rows, cols: m.cols, rowStarts: starts[:m.rows+1], colIndex: make([]int, total), values: make([]byte, total*size)}
	put := func(row, col int32, value []byte) []byte {
		at := starts[row+1]
		starts[row+1]++
		c.colIndex[at] = int(col)
		dst := c.values[at*size:][:size]
		copy(dst, value)
		return dst
	}
	for i, p := range m.places {
		put(p.row, p.col, m.value(i))
		if m.mirrored && p.row != p.col {
			if dst := put(p.col, p.row, m.value(i)); m.skew {
				m.want.negate(dst, dst)
			}
		}
	}
	return c
}
