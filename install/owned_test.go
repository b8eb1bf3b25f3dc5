package install

import (
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gpunb/gpunb/internal/nvrtc"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func plant(t *testing.T, h *home, files ...string) {
	t.Helper()
	for _, file := range files {
		must(t, writeFile(h.path(file), []byte(`{"device": "cpu"}`), 0o644))
	}
}

// uninstallLeaves uninstalls, and requires exactly these files to stay.
func uninstallLeaves(t *testing.T, h *home, want ...string) {
	t.Helper()
	must(t, uninstall(t.Context(), io.Discard, false))
	var left []string
	must(t, fs.WalkDir(os.DirFS(h.dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			left = append(left, path)
		}
		return err
	}))
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(left))); diff != "" {
		t.Errorf("files left (-want +got):\n%s", diff)
	}
}

func TestAFolderInUseIsNeitherTakenNorRemoved(t *testing.T) {
	for _, files := range [][]string{
		{"share/notes.txt"},
		{"gpunb.json", "gpunb.lock", "data/thesis.csv", "data/kernels/gpunb/kernel.json", "library/book.pdf"},
	} {
		in, _, _ := withFakeMicromamba(t, "")
		plant(t, in.home, files...)
		if err := installAll(t.Context(), io.Discard, ""); err == nil || !strings.Contains(err.Error(), "new or empty folder") {
			t.Errorf("installing among %v: %v", files, err)
		}
		uninstallLeaves(t, in.home, files...)
	}
}

func TestFilesAddedToAnInstallationStay(t *testing.T) {
	in, _, runs := withFakeMicromamba(t, `mkdir "$prefix"`)
	must(t, in.mark())
	must(t, in.claim(libraryDir))
	plant(t, in.home, "library/go.mod", "bin/gpunb", "tools/gonb", "data/kernels/gpunb/kernel.json")
	must(t, writeFile(in.path(manifestFile), []byte("{damaged"), 0o644))
	mine := []string{"bin/mytool", "tools/mine", "cell/mine", "data/results.csv", "jupyter/hw1.ipynb", "nvrtc/mine", "staging/mine"}
	plant(t, in.home, mine...)

	in.plan.jupyter = nbclient
	must(t, in.begin(t.Context()))
	for _, err := range []error{in.provideJupyter(t.Context()), in.fetchNVRTC(t.Context(), nvrtc.Target{}), in.build(t.Context(), binDir)} {
		if err == nil || !strings.Contains(err.Error(), "did not make it") || runs() != 0 {
			t.Errorf("after %d fetches the error is: %v", runs(), err)
		}
	}
	uninstallLeaves(t, in.home, mine...)
}

func TestAFailedFetchClaimsNothing(t *testing.T) {
	in, _, _ := withFakeMicromamba(t, "exit 1")
	unlock, err := in.lock(t.Context(), in.progress)
	must(t, err)
	in.plan.jupyter = nbclient
	if in.provideJupyter(t.Context()) == nil {
		t.Error("the fetch succeeded")
	}
	unlock()
	plant(t, in.home, "jupyter/hw1.ipynb")
	uninstallLeaves(t, in.home, "jupyter/hw1.ipynb")
}

func TestAKilledInstallIsRemovedWhole(t *testing.T) {
	in, _, _ := withFakeMicromamba(t, "")
	must(t, in.mark())
	must(t, in.claim(jupyterDir))
	plant(t, in.home, "jupyter/half", "tools/gopls-build/lock")
	entry, err := userKernelEntry()
	must(t, err)
	must(t, writeJSON(entry, in.kernelSpec(plainKernel))) // which no manifest records
	must(t, in.refuseForeign())
	must(t, uninstall(t.Context(), io.Discard, false))
	if exists(in.dir) || exists(entry) {
		t.Error("the folder or the kernel entry is still there")
	}
}

func TestAnInstallationThatLostItsClaimsIsKnownByItsKernel(t *testing.T) {
	in, _, _ := withFakeMicromamba(t, "")
	in.manifest = manifest{Format: manifestFormat, PrivateJupyter: true}
	must(t, in.save())
	must(t, writeJSON(plainKernel.entryIn(in.path(dataDir)), in.kernelSpec(plainKernel)))
	plant(t, in.home, "library/go.mod", "jupyter/bin/python", "nvrtc/unproven")
	uninstallLeaves(t, in.home, "nvrtc/unproven")
}

func TestUninstallKeepsALinkToTheFolder(t *testing.T) {
	in, _, _ := withFakeMicromamba(t, "")
	must(t, os.Symlink(t.TempDir(), in.dir))
	must(t, in.mark())
	plant(t, in.home, "notes.txt")
	uninstallLeaves(t, in.home, "notes.txt")
}
