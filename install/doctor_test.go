package install_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/cuda"
	"github.com/gpunb/gpunb/internal/notebooktest"
)

// fakeDriver returns the setting that puts testdata/driver.c before any real driver. Its other functions do nothing,
// apart from the one that it lacks.
func fakeDriver(t *testing.T, lacking string) string {
	t.Helper()
	if _, err := exec.LookPath("gcc"); err != nil || runtime.GOOS != "linux" {
		t.Skip("a fake driver takes Linux and gcc")
	}
	sources, err := filepath.Glob("../internal/cuda/*.go")
	check(t, err)
	var stubs strings.Builder
	for _, source := range sources {
		for _, declared := range regexp.MustCompile(`declare\("(cu\w+)"\)`).FindAllStringSubmatch(read(t, source), -1) {
			if declared[1] != lacking {
				fmt.Fprintf(&stubs, "__attribute__((weak)) int %s(void) { return 0; }\n", declared[1])
			}
		}
	}
	dir := t.TempDir()
	write(t, filepath.Join(dir, "stubs.c"), stubs.String())
	exits(t, 0, exec.Command("gcc", "-shared", "-fPIC", "-o", dir+"/libcuda.so.1", "testdata/driver.c", dir+"/stubs.c"))
	t.Setenv("CUDA_VISIBLE_DEVICES", "") // to restore it afterwards
	check(t, os.Unsetenv("CUDA_VISIBLE_DEVICES"))
	return "LD_LIBRARY_PATH=" + dir
}

// finding runs the doctor, and returns what it says under one name.
func finding(t *testing.T, doctor *exec.Cmd, name string) string {
	t.Helper()
	printed, _ := doctor.CombinedOutput()
	found := regexp.MustCompile(`(?m)^\w+ +` + name + ` .*(\n +.*)*`).FindString(string(printed))
	if found == "" || strings.HasPrefix(found, "PROBLEM") && doctor.ProcessState.ExitCode() != 1 {
		t.Fatalf("want a line for %s, and status 1 for a problem; got status %d and:\n%s", name, doctor.ProcessState.ExitCode(), printed)
	}
	return found
}

