package release_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// colab stands in for a Colab machine, whose curl has a Go to offer: this machine's.
func colab(t *testing.T) *user {
	u := newUser(t)
	mirror := t.TempDir()
	check(t, os.Symlink(goEnv(t, "GOROOT"), filepath.Join(mirror, "go")))
	write(t, filepath.Join(mirror, "bin", "curl"), fmt.Sprintf("#!/bin/sh\nexec tar -cz -C '%s' go\n", mirror))
	write(t, filepath.Join(mirror, "bin", "go"), "#!/bin/sh\necho 'this Go is too old' >&2\nexit 1\n")
	return u.with("PATH=" + filepath.Join(mirror, "bin") + string(os.PathListSeparator) + os.Getenv("PATH"))
}

// colabNotebook returns the notebook with source filled in, and the place of the cell that sets up.
func colabNotebook(t *testing.T, source string) (n notebook, setUp int) {
	n = loadBlank(t, "../colab.ipynb")
	setUp = slices.IndexFunc(n.Cells, func(cell map[string]any) bool { return cell["cell_type"] == "code" })
	lines := n.Cells[setUp]["source"].([]any)
	lines[1] = strings.Replace(lines[1].(string), `source=""`, `source="`+source+`"`, 1)
	return n, setUp
}

// setUpInPython runs the one cell in Python's kernel, which is all that Colab has at first.
func setUpInPython(t *testing.T, u *user, source string) (printed string, err error) {
	n, setUp := colabNotebook(t, source)
	n.Cells = n.Cells[setUp : setUp+1]
	n.save(t, filepath.Join(scratch, "set-up.ipynb"))
	out, err := u.command(t, scratch, "jupyter-execute", "--kernel_name=python3", "--inplace", "set-up.ipynb").CombinedOutput()
	return string(out) + plainOutputs(t, filepath.Join(scratch, "set-up.ipynb")), err
}

func TestColab(t *testing.T) {
	u := colab(t)
	if printed, err := setUpInPython(t, u, ""); err == nil || exists(u.installed()) {
		t.Errorf("the cell went on with no source:\n%s", printed)
	}
	printed, err := setUpInPython(t, u, u.gitURL())
	if err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
	mentions(t, printed, "Installed the Jupyter kernel", "Now reload the page.")

	// After the reload, Run All takes the same cell through the Go kernel. Colab talks to kernels over Unix sockets.
	n, _ := colabNotebook(t, filepath.Base(u.dist(t)))
	path := filepath.Join(scratch, "colab.ipynb")
	n.save(t, path)
	write(t, filepath.Join(u.home, ".jupyter", "jupyter_config.json"), `{"KernelManager": {"transport": "ipc"}}`)
	u.run(t, scratch, "jupyter-execute", "--inplace", path)
	mentions(t, plainOutputs(t, path), "Now reload the page.", "a + b 10 11 12 13 14 15 16 17")
}
