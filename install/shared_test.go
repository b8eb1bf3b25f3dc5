package install_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gpunb/gpunb/internal/notebooktest"
)

// The test in hub has real users. Here the owner plays one, with a home and caches that are new.
func TestSharedInstallation(t *testing.T) {
	site := smallSite(t)
	write(t, filepath.Join(site.Checkout, "gpunb", "imports.go"), "package gpunb\n\nimport _ \"flag\"\n") // as every cell does
	prefix := filepath.Join(t.TempDir(), "for all")
	// Jupyter must be one that all can reach, or another would be fetched.
	path := "PATH=" + publicJupyter(t) + ":" + os.Getenv("PATH")
	install := func(t *testing.T) string {
		cmd := with(site.Command(t.Context(), "install", "--prefix", prefix), "GOPROXY=off", path)
		cmd.Dir = site.Checkout
		return exits(t, 0, cmd)
	}
	mentions(t, install(t), "Installed for all users", "not every user may enter")
	if exists(site.JupyterData) || exists(site.Home) {
		t.Error("the owner's own folders were changed")
	}

	home := t.TempDir()
	guest := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), filepath.Join(prefix, "bin", "gpunb"), args...)
		cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "PATH=/usr/bin:/bin"}
		return cmd
	}
	runCells := func(t *testing.T, env []string, cells ...string) []notebooktest.Cell {
		path := filepath.Join(t.TempDir(), "cells.ipynb")
		notebooktest.Write(t, path, cells...)
		exits(t, 0, with(guest("run", path), env...))
		return notebooktest.Saved(t, path)
	}

	t.Run("a user gets the lessons and keeps their edits", func(t *testing.T) {
		exits(t, 0, guest("install", "-lessons", "mine"))
		write(t, filepath.Join(home, "mine", "edited.ipynb"), "my work")
		mentions(t, exits(t, 0, guest("install")), filepath.Join(home, "mine"))
		mentions(t, read(t, filepath.Join(home, "mine", "edited.ipynb")), "my work")
		mentions(t, finding(t, guest("doctor"), "Kernel entry"), "ok ", home)
	})
	t.Run("a first cell compiles only itself", func(t *testing.T) {
		cells := runCells(t, nil, importLibrary+"%%\nfmt.Println(gpunb.Release)")
		mentions(t, cells[0].Stdout, "first")
		cache := filepath.Join(home, ".cache", "gpunb", "go")
		compiled, links := 0, 0
		check(t, filepath.Walk(cache, func(path string, info fs.FileInfo, err error) error {
			if err != nil {
				return err
			}
			if target, _ := os.Stat(path); info.Mode().Type() == fs.ModeSymlink && target.ModTime().After(time.Now().AddDate(1, 0, 0)) {
				links++
			} else if info.Mode().IsRegular() && strings.HasPrefix(read(t, path), "!<arch>") && info.Size() > 1<<10 {
				compiled++
			}
			return nil
		}))
		if compiled != 1 || links < 40 {
			t.Errorf("the user's cache has %d packages of its own and %d lasting links", compiled, links)
		}
	})
	t.Run("kernels take the GPUs in turn", func(t *testing.T) {
		cards := []string{fakeDriver(t, ""), "FAKE_CUDA=12020", "FAKE_CARDS=90 61 90 75"}
		kernel := func(env ...string) (gpu string, end func()) {
			cmd := with(with(guest("kernel", "sh", "-c", `echo "[$CUDA_VISIBLE_DEVICES]"; exec cat`), cards...), env...)
			_, err := cmd.StdinPipe()
			check(t, err)
			started := start(t, cmd)
			end = func() { _, _ = started.Process.Kill(), started.Wait() }
			t.Cleanup(end)
			return started.await(t, `\[(.*)\]`), end
		}
		var got []string
		var ends []func()
		add := func(env ...string) {
			gpu, end := kernel(env...)
			got, ends = append(got, gpu), append(ends, end)
		}
		for range 4 {
			add()
		}
		ends[1]()
		add()
		add("CUDA_VISIBLE_DEVICES=3,0")
		add("CUDA_VISIBLE_DEVICES=2")
		add("GPUNB_DEVICE=cuda:3")
		if want := []string{"0", "2", "3", "0", "2", "3", "2", ""}; !slices.Equal(got, want) {
			t.Errorf("the kernels got the GPUs %q, want %q", got, want)
		}
		for _, end := range ends[1:] {
			end()
		}

		// A real notebook has the second seat, holds it against a later kernel, and stays on its GPU.
		const show = "%%\nfmt.Println(os.Getenv(\"CUDA_VISIBLE_DEVICES\"))"
		const later = `!env -u CUDA_VISIBLE_DEVICES "$GPUNB_HOME/bin/gpunb" kernel printenv CUDA_VISIBLE_DEVICES`
		got = nil
		for _, cell := range runCells(t, cards, show, later, show) {
			got = append(got, strings.TrimSpace(cell.Stdout))
		}
		if want := []string{"2", "3", "2"}; !slices.Equal(got, want) {
			t.Errorf("the cells saw the GPUs %q, want %q", got, want)
		}
	})
	t.Run("cells work without the user's cache", func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "file")
		write(t, file, "")
		env := []string{"GPUNB_CACHE=" + file, "TMPDIR=" + t.TempDir()}
		mentions(t, runCells(t, env, importLibrary+"%%\nfmt.Println(gpunb.Release)")[0].Stdout, "first")
	})
	t.Run("a user gets an update and can allow other modules", func(t *testing.T) {
		release(t, site, "second")
		install(t)
		check(t, os.RemoveAll(site.Checkout))
		exits(t, 0, guest("install"))
		mentions(t, read(t, filepath.Join(home, "mine", "untouched.ipynb")), "second")
		mentions(t, read(t, filepath.Join(home, "mine", "edited.ipynb")), "my work")

		allow := "%env GOMODCACHE " + filepath.Join(home, "modules")
		proxy := moduleProxy(t, "example.com/answer", "v1.0.0", "package answer\n\nconst Is = 42\n")
		exits(t, 0, exec.Command("go", "mod", "graph")) // which fetches the go.mod of each of the library's requirements
		proxy[0] += ",file://" + goEnv(t, "GOMODCACHE") + "/cache/download"
		for _, setting := range proxy {
			allow += "\n%env " + strings.Replace(setting, "=", " ", 1)
		}
		cells := runCells(t, nil, allow, importLibrary+"import \"example.com/answer\"\n%%\nfmt.Println(gpunb.Release, answer.Is)")
		mentions(t, cells[1].Stdout, "second 42")
	})
	t.Run("only its name removes it", func(t *testing.T) {
		check(t, os.Remove(filepath.Join(prefix, "tools", "goimports")))
		mentions(t, finding(t, guest("doctor"), "Installation"), "lacks goimports", "its owner mends it", "--prefix "+prefix)
		mentions(t, exits(t, 0, guest("uninstall")), "Removed your kernel entries")
		mentions(t, exits(t, 0, guest("uninstall", "--prefix", prefix)), "Removed the installation")
		if exists(prefix) || !exists(filepath.Join(home, "mine", "edited.ipynb")) {
			t.Error("want the installation gone and the lessons kept")
		}
	})
}

