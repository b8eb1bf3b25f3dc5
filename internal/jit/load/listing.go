package load

import (
	"fmt"
	"go/ast"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gpunb/gpunb/internal/jit/translate"
)

// excerptName is the file that reports name for a function in a notebook.
const excerptName = "kernel.go"

// Listing is the Go source of a kernel as reports show it, with no path of this machine.
//
// A file keeps its name and its line numbers. But the lines of a notebook's program mean nothing to its author and move
// with every cell, so there the listing is an excerpt: the function from line 1, and then what it calls.
type Listing struct {
	// CUDA has #line directives that point into Sources.
	CUDA    string
	Sources map[string]string

	function *Function
	paths    map[string]string // by their names in Sources
	excerpt  []line            // nil for whole files; the zero line is a gap
}

type line struct {
	path   string
	number int
}

var lineDirective = regexp.MustCompile(`(?m)^[ \t]*#line (\d+)(?: (".*"))?$`)

// List returns the listing for f's translation.
func (f *Function) List(out *translate.Output, inNotebook bool) *Listing {
	l := &Listing{Sources: map[string]string{}, function: f, paths: map[string]string{}}
	if inNotebook {
		l.quote(f.Func)
	}
	path := ""
	l.CUDA = lineDirective.ReplaceAllStringFunc(out.Lined, func(directive string) string {
		parts := lineDirective.FindStringSubmatch(directive)
		if parts[2] != "" {
			path, _ = strconv.Unquote(parts[2])
		}
		if _, isGo := f.Texts[path]; !isGo && !filepath.IsAbs(path) {
			return directive
		}
		number, _ := strconv.Atoi(parts[1])
		name, number := l.add(line{path, number})
		return fmt.Sprintf("#line %d %q", number, name)
	})
	for _, check := range out.Checks {
		l.add(line{check.Pos.Filename, check.Pos.Line})
	}
	var text strings.Builder
	for _, at := range l.excerpt {
		text.WriteString(f.Line(at.path, at.number) + "\n")
	}
	if inNotebook {
		l.Sources[excerptName] = text.String()
	}
	return l
}

// add makes a line part of the listing, and returns its place there.
func (l *Listing) add(at line) (name string, number int) {
	if l.excerpt == nil {
		name = filepath.Base(at.path)
		l.Sources[name], l.paths[name] = l.function.Texts[at.path], at.path
	} else if !slices.Contains(l.excerpt, at) {
		l.excerpt = append(l.excerpt, line{})
		if d := l.declarationAt(at); d != nil {
			l.quote(d)
		} else {
			l.excerpt = append(l.excerpt, at)
		}
	}
	return l.Place(token.Position{Filename: at.path, Line: at.number})
}

// declarationAt leaves out a function that a literal kernel is in.
func (l *Listing) declarationAt(at line) ast.Decl {
	f := l.function
	for _, file := range f.Files {
		for _, d := range file.Decls {
			from, to := f.Fset.Position(d.Pos()), f.Fset.Position(d.End())
			if from.Filename == at.path && from.Line <= at.number && at.number <= to.Line && !holds(d, f.Func.Pos()) {
				return d
			}
		}
	}
	return nil
}

func (l *Listing) quote(n ast.Node) {
	from, to := l.function.Fset.Position(n.Pos()), l.function.Fset.Position(n.End())
	for number := from.Line; number <= to.Line; number++ {
		l.excerpt = append(l.excerpt, line{from.Filename, number})
	}
}

// Place returns where the listing has a position of the program.
func (l *Listing) Place(pos token.Position) (name string, number int) {
	if l.excerpt == nil {
		return filepath.Base(pos.Filename), pos.Line
	}
	return excerptName, 1 + slices.Index(l.excerpt, line{pos.Filename, pos.Line})
}

// Position undoes Place. GoNB turns its result into a cell and a line, when that is written to standard error.
func (l *Listing) Position(name string, number int) token.Position {
	if name == excerptName && 0 < number && number <= len(l.excerpt) {
		return token.Position{Filename: l.excerpt[number-1].path, Line: l.excerpt[number-1].number}
	} else if path := l.paths[name]; path != "" {
		name = path
	}
	return token.Position{Filename: name, Line: number}
}

// Line returns a line of the package's source, or "" if there is none.
func (f *Function) Line(path string, number int) string {
	for text := range strings.Lines(f.Texts[path]) {
		if number--; number == 0 {
			return strings.TrimRight(text, "\r\n")
		}
	}
	return ""
}
