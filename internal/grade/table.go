package grade

import (
	"strconv"
	"strings"

	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/spreadsheet"
)

// tableFormat is the version of the columns.
const tableFormat = 1

// row is one notebook's grades, with a note on the file as a whole.
type row struct {
	student, note string
	marks         []Mark
}

func (r row) passed() (n int) {
	for _, m := range r.marks {
		if m.Status == Pass {
			n++
		}
	}
	return n
}

func table(exercises []exercise, rows []row, seed uint64) []byte {
	const longestNote = 400 // characters, so that all of a row's fit in a spreadsheet's cell
	header := []string{"student"}
	for _, e := range exercises {
		header = append(header, spreadsheet.Text(e.name))
	}
	lines := []string{strings.Join(append(header, "passed", "seed", "format", "notes"), ",")}
	for _, r := range rows {
		fields, notes := []string{spreadsheet.Text(r.student)}, []string{}
		if r.note != "" {
			notes = append(notes, r.note)
		}
		for i, m := range r.marks {
			if fields = append(fields, string(m.Status)); m.Note != "" {
				notes = append(notes, exercises[i].name+": "+m.Note)
			}
		}
		for i, note := range notes {
			notes[i] = display.Clip(oneLine(note), longestNote)
		}
		fields = append(fields, strconv.Itoa(r.passed()), strconv.FormatUint(seed, 10), strconv.Itoa(tableFormat),
			spreadsheet.Text(strings.Join(notes, " | ")))
		lines = append(lines, strings.Join(fields, ","))
	}
	return spreadsheet.File(lines)
}

// oneLine drops control characters too, since a compiler's message quotes the student, and may be read in a terminal.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !strconv.IsPrint(r) }), " ")
}
