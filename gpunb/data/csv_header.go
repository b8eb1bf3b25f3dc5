package data

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// column is what the caller asked for.
type column struct {
	byName       bool
	name, folded string
	index        int
}

// fold drops the differences that people do not see in a name, and the # that numpy.savetxt puts before a header.
func fold(name string) string {
	name = strings.Join(strings.Fields(norm.NFKC.String(asUTF8(name))), " ")
	return cases.Fold().String(strings.TrimSpace(strings.TrimPrefix(name, "#")))
}

// matches returns the cells that have the column's name, or failing that, one like it.
func (c column) matches(r row) []int {
	var exact, alike []int
	for i, cell := range r.cells[:r.reach()] {
		if strings.TrimSpace(asUTF8(cell)) == c.name {
			exact = append(exact, i)
		} else if fold(cell) == c.folded {
			alike = append(alike, i)
		}
	}
	if exact != nil {
		return exact
	}
	return alike
}

// findName takes the last row with the name before the numbers start, since a title may have it too.
func findName(head []row, c column, firstLine int) (l layout, err error) {
	var found []int
	var above row
	for i, row := range head {
		if firstLine != 0 && row.line >= firstLine || firstLine == 0 && found != nil && !row.comment && isValue(row.cell(found[0])) {
			break
		}
		if matches := c.matches(row); matches != nil {
			l.header, found = row, matches
			if i > 0 {
				above = head[i-1]
			}
		}
	}
	if firstLine == 0 && l.header.hasNumber() && above.reach() >= l.header.reach() {
		return l, refusal("line %d has %s, but looks like a row of values; ask for a name from the header or for a number, "+
			"or if that line is the header, pass data.Lines(%d, 0)", l.header.line, quote(c.name), l.header.line+1)
	}
	if len(found) == 1 {
		l.column, l.firstLine = found[0], l.header.line+1
		return l, nil
	}
	if len(found) > 1 {
		return l, refusal("line %d: columns %d and %d are both named %s; ask for one by its number",
			l.header.line, found[0], found[1], quote(c.name))
	}
	top := head[topRow(head)]
	if firstLine != 0 && top.line >= firstLine {
		return l, refusal("no column is named %s above line %d; data.Lines starts at the first value, under the names",
			quote(c.name), firstLine)
	}
	var names []string
	for _, cell := range top.cells[:top.reach()] {
		names = append(names, quote(strings.TrimSpace(cell)))
	}
	return l, refusal("no column is named %s; line %d has %s; ask for one of those, or for a number from 0%s",
		quote(c.name), top.line, inWords(names), spacesAdvice(head[len(head)-1]))
}

// topRow passes over titles, which are narrower than the rows with numbers.
func topRow(head []row) int {
	voters := slices.DeleteFunc(slices.Clone(head), func(r row) bool { return !r.hasNumber() })
	slices.Reverse(voters)
	reach := commonest(voters, row.reach)
	return max(0, slices.IndexFunc(head, func(r row) bool { return r.reach() >= reach }))
}

// findTop finds the first value of a column that has no name to go by.
func findTop(head []row, column int) (layout, error) {
	at := topRow(head)
	isWords := func(r row) bool { return !r.hasNumber() && !isValue(r.cell(column)) }
	if isWords(head[at]) {
		// Words as wide as the table are still a title if they are a comment, or stand apart from another name.
		for next := at + 1; next < len(head) && isWords(head[next]); next++ {
			if isMissing(head[next].cell(column)) || head[next].line == head[at].line+1 && !strings.HasPrefix(head[at].cell(0), "#") {
				break
			}
			at = next
		}
		return layout{column: column, header: head[at], firstLine: head[at].line + 1}, nil
	}
	// With no header between, a short row above may be values with gaps.
	mayBeValues := func(r row) bool { return r.hasNumber() || r.width() == head[at].width() && isMissing(r.cell(column)) }
	if above := slices.IndexFunc(head[:at], mayBeValues); above >= 0 {
		at = above
	}
	top := head[at]
	if at+1 < len(head) && mayBeNames(top, head[at+1]) {
		return layout{}, refusal("line %d: %s can be names or values; pass data.Lines(%d, 0) for names, or data.Lines(%[1]d, 0) for values",
			top.line, quote(strings.Join(top.cells, " ")), head[at+1].line)
	}
	return layout{column: column, firstLine: top.line}, nil
}

// isValue reports whether a cell is meant as a value, even if it is no good as one.
func isValue(cell string) bool {
	cell = tidy(cell)
	return isNumber(cell) || cell != "" && isMissing(cell) || digitsAt(strings.TrimLeft(cell, "+-.($€£")) > 0
}

// mayBeNames reports whether a row with numbers has words over numbers too, or counts up as the names of pandas and years do.
func mayBeNames(top, next row) bool {
	var counted []int
	countsUp := true
	for i, cell := range top.cells {
		if !isNumber(cell) {
			if cell = tidy(cell); isNumber(next.cell(i)) && (!isMissing(cell) || i == 0 && cell == "") {
				return true
			}
			continue
		}
		n, err := strconv.Atoi(tidy(cell))
		counted = append(counted, n)
		countsUp = countsUp && err == nil && n == counted[0]+len(counted)-1
	}
	return countsUp && len(counted) > 1 && (counted[0] == 0 || 1900 <= counted[0] && counted[0] <= 2100)
}
