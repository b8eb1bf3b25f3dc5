package translate_test

import (
	"errors"
	"go/ast"
	"regexp"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/jit/load"
	"github.com/gpunb/gpunb/internal/jit/translate"
)

func TestRefusals(t *testing.T) {
	src := read(t, "testdata/refused.go.txt")
	expected := map[int]string{} // by offset
	for _, at := range regexp.MustCompile(`/\* ERROR (.*?) \*/ `).FindAllStringSubmatchIndex(src, -1) {
		expected[at[1]] = src[at[2]:at[3]]
	}
	in, err := load.Source("main.go", src, "kernelMap")
	check(t, err)
	for _, decl := range in.Files[0].Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || !strings.HasPrefix(fn.Name.Name, "kernel") {
			continue
		}
		t.Run(fn.Name.Name, func(t *testing.T) {
			in, err := load.Source("main.go", src, fn.Name.Name)
			check(t, err)
			out, err := translate.Translate(in)
			refusal, refused := errors.AsType[*translate.Error](err)
			if !refused {
				check(t, err)
				compiled(t, out)
				return
			}
			if want := expected[refusal.Pos.Offset]; want == "" || !strings.Contains(refusal.Message, want) {
				t.Errorf("unexpected: %v", refusal)
			}
			delete(expected, refusal.Pos.Offset)
		})
	}
	for offset, want := range expected {
		t.Errorf("line %d was not refused with %q", 1+strings.Count(src[:offset], "\n"), want)
	}
}
