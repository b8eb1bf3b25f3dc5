package install_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gpunb/gpunb/internal/notebooktest"
)

func TestRunSavesOutputsAndReportsFailedCells(t *testing.T) {
	site := notebooktest.Shared(t)
	dir := filepath.Join(t.TempDir(), "it's $HOME; {x}")
	path, link := filepath.Join(dir, "real.ipynb"), filepath.Join(dir, "-v1.2 & more.ipynb")
	write(t, filepath.Join(dir, "neighbour.txt"), "naïve <b>")
	notebooktest.Write(t, path,
		"!cat neighbour.txt",
		"%%\nunused := 1",
		importLibrary+"%%\ngpunb.Zeros[int](-1)",
		"%%\nfmt.Println(\"still\"); time.Sleep(50 * time.Millisecond); fmt.Println(\"running\")",
		"!exit 7", // GoNB reports this only as text
	)
	check(t, os.Chmod(path, 0o640))
	check(t, os.Symlink("real.ipynb", link))

	result := site.Run(t, []string{"GPUNB_DEVICE=cpu"}, link)
	if !result.Failed {
		t.Error("the status is 0, though cells failed")
	}
	mentions(t, result.Printed, "Code cell 2 failed", "declared and not used: unused", "Code cell 3 failed", "panic: gpunb")
	omits(t, result.Printed, "Code cell 1", "Code cell 4", "Code cell 5")
	mentions(t, result.Cells[1].Error, "declared and not used: unused")

	saved := read(t, path)
	mentions(t, saved, "naïve <b>", "\"still\\n\",\n      \"running\\n\"")
	omits(t, saved, site.Home, filepath.Join(os.TempDir(), "gonb_"), "iopub.")
	info, err := os.Lstat(path)
	check(t, err)
	if info.Mode() != 0o640 {
		t.Errorf("the notebook's mode changed to %v", info.Mode())
	}
	if entries, err := os.ReadDir(dir); err != nil || len(entries) != 3 {
		t.Errorf("the folder holds %v (%v), want only the three files from before", entries, err)
	}
}

func TestRunKeepsAnEditMadeMeanwhile(t *testing.T) {
	site := notebooktest.Shared(t)
	path := filepath.Join(t.TempDir(), "edited.ipynb")
	notebooktest.Write(t, path, "!echo my edit >edited.ipynb; expr 6000 + 543")
	mentions(t, exits(t, 1, site.Command(t.Context(), "run", path)), "changed while it ran")
	if got := read(t, path); got != "my edit\n" {
		t.Errorf("the edit became %q", got)
	}
	beside, err := filepath.Glob(strings.TrimSuffix(path, "ipynb") + "run-*.ipynb")
	if err != nil || len(beside) != 1 {
		t.Fatalf("the results are in %v (%v)", beside, err)
	}
	mentions(t, read(t, beside[0]), "6543")
}

func TestRunThatIsCutShortLeavesTheNotebook(t *testing.T) {
	site := notebooktest.Shared(t)
	dir := t.TempDir()
	path := filepath.Join(dir, "short.ipynb")
	unchanged := func(original string) {
		t.Helper()
		if got := read(t, path); got != original {
			t.Errorf("the notebook became:\n%s", got)
		}
	}

	notebooktest.Write(t, path, `!rm -r "$GONB_TMP_DIR"; kill -KILL $PPID`)
	original := read(t, path)
	mentions(t, exits(t, 1, site.Command(t.Context(), "run", path)), "is unchanged", "Kernel died")
	unchanged(original)

	notebooktest.Write(t, path, "%%\nos.WriteFile(\"started\", nil, 0o600); time.Sleep(time.Minute)")
	original = read(t, path)
	run := start(t, site.Command(t.Context(), "run", path))
	for tries := 0; !exists(filepath.Join(dir, "started")); tries++ {
		if tries == 3000 {
			t.Fatal("the cell never started")
		}
		time.Sleep(100 * time.Millisecond)
	}
	if status := run.interrupt(t); status != 130 {
		t.Errorf("the status after Ctrl-C is %d, want 130", status)
	}
	unchanged(original)
}

func TestBadCommandLinesChangeNothing(t *testing.T) {
	site := notebooktest.NewSite(t)
	dir := t.TempDir()
	text, good := filepath.Join(dir, "text.ipynb"), filepath.Join(dir, "good.ipynb")
	write(t, text, "{\nhello")
	write(t, filepath.Join(dir, "main.go"), "package main")
	notebooktest.Write(t, good, "%%")
	for _, c := range []struct {
		args   []string
		status int
		want   string
	}{
		{nil, 2, "name a verb"},
		{[]string{"instal"}, 2, `unknown verb "instal"`},
		{[]string{"run"}, 2, "needs a notebook"},
		{[]string{"run", good, "b.ipynb"}, 2, `does not expect "b.ipynb"`},
		{[]string{"uninstall", "-all"}, 2, "-all"},
		{[]string{"lab", "-h"}, 0, "Usage"},
		{[]string{"run", "absent.ipynb"}, 1, "absent.ipynb: no such file"},
		{[]string{"run", dir}, 1, "is a directory"},
		{[]string{"run", filepath.Join(dir, "main.go")}, 1, "ends in .ipynb"},
		{[]string{"run", text}, 1, "text.ipynb: not a notebook: line 2"},
		{[]string{"run", good}, 1, "inside a checkout"},
		{[]string{"uninstall"}, 0, "Nothing is installed"},
		{[]string{"doctor"}, 1, "there is none in " + site.Home},
	} {
		mentions(t, exits(t, c.status, site.Command(t.Context(), c.args...)), c.want)
	}
	if exists(site.Home) {
		t.Error("a refused command made the installation's folder")
	}
}
