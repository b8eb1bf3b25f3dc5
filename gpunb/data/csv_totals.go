package data

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// totals looks out for a row that sums up the others.
type totals struct {
	labelled   int // the first line with a label such as Total
	label      string
	last       row
	lastValue  float64
	sum        float64 // of the values before the last
	terms      int     // that are not 0
	lineBefore int
	filled     int // cells of the row before the last
}

func (t *totals) add(r row, value float64) {
	if t.lastValue != 0 && !math.IsNaN(t.lastValue) {
		t.sum += t.lastValue
		t.terms++
	}
	t.lineBefore, t.filled = t.last.line, filledCells(t.last)
	t.last, t.lastValue = row{r.line, append(t.last.cells[:0], r.cells...)}, value
	if t.labelled == 0 {
		if at := slices.IndexFunc(r.cells, func(cell string) bool { return cell != "" }); at >= 0 && saysTotal(r.cells[at]) {
			t.labelled, t.label = r.line, r.cells[at]
		}
	}
}

func filledCells(r row) (n int) {
	for _, cell := range r.cells {
		if cell != "" {
			n++
		}
	}
	return n
}

func saysTotal(cell string) bool {
	return isAmong(cell, "total", "totals", "subtotal", "grand total", "gesamt", "summe")
}

func isAmong(cell string, words ...string) bool {
	cell = strings.TrimSuffix(strings.TrimSpace(cell), ":")
	return slices.ContainsFunc(words, func(word string) bool { return len(word) == len(cell) && strings.EqualFold(word, cell) })
}

// check takes the line of the first value.
func (t *totals) check(first int) error {
	if t.lineBefore == 0 {
		return nil
	}
	if t.labelled != 0 && t.labelled != t.last.line {
		return refusal("line %d starts with %s, so it may sum up other rows; delete such rows, or pass data.Lines(%d, %d) to read them too",
			t.labelled, quote(t.label), first, t.last.line)
	}
	// A few values may add up to the next by chance, so they count only if that row has gaps.
	const beyondChance = 4
	slack := 1e-7 * math.Abs(t.sum)
	if t.sum == math.Trunc(t.sum) { // or 1, 2, 4, ... would end in their sum
		slack = 0
	}
	isSum := t.sum != 0 && math.Abs(t.lastValue-t.sum) <= slack
	reason := ""
	if isSum && (t.terms >= beyondChance || t.terms > 1 && filledCells(t.last) < t.filled) {
		reason = "its value is the sum of those above"
	}
	if at := slices.IndexFunc(t.last.cells, func(cell string) bool {
		word, _, _ := strings.Cut(cell, " ")
		return saysTotal(cell) || saysTotal(word) || isAmong(cell, "sum", "mean", "average")
	}); at >= 0 {
		reason = cmp.Or(reason, "it has "+quote(t.last.cells[at]))
	}
	if reason == "" {
		return nil
	}
	return refusal("line %d looks like a totals row, since %s; "+
		"pass data.Lines(%d, %d) to leave it out, or data.Lines(%[3]d, %[1]d) to read it", t.last.line, reason, first, t.lineBefore)
}
