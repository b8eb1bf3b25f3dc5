package cusource

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Files returns the text of the source and of each header that it inlined, by name. It leaves out a
// file to which a #line gives other numbers, since its lines are not those that positions in it mean.
func (s *Source) Files() map[string]string {
	files := maps.Clone(s.preprocessor.files)
	for _, name := range s.preprocessor.renumbered {
		delete(files, name)
	}
	return files
}

// FileNames returns every name that a position in Text can have: those of the files, and those from #line.
func (s *Source) FileNames() []string {
	names := slices.Sorted(maps.Keys(s.preprocessor.files))
	for _, name := range s.preprocessor.renumbered {
		names = appendNew(names, name)
	}
	return names
}

var fileNameEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func (r *fileReader) lineAt(offset int) int { return 1 + strings.Count(r.source[:offset], "\n") }

// resume continues the joined text from the given offset of this file.
func (r *fileReader) resume(offset int) {
	r.text = fmt.Appendf(r.text, "#line %d \"%s\"\n", r.lineAt(offset)+r.lineShift, fileNameEscaper.Replace(r.shownName))
	r.origins = append(r.origins, origin{len(r.text), r.name, offset})
	r.copied = offset
}

// renumber follows a #line that ends at the given offset, so that it still holds after an inlined header.
func (r *fileReader) renumber(operands []token, end int) {
	operands = r.expand(operands)
	next, err := strconv.Atoi(at(operands, 0).text)
	if err != nil {
		return // the compiler reports it
	}
	r.lineShift = next - (r.lineAt(end) + 1)
	if name, err := strconv.Unquote(at(operands, 1).text); err == nil {
		r.shownName = name
	}
	if r.shownName != r.name || r.lineShift != 0 {
		r.renumbered = appendNew(r.renumbered, r.shownName)
	}
}