// The site has nothing installed, so that the doctor has nothing to compile.
func TestDoctorNamesCauseAndCure(t *testing.T) {
	site := notebooktest.NewSite(t)
	noJupyter, _ := onlyOnPath(t, "sh", "unshare", "mount")
	doctor := func(env ...string) *exec.Cmd {
		return with(with(site.Command(t.Context(), "doctor"), noJupyter), env...)
	}
	nvrtcNamed := func(version string) string {
		path := filepath.Join(t.TempDir(), "libnvrtc.so."+version)
		write(t, path, "not a library")
		return "GPUNB_NVRTC=" + path
	}

	t.Run("no driver", func(t *testing.T) {
		if _, err := cuda.Cards(); !errors.Is(err, cuda.ErrNoDriver) {
			t.Skip("this machine has one")
		}
		mentions(t, finding(t, doctor(), "GPU"), "note", "no NVIDIA driver", "run on the CPU", "install its driver: version 525")
	})
	t.Run("the driver and the card", func(t *testing.T) {
		driver := fakeDriver(t, "")
		gpu := func(env ...string) string { return finding(t, doctor(append([]string{driver}, env...)...), "GPU") }
		mentions(t, gpu("FAKE_CUDA=12020", "FAKE_CARDS=90"), "ok ", "Fake card, sm_90, driver for CUDA 12.2")
		mentions(t, gpu("FAKE_CUDA=11040", "FAKE_CARDS=75"), "PROBLEM", "too old: it runs CUDA 11.4", "Update it to version 525")
		mentions(t, gpu(fakeDriver(t, "cuDeviceGetUuid_v2")), "PROBLEM", "too old: it lacks", "update it to version 525")
		mentions(t, gpu("FAKE_CUDA=12020", "FAKE_CARDS="), "note", "sees no GPU", "CUDA_VISIBLE_DEVICES")
		mentions(t, gpu("FAKE_CUDA=12020", "FAKE_CARDS=61"), "note", "needs sm_70", "run on the CPU")
	})
	t.Run("no NVRTC", func(t *testing.T) {
		said := finding(t, doctor("GPUNB_NVRTC=", "HOME="+t.TempDir()), "NVRTC")
		if strings.HasPrefix(said, "ok") || runtime.GOOS != "linux" {
			t.Skip("this machine has one in a usual place, or can have none")
		}
		mentions(t, said, "PROBLEM", "was not found", "gpunb install", "Looked in")
	})
	t.Run("a mismatched NVRTC", func(t *testing.T) {
		driver := fakeDriver(t, "")
		for _, c := range []struct{ cuda, card, nvrtc, cause, cure string }{
			{"12020", "90", "13.0", "13.0 is too new for the driver, which runs CUDA 12.2", "NVRTC 12.x"},
			{"13000", "70", "13.0", "has dropped this card (sm_70)", "NVRTC 12.x"},
			{"12020", "90", "11.8", "11.8 is too old", "NVRTC 12.0 or later"},
			{"12020", "90", "12.4", "does not load", "remove or replace it"},
		} {
			said := finding(t, doctor(driver, "FAKE_CUDA="+c.cuda, "FAKE_CARDS="+c.card, nvrtcNamed(c.nvrtc)), "NVRTC")
			mentions(t, said, "PROBLEM", c.cause, c.cure)
		}
	})
	t.Run("no Jupyter", func(t *testing.T) {
		mentions(t, finding(t, doctor(), "nbclient"), "PROBLEM", "jupyter-execute was not found", `run "gpunb install"`)
		mentions(t, finding(t, doctor(), "JupyterLab"), "jupyter-lab was not found", `"gpunb lab" fetches it`)
	})
	t.Run("a stale kernel entry", func(t *testing.T) {
		for entry, cause := range map[string]string{
			`{"argv": ["/gone/kernel"]}`: "is stale: it starts /gone/kernel, which is gone",
			`{"argv": ["/bin/sh"]}`:      "starts another installation",
			`{"argv": [`:                 "is damaged",
		} {
			write(t, filepath.Join(site.JupyterData, "kernels", "gpunb", "kernel.json"), entry)
			mentions(t, finding(t, doctor(), "Kernel entry"), "PROBLEM", cause, `run "gpunb install"`)
		}
	})
	t.Run("a full or read-only cache", func(t *testing.T) {
		dir := t.TempDir()
		mentions(t, finding(t, onDisk(t, doctor("GPUNB_CACHE="+dir), dir, "size=4m"), "Cache"), "ok ")
		mentions(t, finding(t, onDisk(t, doctor("GPUNB_CACHE="+dir), dir, "size=4k"), "Cache"), "PROBLEM", "is full", "free some space")
		for _, cache := range []string{dir, filepath.Join(dir, "not made yet")} {
			said := finding(t, onDisk(t, doctor("GPUNB_CACHE="+cache), dir, "ro"), "Cache")
			mentions(t, said, "PROBLEM", "is read-only", "set GPUNB_CACHE")
		}
	})
	t.Run("the memory cap", func(t *testing.T) {
		mentions(t, finding(t, doctor("GPUNB_MEMORY_CAP=1.5GiB"), "Memory cap"), "ok ", "1.5 GiB")
		mentions(t, finding(t, doctor("GPUNB_MEMORY_CAP=2G"), "Memory cap"), "PROBLEM", "such as 512MiB")
	})
}

// onDisk has cmd, and nothing else, see a file system in memory at dir. Modes would not stop root.
func onDisk(t *testing.T, cmd *exec.Cmd, dir, options string) *exec.Cmd {
	t.Helper()
	script := []string{"--map-root-user", "--mount", "sh", "-c", `mount -t tmpfs -o mode=700,` + options + ` tmpfs "$0" && exec "$@"`, dir}
	if printed, err := exec.Command("unshare", append(script, "true")...).CombinedOutput(); err != nil {
		t.Skipf("this takes a mount namespace: %v: %s", err, printed)
	}
	wrapped := exec.CommandContext(t.Context(), "unshare", append(script, cmd.Args...)...)
	wrapped.Dir, wrapped.Env = cmd.Dir, cmd.Env
	return wrapped
}

func blameGoCache(t *testing.T, site *notebooktest.Site) {
	dir := t.TempDir()
	for options, cause := range map[string]string{"size=4k": "is full", "ro": "is read-only"} {
		doctor := onDisk(t, with(site.Command(t.Context(), "doctor"), "GOCACHE="+dir), dir, options)
		mentions(t, finding(t, doctor, "Go's cache"), "PROBLEM", cause, "set GOCACHE")
	}
}
