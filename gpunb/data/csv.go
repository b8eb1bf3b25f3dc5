package data

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/units"
)

// ReadCSV returns one column of a table in a text file. The column is a name, whose case and padding do not matter, or a
// number from 0. Floats are rounded to T, and an integer may be written as 12.0 or 1.2e1.
//
// ReadCSV works out the separator, the decimal mark and the place of the header from the first 64 KiB. It passes over
// titles, # comments and blank rows, and reads UTF-8, UTF-16 with a byte order mark, and Windows-1252. It returns an error, with the
// line and the option that settles it, for:
//
//   - a number such as 1,234 when no other shows the decimal mark: see [DecimalPoint] and [DecimalComma];
//   - an empty cell, NA or the like: see [Missing];
//   - a totals row, a row of units, or a first row that can be names or values: see [Lines];
//   - lines such as 1,5 that can be one cell or two: see [Separator];
//   - a row with too few or too many cells, a name that two columns have, and a value that T cannot hold.
//
// It also takes [On] and [Limit]. It goes through the file once, and keeps only the column.
func ReadCSV[T gpunb.Number, Column string | int](path string, column Column, options ...Option) (*gpunb.Array[T], error) {
	raw, err := readCSV(path, (*T)(nil), column, options)
	if err != nil {
		return nil, err
	}
	return gpunb.Reinterpret[T](raw), nil
}

func readCSV(path string, tag, nameOrIndex any, options []Option) (raw *gpunb.Array[byte], err error) {
	r := newRequest("ReadCSV", path, dtypeOf(tag), options,
		"On", "Limit", "Separator", "DecimalPoint", "DecimalComma", "Lines", "Missing")
	var c column
	switch asked := nameOrIndex.(type) {
	case string:
		c = column{byName: true, name: strings.TrimSpace(asked), folded: fold(asked)}
	case int:
		c.index = asked
	}
	if c.index < 0 {
		r.misuse("the column is %d; columns count from 0", c.index)
	}
	err = r.read(func(s source) error {
		t, err := r.openTable(s, c)
		if err == nil {
			err = t.readColumn()
		}
		if err == nil {
			raw = t.upload()
		}
		return err
	})
	return raw, err
}

// table is a CSV file that is being read.
type table struct {
	*request
	layout  layout
	rows    *rows
	numbers numbers
	totals  totals
	// spacesUnsure says that 1 234 can be two cells.
	spacesUnsure bool
	// pieces hold the values, and never move as one growing slice would.
	pieces       [][]byte
	count, first int // of values, and the line of the first
}

func (r *request) openTable(s source, c column) (*table, error) {
	text, err := s.text()
	if err != nil {
		return nil, err
	}
	head, rest, err := r.readHead(text)
	if err != nil {
		return nil, err
	}
	linesAbove := 0
	declared, head, found := cutSeparatorLine(head)
	if found {
		linesAbove = 1
	}
	separator := cmp.Or(r.separator, declared)
	t := &table{request: r}
	if separator == 0 {
		if separator, err = r.findSeparator(head, linesAbove, c); err != nil {
			return nil, err
		}
		t.spacesUnsure = separator == '\n' && !c.byName
	}
	headRows := splitHead(head, separator, linesAbove)
	if t.layout, err = r.findLayout(headRows, c); err != nil {
		return nil, err
	}
	own, others := decimalMarks(r.valuesIn(headRows, t.layout), t.layout)
	if separator == ';' && others == '.' { // as in the number of a section or a version, where points otherwise mark thousands
		others = 0
	}
	pointIsDecimal := (separator == ',' || separator == ' ') && others != ','
	t.numbers = numbers{want: r.want, mark: cmp.Or(r.decimalMark, own), likely: others, pointIsDecimal: pointIsDecimal}
	t.rows = newRows(io.MultiReader(strings.NewReader(head), rest), separator, linesAbove, r.longestLine())
	return t, nil
}

