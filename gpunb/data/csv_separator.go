package data

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// cutSeparatorLine takes off the first line if it is one such as sep=; which Excel reads.
func cutSeparatorLine(head string) (separator rune, rest string, found bool) {
	line, rest, _ := strings.Cut(head, "\n")
	line = strings.TrimRight(strings.TrimPrefix(line, `"`), `" `)
	if len(line) > 4 && strings.EqualFold(line[:4], "sep=") {
		separator, size := utf8.DecodeRuneInString(line[4:])
		if canSeparate(separator) && strings.Trim(line[4+size:], string(separator)) == "" {
			return separator, rest, true
		}
	}
	return 0, head, false
}

// fit is how well a separator suits a file.
type fit struct {
	splits, showsName bool
	// regular says that the rows with numbers and the header above them all have one length.
	regular bool
	// inNumbers counts the bytes of the cells that are numbers.
	inNumbers int
}

func fitOf(head []row, separator rune, c column) (f fit) {
	for _, row := range head {
		f.showsName = f.showsName || c.byName && len(c.matches(row)) > 0
	}
	head = withoutComments(head)
	for _, row := range head {
		f.splits = f.splits || len(row.cells) > 1
		for _, cell := range row.cells {
			// Whether 1,5 is one cell or two is left to commaInNumber.
			if isNumber(cell) && (separator != '\n' || f.showsName || !strings.Contains(cell, ",")) {
				f.inNumbers += len(tidy(cell))
			}
		}
	}
	// Commas may be regular by being decimal marks.
	if first := slices.IndexFunc(head, row.hasNumber); first >= 0 && separator != ',' {
		width := len(head[first].cells)
		f.regular = width > 1 && !slices.ContainsFunc(head[max(first-1, 0):], func(r row) bool { return len(r.cells) != width })
	}
	return f
}

func (f fit) beats(other fit) bool {
	switch {
	case !f.splits:
		return false
	case f.showsName != other.showsName:
		return f.showsName
	case f.regular != other.regular:
		return f.regular
	}
	return f.inNumbers > other.inNumbers || other.inNumbers == 0 && !other.splits
}

// findSeparator returns '\n' for a file of one column.
func (r *request) findSeparator(head string, linesAbove int, c column) (rune, error) {
	lines := splitHead(head, '\n', linesAbove)
	best, bestFit := '\n', fitOf(lines, '\n', c)
	for _, separator := range "\t;|," {
		if strings.ContainsRune(head, separator) {
			if f := fitOf(splitHead(head, separator, linesAbove), separator, c); f.beats(bestFit) {
				best, bestFit = separator, f
			}
		}
	}
	// Spaces count only between numbers, or 1.5 k would be read as 1.5.
	if lines = withoutComments(lines); bestFit.inNumbers == 0 && !bestFit.showsName && len(lines) > 0 {
		words := strings.Fields(lines[len(lines)-1].cells[0])
		if len(words) > 1 && !slices.ContainsFunc(words, func(word string) bool { return !isNumber(word) && !isMissing(word) }) {
			return ' ', nil
		}
	}
	if best != ',' || c.byName || c.index > 0 {
		return best, nil
	}
	switch line, text := commaInNumber(head); {
	case line == 0:
		return ',', nil
	case r.decimalMark == ',':
		return '\n', nil
	default:
		return 0, refusal(`line %d: %s can be one number or several; pass data.Separator(',') for several, `+
			`or data.Separator('\n') for one`, linesAbove+line, quote(text))
	}
}

// commaInNumber returns the first line such as 1,5 if most are like it, and no header shows that commas separate cells.
func commaInNumber(head string) (first int, text string) {
	lines := strings.Split(head, "\n")
	balance, header, pastHeader := 0, "", false
	for i, line := range lines {
		switch hasComma := strings.Contains(line, ","); {
		case isNumber(line):
			pastHeader = true
			if hasComma {
				if balance++; first == 0 {
					first, text = i+1, line
				}
			}
		case hasComma && slices.ContainsFunc(strings.Split(line, ","), isNumber):
			balance--
		case !pastHeader && strings.TrimSpace(line) != "":
			header = line
		}
	}
	// A name such as "Price, net" has a space that the numbers lack.
	if balance < 0 || strings.Contains(strings.ReplaceAll(header, ", ", ""), ",") {
		return 0, ""
	}
	return first, text
}
