package install_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/notebooktest"
	"github.com/gpunb/gpunb/internal/nvrtc"
)

// smallSite has a checkout whose library is one constant, which is quick to compile, and three lessons.
func smallSite(t *testing.T) *notebooktest.Site {
	t.Helper()
	site := notebooktest.NewSite(t)
	for _, part := range []string{"gpunb", "plotting", "notebooks"} {
		check(t, os.RemoveAll(filepath.Join(site.Checkout, part)))
	}
	release(t, site, "first")
	return site
}

// release changes the checkout, as git pull would.
func release(t *testing.T, site *notebooktest.Site, name string) {
	t.Helper()
	check(t, os.RemoveAll(filepath.Join(site.Checkout, "gpunb")))
	write(t, filepath.Join(site.Checkout, "gpunb", name+".go"), "package gpunb\n\nconst Release = \""+name+"\"\n")
	write(t, filepath.Join(site.Checkout, "notebooks", "lessons_test.go"), "package notebooks\n")
	for _, lesson := range []string{"edited", "untouched", "deleted"} {
		notebooktest.Write(t, filepath.Join(site.Checkout, "notebooks", lesson+".ipynb"), "// "+name)
		write(t, filepath.Join(site.Checkout, "notebooks", "recorded", lesson+".json"), name)
	}
}

// TestLifecycle follows one installation from start to end, since each new one takes a while to build.
func TestLifecycle(t *testing.T) {
	site := smallSite(t)
	for _, stage := range []struct {
		name string
		run  func(*testing.T, *notebooktest.Site)
	}{
		{"an install is interrupted", interruptInstall},
		{"two installs at once finish it", installTwiceAtOnce},
		{"a changed checkout is picked up and an edited lesson kept", pullAndInstall},
		{"the doctor finds damage and install mends it", damageAndMend},
		{"the doctor blames Go's cache", blameGoCache},
		{"there is no NVRTC to be had", installWithoutNVRTC},
		{"lab builds gopls once it serves", buildGopls},
		{"uninstall removes only what was installed", uninstall},
	} {
		if !t.Run(stage.name, func(t *testing.T) { stage.run(t, site) }) {
			return
		}
	}
}

func interruptInstall(t *testing.T, site *notebooktest.Site) {
	install := start(t, site.Install(t.Context()))
	install.await(t, "Building GoNB")
	if status := install.interrupt(t); status != 130 {
		t.Errorf("the status after Ctrl-C is %d, want 130", status)
	}
	mentions(t, exits(t, 1, site.Command(t.Context(), "doctor")), "PROBLEM Installation", "gpunb install")
}

func installTwiceAtOnce(t *testing.T, site *notebooktest.Site) {
	first := start(t, site.Install(t.Context()))
	first.await(t, "Building GoNB")
	second := exits(t, 0, site.Install(t.Context()))
	mentions(t, second, "Waiting for another gpunb", "Installed")
	omits(t, second, "Building GoNB", "Fetching")
	first.await(t, "Installed")
	check(t, first.Wait())
	requireRelease(t, site, "first")
}

func requireRelease(t *testing.T, site *notebooktest.Site, name string) {
	t.Helper()
	result := site.RunCells(t, nil, importLibrary+"%%\nfmt.Println(gpunb.Release)").RequireSuccess(t)
	mentions(t, result.Cells[0].Stdout, name)
	omits(t, result.Printed, "Building", "Compiling")
}

func pullAndInstall(t *testing.T, site *notebooktest.Site) {
	lesson := func(name string) string { return filepath.Join(site.Lessons, name+".ipynb") }
	write(t, lesson("edited"), "my work")
	check(t, os.Remove(lesson("deleted")))
	recorded := func(name string) string { return filepath.Join(site.Lessons, "recorded", name+".json") }
	write(t, recorded("edited"), "my result")
	release(t, site, "second")

	install := site.Command(t.Context(), "install") // it remembers where the lessons are
	install.Dir = filepath.Join(site.Checkout, "notebooks")
	mentions(t, exits(t, 0, with(install, "HOME=", "GOCACHE="+goEnv(t, "GOCACHE"), "GOMODCACHE="+goEnv(t, "GOMODCACHE"))),
		"Kept your "+lesson("edited"))
	if got := read(t, lesson("edited")); got != "my work" {
		t.Errorf("the edited lesson became %q", got)
	}
	mentions(t, read(t, lesson("untouched")), "second")
	mentions(t, read(t, lesson("deleted")), "second")
	mentions(t, read(t, recorded("edited")), "my result")
	mentions(t, read(t, recorded("untouched")), "second")
	if exists(filepath.Join(site.Lessons, "lessons_test.go")) {
		t.Error("a test was copied with the lessons")
	}

	// Lab and run pick up a change too, and what they install outlives the checkout.
	release(t, site, "third")
	run := site.Command(t.Context(), "run", lesson("deleted"))
	run.Dir = site.Checkout
	mentions(t, exits(t, 0, run), "Compiling the library")
	check(t, os.RemoveAll(site.Checkout))
	requireRelease(t, site, "third")
}

