package translate

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// Translate turns a function, and all that it calls, into a CUDA source. A refusal is an *Error.
func Translate(in Input) (out *Output, err error) {
	// A refusal can come from any depth, so it unwinds as a panic.
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Error:
			out, err = nil, r
		default:
			panic(r)
		}
	}()
	p := newProgram(in)
	kernel := p.kernel()
	if p.makesNil && !in.Unchecked {
		// Few programs can make a nil pointer, and only those need to check for one.
		p = newProgram(in)
		p.checksNil = true
		kernel = p.kernel()
	}
	lines := p.source()
	cuda := plain(lines)
	return &Output{CUDA: cuda, Lined: p.support(cuda) + p.lined(lines), Kernel: kernel, Checks: p.checks, GoNames: p.goNames}, nil
}

// A program is a translation in progress.
type program struct {
	Input
	decls map[*types.Func]*ast.FuncDecl

	globals map[string]bool
	goNames map[string]string
	active  []*function // the functions being translated, callers first

	constants  map[typedConstant]string
	structs    []*structure
	instances  []*instance
	checks     []Check
	checkIndex map[checkKey]int

	constantLines, prototypeLines, functionLines []line

	makesNil, checksNil         bool
	sharedBytes, parameterBytes int64
}

func newProgram(in Input) *program {
	p := &program{
		Input:      in,
		decls:      map[*types.Func]*ast.FuncDecl{},
		globals:    map[string]bool{},
		goNames:    map[string]string{},
		constants:  map[typedConstant]string{},
		checkIndex: map[checkKey]int{},
	}
	for _, file := range in.Files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil {
				if fn, ok := in.Info.Defs[decl.Name].(*types.Func); ok {
					p.decls[fn] = decl
				}
			}
		}
	}
	return p
}

func (p *program) refuse(pos token.Pos, format string, args ...any) {
	panic(p.refusal(pos, format, args...))
}

func (p *program) refusal(pos token.Pos, format string, args ...any) *Error {
	return &Error{Pos: p.Fset.Position(pos), Message: fmt.Sprintf(format, args...)}
}

// goName spells a type as the user would.
func (p *program) goName(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == p.Pkg {
			return ""
		}
		return pkg.Name()
	})
}

type checkKey struct {
	pos             token.Pos
	array, messages string
}

// check adds a Check for each message, and returns the number by which the CUDA knows the first.
func (f *function) check(pos token.Pos, array string, messages ...string) string {
	f.has(mayFail)
	key := checkKey{pos, array, strings.Join(messages, "\n")}
	if f.checkIndex[key] == 0 {
		f.checkIndex[key] = len(f.checks) + 1
		for _, message := range messages {
			f.checks = append(f.checks, Check{Pos: f.Fset.Position(pos), Message: message, Array: array})
		}
	}
	return fmt.Sprint(f.checkIndex[key])
}
