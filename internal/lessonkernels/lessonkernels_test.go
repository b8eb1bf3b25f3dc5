package lessonkernels

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/notebooktest"
)

func read(t *testing.T, cells ...string) (string, error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "beside.cu"), []byte("B"), 0o644); err != nil {
		t.Fatal(err)
	}
	notebooktest.Write(t, filepath.Join(dir, "a.ipynb"), cells...)
	lesson, err := Read(filepath.Join(dir, "a.ipynb"))
	if err != nil {
		return "", err
	}
	var found []string
	for _, s := range lesson.Sources {
		found = append(found, fmt.Sprintf("%s%q%s%s", s.Name, s.Text, s.Flags, strings.TrimSpace(s.Files["x.h"])))
	}
	return strings.Join(append(found, lesson.Instances...), " "), nil
}

func TestRead(t *testing.T) {
	for want, cells := range map[string][]string{
		`"A"[-G] k<1>`:  {"%env A b\n%%\ngpunb.MustCompile(`A`, \"-G\").Kernel(\" k<1>\")\nregexp.MustCompile(`R`)"},
		`"AB"[] "CB"[]`: {`const a = "A"`, `var m = gpunb.MustCompile(a + "B")`, "%%bash\ngpunb.Compile(", `const a = "C"`},
		`"A"[-DN=8] "A"[-DN=16] k<16> k<8>`: {`%%
			for _, n := range []int{8, 16} {
				m, _ := gpunb.Compile("A", fmt.Sprintf("-DN=%d", n))
				m.Kernel("k<" + strconv.Itoa(n) + ">")
			}`},
		`"A"[-a -b]`: {
			"var flags = []string{`-a`, `-b`}\nfunc build(text string) { gpunb.MustCompile(text, flags...) }", "%%\nbuild(`A`)",
		},
		`./x.cu"A\nB\n"[]1 ./x.cu"A\nB\n"[]2 beside.cu"B"[]2`: {
			"%%writefile x.cu\nA", "%%writefile -a x.cu\nB", "%%writefile x.h\n1", "%%\ngpunb.CompileFile(`./x.cu`)",
			"%%writefile x.h\n2", "%%\ngpunb.CompileFile(`./x.cu`)\ngpunb.CompileFile(`beside.cu`)",
		},
		``: {"%%\ngpunb.MustCompile(generate()) // needs NVRTC", "not Go"},
	} {
		if got, err := read(t, cells...); got != want || err != nil {
			t.Errorf("%q\n got %s, %v\nwant %s", cells, got, err, want)
		}
	}
}

func TestGoKernels(t *testing.T) {
	got, err := read(t,
		"const by = 2\nfunc k[T any](t jit.Thread, x []T) { x[0] = x[by] }\nfunc unused(t jit.Thread) {}",
		"const by = 345\n%%\njit.MustCompile(k[int16], jit.Unchecked, jit.Unfused)\njit.Compile(func(t jit.Thread) { go unused(t) })")
	if err != nil || strings.Count(got, "__global__") != 1 {
		t.Fatalf("got %s, %v", got, err)
	}
	for _, want := range []string{"345", "int16_t *x", `#line 1 \"kernel.go\"`, "[--fmad=false]"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from %s", want, got)
		}
	}
}

func TestUnknownSourceIsAnError(t *testing.T) {
	for _, call := range []string{"MustCompile(generate())", "Compile(`A`, os.Args[1])", "CompileFile(`missing.cu`)"} {
		if _, err := read(t, "const a = 1", "%%\ngpunb."+call); err == nil || !strings.Contains(err.Error(), "code cell 2: cannot tell") {
			t.Errorf("%s gave %v", call, err)
		}
	}
}
