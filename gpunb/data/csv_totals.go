package data

import (
	"math"
	"slices"
	"strings"
)

// totals looks out for rows that sum up the others, or that may be commented out.
type totals struct {
	suspect int // the first line with such a label
	label   string
	// last and before are the last two rows, which share no memory with the reader's.
	last, before row
	lastValue    float64
	// sum, largest and terms are of the values before the last, but for 0 and NaN.
	sum, largest float64
	terms        int
}

func (t *totals) add(r row, value float64) {
	if t.lastValue != 0 && !math.IsNaN(t.lastValue) {
		t.sum, t.largest = t.sum+t.lastValue, max(t.largest, math.Abs(t.lastValue))
		t.terms++
	}
	t.before, t.last, t.lastValue = t.last, row{line: r.line, cells: append(t.before.cells[:0], r.cells...)}, value
	if label := r.firstFilled(); t.suspect == 0 && (r.comment || saysTotal(label)) {
		t.suspect, t.label = r.line, label
	}
}

// saysTotal knows what spreadsheets write in English, German and French. "Sum" is as often the name of a kernel.
func saysTotal(cell string) bool {
	return isAmong(cell, "total", "totals", "subtotal", "grand total", "mean", "average",
		"gesamt", "gesamtergebnis", "summe", "mittelwert", "somme", "sous-total", "moyenne")
}

func isAmong(cell string, words ...string) bool {
	cell = strings.TrimSuffix(strings.TrimSpace(cell), ":")
	return slices.ContainsFunc(words, func(word string) bool { return len(word) == len(cell) && strings.EqualFold(word, cell) })
}

// endsInSum reports whether the last value is the sum of the others, and not by chance.
func (t *totals) endsInSum() bool {
	if t.terms < 2 || math.Abs(t.lastValue-t.sum) > 1e-7*math.Abs(t.sum) {
		return false
	}
	label, labelBefore := tidy(t.last.cell(0)), tidy(t.before.cell(0))
	standsOut := isAmong(label, "sum") || label == "" && labelBefore != "" || isNumber(labelBefore) && !isNumber(label)
	// Steps of either sign often add up to the next, and so do values that double.
	growth := math.Abs(t.lastValue) / t.largest
	return standsOut || t.terms >= 4 && growth > 1 && growth != 2
}

// check takes the line of the first value.
func (t *totals) check(first int) error {
	if t.before.line == 0 {
		return nil
	}
	if t.suspect != 0 && t.suspect != t.last.line {
		return refusal("line %d starts with %s, so it may be no row of values; delete such rows, or pass data.Lines(%d, %d) to read them too",
			t.suspect, quote(t.label), first, t.last.line)
	}
	at := slices.IndexFunc(t.last.cells, func(cell string) bool {
		word, _, _ := strings.Cut(cell, " ")
		return saysTotal(cell) || isAmong(word, "total")
	})
	var reason string
	switch {
	case t.suspect != 0:
		reason = "it starts with " + quote(t.label)
	case at >= 0:
		reason = "it has " + quote(t.last.cells[at])
	case t.endsInSum():
		reason = "its value is the sum of those above"
	default:
		return nil
	}
	return refusal("line %d looks like a totals row or a footer, since %s; "+
		"pass data.Lines(%d, %d) to leave it out, or data.Lines(%[3]d, %[1]d) to read it", t.last.line, reason, first, t.before.line)
}
