package keep_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

// Every cell is linked afresh, so one that keeps nothing must not pay for Keep.
func TestOnlyCellsThatKeepLinkThisCode(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil || testing.Short() {
		t.Skip("this builds programs, with go on PATH")
	}
	ours := regexp.MustCompile(`(internal/keep\.|internal/keep/\w+\.|internal/cuda\.(Import|MapHost|UUID))[\w(*).]*`)
	for program, keeps := range map[string]bool{"plain": false, "keeping": true} {
		binary := filepath.Join(t.TempDir(), program)
		build := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-w", "-o", binary, "./testdata/"+program)
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if output, err := build.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		linked, err := os.ReadFile(binary)
		if err != nil {
			t.Fatal(err)
		}
		if found := ours.FindAll(linked, 10); (found != nil) != keeps {
			t.Errorf("program %s links %q", program, found)
		}
	}
}