func damageAndMend(t *testing.T, site *notebooktest.Site) {
	entry := filepath.Join(site.JupyterData, "kernels", "gpunb", "kernel.json")
	write(t, entry, `{"argv": ["/gone/kernel"]}`)
	check(t, os.Remove(filepath.Join(site.Home, "tools", "goimports")))
	noJupyter, _ := onlyOnPath(t, "go")
	doctor := with(site.Command(t.Context(), "doctor"), noJupyter, "GPUNB_NVRTC=/gone", "GPUNB_CACHE="+entry)
	mentions(t, exits(t, 1, doctor), "lacks goimports", "is stale", "jupyter-execute was not found",
		"GPUNB_NVRTC cannot be used", "PROBLEM Cache")

	// The installed command needs no checkout, and survives a damaged manifest without harm to the lessons.
	write(t, filepath.Join(site.Home, "gpunb.json"), `{"format": 1, "les`)
	installed := func(args ...string) *exec.Cmd {
		cmd := site.Command(t.Context(), args...)
		cmd.Path = filepath.Join(site.Home, "bin", "gpunb")
		return cmd
	}
	exits(t, 0, installed("install", "-lessons", site.Lessons))
	mentions(t, read(t, filepath.Join(site.Lessons, "edited.ipynb")), "my work")
	status := 0
	if _, err := nvrtc.Find(nvrtc.Target{}); err != nil && runtime.GOOS == "linux" {
		status = 1
	}
	mentions(t, exits(t, status, installed("doctor")), "ok      Installation", "ok      Kernel entry", "compiles offline")
}

func installWithoutNVRTC(t *testing.T, site *notebooktest.Site) {
	printed := exits(t, 0, with(site.Command(t.Context(), "install"), "GPUNB_NVRTC=/gone"))
	mentions(t, printed, "Notice: there is no NVRTC", "Installed")
}

func buildGopls(t *testing.T, site *notebooktest.Site) {
	if _, err := exec.LookPath("gopls"); err == nil {
		t.Skip("this machine's own gopls would be used")
	}
	lab, _ := startLab(t, site, "GOPROXY=off", "GOMODCACHE="+t.TempDir())
	lab.await(t, "Notebooks work, but without Tab completion")
	lab.interrupt(t)

	standIn := moduleProxy(t, "golang.org/x/tools/gopls", "v0.23.0",
		"package main\n\nfunc main() { println(\"stand-in\") }\n")
	lab, _ = startLab(t, site, append(standIn, "GOMODCACHE="+t.TempDir())...)
	lab.await(t, "Tab completion is ready")
	lab.interrupt(t)
	mentions(t, exits(t, 0, exec.Command(filepath.Join(site.Home, "tools", "gopls"))), "stand-in")
}

func uninstall(t *testing.T, site *notebooktest.Site) {
	otherKernel := filepath.Join(site.JupyterData, "kernels", "python3", "kernel.json")
	note := filepath.Join(site.Home, "notes.txt")
	write(t, otherKernel, "{}")
	write(t, note, "mine")
	mentions(t, exits(t, 0, site.Command(t.Context(), "uninstall")), "still in "+site.Lessons)
	for _, kept := range []string{otherKernel, note, filepath.Join(site.Lessons, "edited.ipynb")} {
		if !exists(kept) {
			t.Errorf("%s was removed", kept)
		}
	}
	if left, err := os.ReadDir(site.Home); err != nil || len(left) != 1 {
		t.Errorf("the installation's folder still holds %v (%v)", left, err)
	}
	if exists(filepath.Join(site.JupyterData, "kernels", "gpunb")) {
		t.Error("the kernel is still registered")
	}
}

func goEnv(t *testing.T, name string) string {
	t.Helper()
	return strings.TrimSpace(exits(t, 0, exec.Command("go", "env", name)))
}

func TestInstallLeavesAFolderThatIsNotItsOwn(t *testing.T) {
	site := notebooktest.NewSite(t)
	mine := filepath.Join(site.Home, "bin", "mine")
	write(t, mine, "")
	mentions(t, exits(t, 1, site.Install(t.Context())), "gpunb did not make it")
	exits(t, 0, site.Command(t.Context(), "uninstall"))

	check(t, os.Mkdir(filepath.Join(site.Home, "gpunb.made"), 0o755))
	write(t, filepath.Join(site.Home, "gpunb.json"), `{"format": 2, "lessons": []}`)
	mentions(t, exits(t, 1, site.Install(t.Context())), "newer gpunb")
	mentions(t, exits(t, 1, site.Command(t.Context(), "uninstall")), "newer gpunb")
	if !exists(mine) {
		t.Error("the user's file was removed")
	}
}

func TestInstallSaysWhatTheMachineLacks(t *testing.T) {
	site := notebooktest.NewSite(t)
	install := func(path string) string {
		return exits(t, 1, with(site.Install(t.Context()), path, "MAMBA_EXE=", "CONDA_EXE="))
	}
	nothing, _ := onlyOnPath(t)
	mentions(t, install(nothing), "Go compiles every cell")
	onlyGo, dir := onlyOnPath(t, "go")
	mentions(t, install(onlyGo), "jupyter-execute was not found", "none of micromamba, mamba, conda and python3")
	write(t, filepath.Join(dir, "jupyter-execute"), "#!/bin/sh\necho 0.8.0\n")
	mentions(t, install(onlyGo), "is version 0.8.0", "nbclient>=0.10")
}
