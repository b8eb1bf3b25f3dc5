package data

import (
	"bufio"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
)

// row is a record of a CSV file, with the line that it starts on.
type row struct {
	line    int
	cells   []string
	comment bool
}

// reach counts the cells up to the last that holds anything.
func (r row) reach() int {
	n := len(r.cells)
	for n > 0 && strings.TrimSpace(r.cells[n-1]) == "" {
		n--
	}
	return n
}

func (r row) cell(column int) string {
	if column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

func (r row) width() int { return len(r.cells) }

func (r row) firstFilled() string {
	return r.cell(max(0, slices.IndexFunc(r.cells, func(cell string) bool { return cell != "" })))
}

func (r row) hasNumber() bool { return slices.ContainsFunc(r.cells, isNumber) }

// rows reads the rows that are not blank.
type rows struct {
	csv       *csv.Reader
	input     rationed
	separator rune
	// linesAbove counts the lines of the file that come before the input.
	linesAbove, longest int
}

func newRows(text io.Reader, separator rune, linesAbove, longest int) *rows {
	r := &rows{input: rationed{Reader: text}, separator: separator, linesAbove: linesAbove, longest: longest}
	r.csv = csv.NewReader(bufio.NewReaderSize(&r.input, bufferSize))
	r.csv.FieldsPerRecord, r.csv.ReuseRecord, r.csv.LazyQuotes = -1, true, true
	r.csv.Comma = separator
	r.csv.TrimLeadingSpace = separator != '\t' && separator != '\n' // it would take empty cells between tabs too
	if separator == '\n' {
		r.csv.Comma = '\uffff' // which is no letter
	}
	return r
}

// next returns cells that last until the next call.
func (r *rows) next() (row, error) {
	for {
		r.input.left = r.longest
		cells, err := r.csv.Read()
		if err != nil {
			return row{}, err
		}
		if len(cells) == 1 && strings.HasPrefix(cells[0], "```") { // came along with a table pasted from Markdown
			continue
		}
		line, _ := r.csv.FieldPos(0)
		// A file of one column marks a missing value with "".
		if next := (row{line: r.linesAbove + line, cells: cells}); next.reach() > 0 || r.separator == '\n' && cells[0] == "" {
			next.markComment(r.separator)
			return next, nil
		}
	}
}

// swallowsRows reports whether a quote that is left open has made one row of several with a number in the column.
// It takes the row that next has just returned.
func (r *rows) swallowsRows(current row, l *layout) bool {
	last := len(current.cells) - 1
	if line, _ := r.csv.FieldPos(last); r.linesAbove+line == current.line && strings.IndexByte(current.cells[last], '\n') < 0 {
		return false
	}
	between, found := string(r.csv.Comma), 0
	if current.line == l.header.line {
		found++
	}
	for line := range strings.Lines(strings.Join(current.cells, between)) {
		cells := strings.Split(line, between)
		if len(cells) >= l.width && len(cells) > l.column && isNumber(strings.Trim(cells[l.column], "\"\n")) {
			found++
		}
	}
	return found > 1
}

var errRowTooLong = errors.New("row too long")

// rationed keeps a row without an end from filling the memory.
type rationed struct {
	io.Reader
	left int
}

func (r *rationed) Read(p []byte) (int, error) {
	if r.left < 0 {
		return 0, errRowTooLong
	}
	n, err := r.Reader.Read(p)
	r.left -= n
	return n, err
}

// readHead returns the first lines, from which the layout is worked out, and the rest.
func (r *request) readHead(text io.Reader) (head string, rest io.Reader, err error) {
	const leastLines = 4
	input := &rationed{Reader: text}
	lines := bufio.NewReader(input)
	var all strings.Builder
	for count := 0; err == nil && (count < leastLines || all.Len() < bufferSize); count++ {
		var line string
		input.left = r.longestLine()
		if line, err = lines.ReadString('\n'); errors.Is(err, errRowTooLong) {
			return "", nil, r.lineTooLong(count)
		}
		all.WriteString(line)
	}
	if err != nil && err != io.EOF {
		return "", nil, err
	}
	buffered, _ := lines.Peek(lines.Buffered())
	return all.String(), io.MultiReader(strings.NewReader(string(buffered)), text), nil
}

func splitHead(head string, separator rune, linesAbove int) (all []row) {
	for rows := newRows(strings.NewReader(head), separator, linesAbove, len(head)); ; {
		next, err := rows.next()
		if err != nil { // with lazy quotes, that can only be the end
			return all
		}
		next.cells = slices.Clone(next.cells)
		all = append(all, next)
	}
}
