package install_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gpunb/gpunb/internal/notebooktest"
)

const (
	importLibrary = "import \"github.com/gpunb/gpunb/gpunb\"\n"
	sortCell      = importLibrary + "%%\nfmt.Println(gpunb.Sorted(gpunb.Upload([]int32{3, 1, 2})).Download())"
)

// The shared site's checkout is gone, its paths hold spaces, and its cells run with GOPROXY=off in a new folder.
func TestCellsImportTheLibraryOffline(t *testing.T) {
	steps := []struct{ source, want string }{
		{sortCell, "[1 2 3]"},
		{"%reset", "reset"},
		{sortCell, "[1 2 3]"},
		{"%reset go.mod\n%%\nfmt.Println(gpunb.Iota[int](3).Download())", "[0 1 2]"},
		{"import (\"gonum.org/v1/plot\"; _ \"github.com/gpunb/gpunb/plotting\"; _ \"github.com/gpunb/gpunb/gpunb/bench\")\n" +
			"%%\nfmt.Println(plot.New() != nil)", "true"},
		{"%reset", "reset"},
		{importLibrary + "func TestLen(t *testing.T) { t.Log(gpunb.Zeros[int](7).Len()) }\n%test", "PASS: TestLen"},
		{"%goflags -ldflags= -gcflags=\nimport \"debug/elf\"\n%%\n" +
			"self, _ := elf.Open(os.Args[0]); fmt.Println(self == nil || self.Section(\".debug_info\") != nil)", "true"},
		{"!go version", "go version go1."},
		{"!go get", ""}, // outside the cells' module, the wrapper is the real go
	}
	var cells []string
	for _, step := range steps {
		cells = append(cells, step.source)
	}
	ran := notebooktest.Shared(t).RunCells(t, []string{"GPUNB_DEVICE=cpu"}, cells...).RequireSuccess(t).Cells
	for i, step := range steps {
		mentions(t, ran[i].Stdout, step.want)
	}
	mentions(t, ran[len(ran)-1].Stderr, "go.mod file not found")
	if first := ran[0]; first.Stderr != "" || first.Stdout != "[1 2 3]\n" {
		t.Errorf("the first cell shows more than its result: %+v", first)
	}
}

func TestCellsImportOtherModules(t *testing.T) {
	site := notebooktest.Shared(t)
	// Adding a module makes go read the go.mod of every other one, which the proxy below does not serve.
	exits(t, 0, exec.Command("go", "mod", "graph"))
	cache := goEnv(t, "GOMODCACHE")
	t.Cleanup(func() {
		check(t, os.RemoveAll(filepath.Join(cache, "gpunb.test")))
		check(t, os.RemoveAll(filepath.Join(cache, "cache", "download", "gpunb.test")))
	})
	env := moduleProxy(t, "gpunb.test/answer", "v1.0.0", "package answer\n\nconst Value = 42\n")
	cell := importLibrary + "import \"gpunb.test/answer\"\n%%\nfmt.Println(gpunb.Full(2, answer.Value).Download())"
	mentions(t, site.RunCells(t, env, cell).RequireSuccess(t).Cells[0].Stdout, "[42 42]")
}

func TestAnyJupyterFindsTheRegisteredKernel(t *testing.T) {
	site := notebooktest.Shared(t)
	path := filepath.Join(t.TempDir(), "plain.ipynb")
	notebooktest.Write(t, path, sortCell)
	execute := exec.CommandContext(t.Context(), "jupyter-execute", "--kernel_name=gpunb", "--inplace", path)
	if python := filepath.Join(filepath.Dir(execute.Path), "python"); exists(python) {
		execute = exec.CommandContext(t.Context(), python, append([]string{execute.Path}, execute.Args[1:]...)...)
	}
	execute.Env = append(os.Environ(), "JUPYTER_DATA_DIR="+site.JupyterData, "GOPROXY=off", "GPUNB_DEVICE=cpu")
	exits(t, 0, execute)
	mentions(t, read(t, path), `"[1 2 3]\n"`)
}