func (t *table) readColumn() error {
	for line := 0; ; {
		row, err := t.rows.next()
		switch {
		case errors.Is(err, io.EOF) && t.count == 0 && t.firstLine != 0:
			return refusal("data.Lines starts at line %d, but the last row is on line %d", t.firstLine, line)
		case t.lastLine != 0 && (errors.Is(err, io.EOF) || row.line > t.lastLine):
			return nil
		case errors.Is(err, io.EOF):
			return t.totals.check(t.first)
		case errors.Is(err, errRowTooLong):
			return t.lineTooLong(line)
		case err != nil:
			return err
		case t.rows.swallowsRows(row, &t.layout):
			return refusal("line %d has a quote that takes in the rows after it; close it, or take it out", row.line)
		}
		if line = row.line; line >= t.layout.firstLine && !t.layout.isComment(row) {
			if err := t.add(row); err != nil {
				return err
			}
		}
	}
}

func (t *table) add(r row) error {
	if err := t.layout.check(r); err != nil {
		return refusal("line %d %v; mend it, with quotes around any cell that holds a separator%s", r.line, err, t.linesAdvice(r))
	}
	if (t.count+1)*t.want.size > t.limit {
		return refusal("line %d: the column takes more than the limit of %s; pass a larger data.Limit", r.line, units.Bytes(t.limit))
	}
	dst, cell := t.nextPlace(), t.layout.number(r.cell(t.layout.column))
	value, err := t.numbers.parse(dst, cell)
	switch {
	case (err != nil || value != value) && t.fill != nil && isMissing(cell):
		value = 0
		copy(dst, t.fill)
	case err != nil && isMissing(cell):
		return t.badCell(r, "is a missing value; pass data.Missing(x) to read it as x"+t.linesAdvice(r))
	case errors.Is(err, errNotANumber):
		return t.badCell(r, "is not a number; write it like -1234.5, with no unit or other sign"+cmp.Or(spacesAdvice(r), t.linesAdvice(r)))
	case err != nil:
		return t.badCell(r, err.Error())
	case t.spacesUnsure && strings.Contains(cell, " "):
		return t.badCell(r, `can be one number or several; pass data.Separator(' ') for several, or data.Separator('\n') for one`)
	}
	t.count++
	t.first = cmp.Or(t.first, r.line)
	t.totals.add(r, value)
	return nil
}

func isMissing(cell string) bool {
	return isAmong(cell, "", "NA", "N/A", "#N/A", "[N/A]", "<NA>", "NaN", "-NaN", "null", "None", "-", "–", "—", "?", `\N`)
}

func (t *table) badCell(r row, problem string) error {
	name := fmt.Sprint(t.layout.column)
	if given := strings.TrimSpace(t.layout.header.cell(t.layout.column)); given != "" {
		name = quote(given)
	}
	return refusal("line %d, column %s: %s %s", r.line, name, quote(strings.TrimSpace(r.cell(t.layout.column))), problem)
}

// linesAdvice helps with a row that may be no part of the table: the first, or one with no numbers.
func (t *table) linesAdvice(r row) string {
	switch {
	case t.count == 0 && !r.hasNumber():
		return fmt.Sprintf(", or if the values start after it, pass data.Lines(%d, %d)", r.line+1, t.lastLine)
	case t.count > 0 && (!r.hasNumber() || saysTotal(r.cells[0])):
		return fmt.Sprintf(", or if the values end before it, pass data.Lines(%d, %d)", t.first, t.totals.last.line)
	}
	return ""
}

func (t *table) nextPlace() []byte {
	at := t.count % pieceLength
	if at == 0 {
		t.pieces = append(t.pieces, make([]byte, pieceLength*t.want.size))
	}
	return t.pieces[len(t.pieces)-1][at*t.want.size:][:t.want.size]
}

func (t *table) upload() *gpunb.Array[byte] {
	raw := gpunb.Zeros[byte](t.count*t.want.size, gpunb.On(t.device))
	for i, piece := range t.pieces {
		lo := i * len(piece)
		hi := min(lo+len(piece), raw.Len())
		raw.Slice(lo, hi).CopyFrom(piece[:hi-lo])
	}
	return raw
}
