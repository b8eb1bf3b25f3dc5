package data

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gpunb/gpunb/internal/units"
)

// layout is where a column's values are.
type layout struct {
	column, firstLine int
	header            row // the zero row if there is none
	// width is the usual number of cells. If reach is not 0, all rows of the head are filled just that far.
	width, reach int
	// numbered says that rows start with a number.
	numbered bool
	// unit is what the header has in square brackets, which nvidia-smi repeats after each value.
	unit string
}

func (r *request) findLayout(head []row, c column) (l layout, err error) {
	table := withoutComments(head)
	if len(table) == 0 && (len(head) == 0 || !c.byName) {
		return l, refusal("it starts with nothing but blank rows and comments")
	}
	switch {
	case c.byName:
		l, err = findName(withCommentsAsNames(head, commonest(table, row.width)), c, r.firstLine)
	case r.firstLine == 0:
		l, err = findTop(table, c.index)
	default:
		l.column = c.index
	}
	if err != nil {
		return l, err
	}
	l.firstLine = cmp.Or(r.firstLine, l.firstLine)
	if _, unit, found := strings.Cut(strings.TrimSpace(l.header.cell(l.column)), " ["); found {
		l.unit = " " + strings.TrimSuffix(unit, "]")
	}
	l.measure(r.valuesIn(head, l))
	if width := max(l.width, len(l.header.cells)); width > 0 && l.column >= width {
		return l, refusal("it has %s, so there is no column %d; columns count from 0%s",
			units.Plural(width, "column"), l.column, spacesAdvice(head[len(head)-1]))
	}
	return l, nil
}

func (r *request) valuesIn(head []row, l layout) []row {
	return slices.DeleteFunc(slices.Clone(head), func(row row) bool {
		return row.comment || row.line < l.firstLine || r.lastLine != 0 && row.line > r.lastLine
	})
}

func (l *layout) measure(values []row) {
	if len(values) == 0 {
		return
	}
	// The header has a vote, so that of two rows the right one is blamed.
	voters := values
	if slices.ContainsFunc(values, func(r row) bool { return len(r.cells) == len(l.header.cells) }) {
		voters = append([]row{l.header}, values...)
	}
	l.width = commonest(voters, row.width)
	l.numbered = slices.ContainsFunc(values, func(r row) bool { return isNumber(r.cells[0]) })
	l.reach = values[0].reach()
	if slices.ContainsFunc(values, func(r row) bool { return r.reach() != l.reach }) {
		l.reach = 0
	}
}

// commonest prefers the earlier of two that are as common.
func commonest(rows []row, measure func(row) int) (best int) {
	counts := map[int]int{}
	for _, r := range rows {
		counts[measure(r)]++
	}
	most := 0
	for _, r := range rows {
		if m := measure(r); counts[m] > most {
			best, most = m, counts[m]
		}
	}
	return best
}

// check refuses a row whose cells may have slipped into other columns.
func (l *layout) check(r row) error {
	if l.width == 0 {
		l.width = len(r.cells)
	}
	reach, named := r.reach(), l.header.cells != nil
	switch {
	case named && (reach > len(l.header.cells) || len(r.cells) < l.header.reach()):
		return fmt.Errorf("has %s, but the header on line %d has %d", units.Plural(len(r.cells), "cell"), l.header.line, len(l.header.cells))
	case !named && l.column >= len(r.cells) && l.column >= l.width:
		return fmt.Errorf("has %s, and so no column %d", units.Plural(len(r.cells), "cell"), l.column)
	case len(r.cells) != l.width && reach != l.reach:
		return fmt.Errorf("has %s, but other rows have %d", units.Plural(len(r.cells), "cell"), l.width)
	}
	return nil
}

// number returns a tidy cell without the column's unit.
func (l *layout) number(cell string) string { return strings.TrimSuffix(tidy(cell), l.unit) }

// spacesAdvice helps where one cell holds several numbers.
func spacesAdvice(r row) string {
	if words := strings.Fields(r.cell(0)); len(r.cells) == 1 && len(words) > 1 && isNumber(words[len(words)-1]) {
		return "; if spaces separate the cells, pass data.Separator(' ')"
	}
	return ""
}

// decimalMarks returns the mark that the column shows, and the one that all other columns agree on. Either may be 0.
func decimalMarks(values []row, l layout) (own, others byte) {
	agree := true
	for _, row := range values {
		for i, cell := range row.cells {
			switch sp, ok := spell(l.number(cell)); {
			case !ok || sp.unsure || sp.mark == 0:
			case i == l.column:
				return sp.mark, 0
			default:
				others = cmp.Or(others, sp.mark)
				agree = agree && others == sp.mark
			}
		}
	}
	if !agree {
		return 0, 0
	}
	return 0, others
}