// publicJupyter returns a folder that all can enter, with a jupyter-execute that leads to this machine's.
func publicJupyter(t *testing.T) string {
	dir, err := os.MkdirTemp("/tmp", "jupyter") //nolint:usetesting // no other user could enter t.TempDir
	check(t, err)
	t.Cleanup(func() { check(t, os.RemoveAll(dir)) })
	check(t, os.Chmod(dir, 0o755))
	program, err := exec.LookPath("jupyter-execute")
	check(t, err)
	write(t, filepath.Join(dir, "jupyter-execute"), "#!/bin/sh\nexec '"+program+"' \"$@\"\n")
	return dir
}

func TestPrefixRefusals(t *testing.T) {
	site := notebooktest.NewSite(t)
	install := func(args ...string) *exec.Cmd {
		cmd := site.Command(t.Context(), append([]string{"install"}, args...)...)
		cmd.Dir = site.Checkout
		return cmd
	}
	mentions(t, exits(t, 2, install("--prefix", "")), "needs a folder")
	mentions(t, exits(t, 2, install("--prefix", site.Home, "-lessons", site.Lessons)), "leave out -lessons")
	write(t, filepath.Join(site.Home, "mine"), "")
	mentions(t, exits(t, 1, install("--prefix", site.Home)), "gpunb did not make it")
	check(t, os.Mkdir(filepath.Join(site.Home, "gpunb.made"), 0o755))
	mentions(t, exits(t, 1, install("--prefix", site.Home)), "one user's installation")
}
