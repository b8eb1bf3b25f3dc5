package data

import (
	"slices"
	"strings"
	"unicode"
)

// markComment notes whether the row starts with # and a space, as numpy.savetxt writes a header or a footer.
// A # that is joined to a word may be a colour, a rank or a spreadsheet's error.
func (r *row) markComment(separator rune) {
	if separator == ' ' && r.cells[0] == "#" && len(r.cells) > 1 {
		r.cells, r.comment = r.cells[1:], true
	} else {
		r.comment = strings.HasPrefix(r.cells[0], "# ") || r.cells[0] == "#" && len(r.cells) == 1
	}
}

func withoutComments(rows []row) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.comment })
}

// withCommentsAsNames cuts comments into words if that makes them as wide as the table, since numpy.savetxt writes a header
// as it is given, whatever its delimiter.
func withCommentsAsNames(head []row, width int) []row {
	head = slices.Clone(head)
	for i, r := range head {
		if r.comment && (len(r.cells) != width || strings.HasSuffix(r.cells[0], ",")) {
			text := strings.TrimPrefix(strings.Join(r.cells, " "), "#")
			if words := strings.FieldsFunc(text, func(c rune) bool { return c == ',' || unicode.IsSpace(c) }); len(words) == width {
				head[i].cells = words
			}
		}
	}
	return head
}

// isComment reports whether a row among the values is surely none of them.
func (l *layout) isComment(r row) bool {
	if l.numbered {
		rest, marked := strings.CutPrefix(r.cells[0], "#")
		return r.comment || marked && isNumber(rest)
	}
	return r.comment && !isValue(r.cell(l.column))
}
