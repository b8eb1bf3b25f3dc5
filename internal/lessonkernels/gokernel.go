package lessonkernels

import (
	"go/ast"
	"go/format"
	"go/types"
	"slices"
	"strings"

	"github.com/gpunb/gpunb/internal/jit/load"
	"github.com/gpunb/gpunb/internal/jit/translate"
)

// topLevel is the text of a declaration, which lasts until a later cell declares its name again.
type topLevel struct{ name, text string }

// programHead has the imports that kernels can use, since GoNB adds those that a lesson leaves out.
const programHead = `package main
import ("cmp"; "math"; "math/bits"; "github.com/gpunb/gpunb/gpunb"; "github.com/gpunb/gpunb/gpunb/jit")
`

// goKernels adds the translations of the functions that a cell's program gives to jit.Compile.
func (r *reader) goKernels(cell string, file *ast.File) error {
	for _, d := range file.Decls {
		if name := declaredName(d); name != "" {
			r.program = slices.DeleteFunc(r.program, func(old topLevel) bool { return old.name == name })
			r.program = append(r.program, topLevel{name, cell[d.Pos()-file.FileStart : d.End()-file.FileStart]})
		}
	}
	text := programHead
	for _, d := range r.program {
		text += "\n" + d.text + "\n"
	}
	r.program = slices.DeleteFunc(r.program, func(old topLevel) bool { return old.name == "main" })
	if !strings.Contains(text, "jit.") {
		return nil
	}
	formatted, err := format.Source([]byte(text)) // as GoNB does, which can move lines
	if err != nil {
		return err
	}
	calls, err := load.CompileCalls("main.go", string(formatted))
	for _, call := range calls {
		call.Unchecked = slices.Contains(call.Options, "jit.Unchecked")
		if out, err := translate.Translate(call.Input); err == nil { // a lesson may show a refusal
			s := Source{Text: call.List(out, true).CUDA}
			if slices.Contains(call.Options, "jit.Unfused") {
				s.Flags = []string{load.UnfusedFlag}
			}
			r.add(s)
		}
	}
	return err
}

// declaredName is a group's first name, and "" for imports.
func declaredName(d ast.Decl) string {
	if f, ok := d.(*ast.FuncDecl); ok {
		if f.Recv != nil && len(f.Recv.List) > 0 {
			return types.ExprString(f.Recv.List[0].Type) + "." + f.Name.Name
		}
		return f.Name.Name
	}
	for node := range ast.Preorder(d) {
		switch spec := node.(type) {
		case *ast.TypeSpec:
			return spec.Name.Name
		case *ast.ValueSpec:
			return spec.Names[0].Name
		}
	}
	return ""
}
