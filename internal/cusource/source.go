// Package cusource readies CUDA source for NVRTC, which takes device code only. It reads the source
// just well enough to leave host code out and to list the kernels, and leaves judging it to the compiler.
package cusource

import (
	"fmt"
	"slices"
	"strings"
)

// Options says what surrounds a source.
type Options struct {
	// Name is the source's name in messages.
	Name string
	// Dir is where #include "x.h" looks first. If it is "", only IncludeDirs are searched.
	Dir         string
	IncludeDirs []string
	// Prelude is the text that the compiler reads before the source, with its predefined macros.
	Prelude string
	// StandIns names the headers that the compiler will be given.
	StandIns []string
	// Uses are expressions that will be compiled after the source. What they name is kept.
	Uses []string
	// DefaultDevice treats unmarked functions and variables as device code, if device code uses them.
	DefaultDevice bool
	// SharedMarker, if given, starts the name of an unused pointer that is declared after each shared variable of a function.
	SharedMarker string
}

// Source is prepared source and what was seen in it. Names are qualified by their namespaces.
type Source struct {
	// Text is the source with its own headers inlined and its host code blanked. Lines and columns are kept.
	// It may keep code with no mark, such as constexpr functions, so the device must be the compiler's default.
	Text       string
	Kernels    []Kernel
	Variables  []string // in __device__ or __constant__ memory
	Namespaces []string
	// HostCode names the functions, variables and classes that were left out.
	HostCode []string
	// MissingHeaders were left out too. Those of the standard libraries and the CUDA runtime are not listed.
	MissingHeaders []string
	// Redeclared lists the prelude's type names that the source declares for itself.
	Redeclared []string
	// Unclosed points at a brace that is never closed. It explains a failure better than the compiler can.
	Unclosed *Error

	preprocessor *preprocessor
	choice       *choice
}

// Kernel is the definition of a __global__ function.
type Kernel struct {
	Name     string
	Params   []string // their names, "" where there is none
	Template bool
}

// Error is a fault at one place in a source.
type Error struct {
	File         string
	Line, Column int // from 1; the column counts characters
	Message      string
	Text         string // of the line
}

// Error returns the place and the message.
func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message) }

// Prepare reads text. Its error, an *Error, is for the few mistakes that the compiler would explain
// badly or that leaving host code out would hide.
func Prepare(text string, options Options) (*Source, error) {
	p := newPreprocessor(options)
	p.preludeTypes = globalNames(parse(p.prelude(options.Prelude)))
	if err := p.file(options.Name, options.Dir, text); err != nil {
		return nil, err
	}
	s := divide(parse(p.tokens), p, nil)
	if err := s.choice.findUnmarkedKernel(p); err != nil {
		return nil, err
	}
	return s, nil
}

func divide(u *unit, p *preprocessor, doubted []*declaration) *Source {
	c := chooseDeviceCode(u, p, doubted)
	s := &Source{
		Text: c.edits(p).result(), HostCode: c.hostNames(), MissingHeaders: p.missing, Namespaces: u.namespaces,
		preprocessor: p, choice: c,
	}
	if u.unclosed != nil {
		s.Unclosed = p.errorAt(u.unclosed.start, "this { is never closed")
	}
	for _, d := range u.declarations {
		if c.kept[d] {
			s.list(d)
		}
	}
	return s
}

func (s *Source) list(d *declaration) {
	switch {
	case d.kind == function && d.has("__global__"):
		if d.body != nil {
			s.Kernels = append(s.Kernels, Kernel{Name: d.scope + d.name(), Params: paramNames(d.params), Template: d.template})
		}
	case d.kind == variable && d.isDeviceCode() && !d.template && !d.has("__shared__", "extern"):
		for _, name := range d.names {
			s.Variables = appendNew(s.Variables, d.scope+name)
		}
	case d.scope == "":
		for _, name := range d.names {
			if slices.Contains(s.preprocessor.preludeTypes, name) {
				s.Redeclared = appendNew(s.Redeclared, name)
			}
		}
	}
}

func globalNames(u *unit) (names []string) {
	for _, d := range u.declarations {
		if d.scope == "" && d.kind == alias {
			names = append(names, d.names...)
		}
	}
	return names
}

// Line returns a line, as the user wrote it, of the source or of a header that it inlined.
func (s *Source) Line(file string, number int) (line string, ok bool) {
	for line := range strings.Lines(s.preprocessor.files[file]) {
		if number--; number == 0 {
			return strings.TrimSuffix(line, "\n"), true
		}
	}
	return "", false
}

// Owns reports whether file is the source or a header that it inlined.
func (s *Source) Owns(file string) bool {
	_, ok := s.preprocessor.files[file]
	return ok
}

func appendNew(list []string, item string) []string {
	if item == "" || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
