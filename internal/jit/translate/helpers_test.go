package translate_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/jit/load"
	"github.com/gpunb/gpunb/internal/jit/translate"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

func translated(t *testing.T, src, name string, unchecked bool) *translate.Output {
	t.Helper()
	in, err := load.Source("main.go", src, name)
	check(t, err)
	in.Unchecked = unchecked
	out, err := translate.Translate(in)
	check(t, err)
	return out
}

// inKernel translates statements that have a jit.Thread t and a slice out, on line 5.
func inKernel(t *testing.T, outType, body string) *translate.Output {
	t.Helper()
	const head = "package main\nimport (\"math\"; \"github.com/gpunb/gpunb/gpunb/jit\")\nconst _ = math.Pi\nfunc k(t jit.Thread, out []%s) {\n%s\n}"
	return translated(t, fmt.Sprintf(head, outType, body), "k", false)
}

func compiled(t *testing.T, out *translate.Output) *gpunb.Module {
	t.Helper()
	nvrtctest.Require(t)
	program, err := compiler.Compile(compiler.Request{Source: out.Lined, Flags: []string{load.UnfusedFlag}})
	if err != nil {
		t.Fatalf("%v\n%s", err, out.CUDA)
	}
	if len(program.Notices) > 0 {
		t.Errorf("the compiler remarks: %q", program.Notices)
	}
	return gpunb.MustCompile(out.Lined, load.UnfusedFlag)
}
