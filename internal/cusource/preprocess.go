package cusource

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// preprocessor joins a source and its headers into one text, and lists the tokens that the compiler
// will parse. The text keeps its macros and conditionals, so a mistake here cannot change a kernel's meaning.
type preprocessor struct {
	expander
	options      Options
	preludeTypes []string

	text    []byte
	origins []origin
	tokens  []token // expanded, with offsets in text
	pragmas []token // each spans its whole directive

	files    map[string]string
	once     map[string]bool
	depth    int
	inlined  int
	missing  []string
	external []string // headers that the compiler reads and we do not

	renumbered []string // names that a #line gives to lines that are not the named file's own
}

// An origin says that the joined text, from offset start, is the given file from the given offset.
type origin struct {
	start  int
	file   string
	offset int
}

func newPreprocessor(options Options) *preprocessor {
	return &preprocessor{
		expander: expander{macros: map[string]*macro{}},
		options:  options,
		files:    map[string]string{},
		once:     map[string]bool{},
	}
}

// prelude learns the macros of text, and returns its tokens.
func (p *preprocessor) prelude(text string) []token {
	scratch := newPreprocessor(Options{})
	scratch.macros = p.macros
	_ = scratch.file("", "", text) // only the user's -D flags can be wrong, and the compiler will say so
	return scratch.tokens
}

// A branch is the state of one #if.
type branch struct{ active, decided bool }

// fileReader is the state of reading one file.
type fileReader struct {
	*preprocessor
	name, dir, source string
	branches          []branch
	copied            int // how much of source is in the joined text

	// These follow #line.
	shownName string
	lineShift int
}

func (p *preprocessor) file(name, dir, source string) error {
	source = normalize(source)
	p.files[name] = source
	r := &fileReader{preprocessor: p, name: name, shownName: name, dir: dir, source: source}
	r.resume(0)
	if i := strings.IndexByte(source, 0); i >= 0 {
		return r.errorAt(r.place(i), "the source holds a zero byte, as UTF-16 and binary files do: save it as UTF-8 text")
	}
	for tokens := lex(source); len(tokens) > 0; {
		isDirective := tokens[0].is("#") && tokens[0].firstInLine
		length := 1
		for length < len(tokens) && (!tokens[length].firstInLine || !isDirective && !tokens[length].is("#")) {
			length++
		}
		read := r.code
		if isDirective {
			read = r.directive
		}
		if err := read(tokens[:length]); err != nil {
			return err
		}
		tokens = tokens[length:]
	}
	r.copyTo(len(source))
	p.text = append(p.text, "\n\n"...) // the first may be lost to a final backslash
	return nil
}

func (r *fileReader) copyTo(offset int) {
	r.text = append(r.text, r.source[r.copied:offset]...)
	r.copied = offset
}

// place turns an offset in this file into one in the joined text.
func (r *fileReader) place(offset int) int { return len(r.text) + offset - r.copied }

func (r *fileReader) active() bool {
	return len(r.branches) == 0 || r.branches[len(r.branches)-1].active
}

func (r *fileReader) code(tokens []token) error {
	if !r.active() {
		return nil
	}
	for _, t := range r.expand(tokens) {
		t.start, t.end = r.place(t.start), r.place(t.end)
		r.tokens = append(r.tokens, t)
	}
	return r.checkCharacters(tokens)
}

func (r *fileReader) checkCharacters(tokens []token) error {
	if i := slices.IndexFunc(tokens, func(t token) bool { return t.kind == foreign }); i >= 0 {
		return r.errorAt(r.place(tokens[i].start), describeForeign(tokens[i].text))
	}
	return nil
}

func (r *fileReader) directive(line []token) error {
	if len(line) < 2 {
		return nil
	}
	name, operands := line[1], line[2:]
	if r.conditional(name.text, operands) || !r.active() || name.is("error", "warning") {
		return nil
	}
	start, end := line[0].start, line[len(line)-1].end
	if name.is("pragma") {
		if at(operands, 0).is("once") {
			r.once[r.name] = true
			r.erase(start, end)
		} else {
			r.pragmas = append(r.pragmas, token{start: r.place(start), end: r.place(end)})
		}
		return nil
	}
	if err := r.checkCharacters(line); err != nil {
		return err
	}
	switch name.text {
	case "define":
		r.define(operands)
	case "undef":
		delete(r.macros, at(operands, 0).text)
	case "include":
		return r.include(operands, start, end)
	case "line":
		r.renumber(operands, end)
	default:
		if isDigit(name.text[0]) { // # 12 "file", as a preprocessor writes it
			r.renumber(line[1:], end)
		}
	}
	return nil
}

// conditional follows #if and its kin, and reports whether the directive was one of them.
func (r *fileReader) conditional(directive string, operands []token) bool {
	switch directive {
	case "if", "ifdef", "ifndef":
		r.branches = append(r.branches, branch{decided: !r.active()})
	case "elif", "else", "endif":
		if len(r.branches) == 0 {
			return true
		}
	default:
		return false
	}
	b := &r.branches[len(r.branches)-1]
	switch {
	case directive == "endif":
		r.branches = r.branches[:len(r.branches)-1]
		return true
	case b.decided:
		b.active = false
	case directive == "ifdef", directive == "ifndef":
		b.active = (r.macros[at(operands, 0).text] != nil) == (directive == "ifdef")
	default:
		b.active = directive == "else" || r.holds(operands)
	}
	b.decided = b.decided || b.active
	return true
}

// erase copies a part of this file as blanks.
func (r *fileReader) erase(start, end int) {
	r.copyTo(end)
	blank(r.text[len(r.text)-(end-start):])
}

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' && c != '\t' {
			text[i] = ' '
		}
	}
}

// errorAt returns an error at an offset in the joined text.
func (p *preprocessor) errorAt(place int, message string) *Error {
	from := p.origins[0]
	for _, o := range p.origins {
		if o.start <= place {
			from = o
		}
	}
	source := p.files[from.file]
	before := source[:min(len(source), from.offset+place-from.start)]
	lineStart := strings.LastIndexByte(before, '\n') + 1
	line, _, _ := strings.Cut(source[lineStart:], "\n")
	return &Error{
		File:    from.file,
		Line:    1 + strings.Count(before, "\n"),
		Column:  1 + utf8.RuneCountInString(before[lineStart:]),
		Message: message,
		Text:    line,
	}
}
