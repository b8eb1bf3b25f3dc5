package install

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const (
	condaLayout = `mkdir -p "$prefix/targets/x86_64-linux" && cd "$prefix/targets/x86_64-linux" && mkdir -p include lib/stubs
echo '#define CUDA_VERSION 12090' >include/cuda.h; echo stub >lib/stubs/libcuda.so`
	pipLayout = `mkdir -p "$prefix/nvidia/cuda_runtime/include"
echo '#define CUDA_VERSION 12090' >"$prefix/nvidia/cuda_runtime/include/cuda.h"`

	cuModule   = "gorgonia.org/cu"
	driverPath = "/the driver/libcuda.so.1"
	// fakeGo fails a build if there is a file named broken beside it.
	fakeGo = `#!/bin/sh
case "$*" in
"env CC") echo cc -m64 ;;
"env GOFLAGS") echo -trimpath ;;
build*) if [ -e "${0%/*}/broken" ]; then echo cannot link; exit 1; fi ;;
esac`
)

// gpuMachine is an installation that has its library, on a machine with a GPU, a C compiler, and fakes of go and micromamba.
type gpuMachine struct {
	*installer
	t       *testing.T
	bin     string
	printed *bytes.Buffer
	fetches func() int
}

func newGPUMachine(t *testing.T, micromamba string) gpuMachine {
	t.Helper()
	m := gpuMachine{t: t}
	m.installer, m.printed, m.fetches = withFakeMicromamba(t, micromamba)
	m.bin, m.plan.forUser = os.Getenv("PATH"), true
	m.manifest.Go, m.manifest.Library = filepath.Join(m.bin, "go"), "built"
	for _, name := range []string{"GPUNB_CUDA_HEADER", "CGO_CPPFLAGS", "CGO_LDFLAGS", "LD_LIBRARY_PATH"} {
		t.Setenv(name, "")
	}
	library := tree{"go.mod": []byte("module " + modulePath + "\ngo 1.26\nrequire " + cuModule + " v0.9.6\n"), "go.sum": nil}
	must(t, errors.Join(
		m.claim(libraryDir), library.mirror(m.path(libraryDir)), m.writeKernelFiles(library),
		writeFile(m.manifest.Go, []byte(fakeGo), 0o755), writeFile(filepath.Join(m.bin, "cc"), nil, 0o755),
	))
	withDriver(t, driverPath, nil)
	return m
}

func withDriver(t *testing.T, path string, err error) {
	original := findDriver
	findDriver = func() (string, error) { return path, err }
	t.Cleanup(func() { findDriver = original })
}

// install runs the steps that concern the kernel, and reports whether the user's Jupyter then has it.
func (m gpuMachine) install(repair bool) bool {
	m.t.Helper()
	m.plan.repair = repair
	must(m.t, m.begin(m.t.Context()))
	m.manifest.Library = "built"
	must(m.t, errors.Join(m.provideGorgonia(m.t.Context()), m.registerKernel(m.t.Context())))
	registered := exists(gorgoniaKernel.entryBeside(m.manifest.KernelEntry))
	if own := exists(gorgoniaKernel.entryIn(m.path(dataDir))); own != registered {
		m.t.Errorf("the installation has the kernel: %v, but the user's Jupyter: %v", own, registered)
	}
	return registered
}

func (m gpuMachine) read(parts ...string) string {
	m.t.Helper()
	data, err := os.ReadFile(m.path(parts...))
	must(m.t, err)
	return string(data)
}

func (m gpuMachine) wantDiagnosis(problem bool, phrase string) {
	m.t.Helper()
	c := m.gorgoniaCheck()
	detail, err := c.run(m.t.Context())
	if err != nil {
		detail = err.Error()
	}
	if (err != nil && !c.optional) != problem || !strings.Contains(detail, phrase) {
		m.t.Errorf("the doctor says %q (optional: %v), want %q (a problem: %v)", detail, c.optional, phrase, problem)
	}
}

func TestGorgoniaKernelFromInstallToUninstall(t *testing.T) {
	m := newGPUMachine(t, condaLayout)
	m.wantDiagnosis(false, "not set up")
	m.install(true)
	if !m.install(true) || m.fetches() != 1 || m.read(gorgoniaDir, "lib", "libcuda.so") != "stub\n" {
		t.Fatalf("after %d fetches:\n%s", m.fetches(), m.printed)
	}
	if m.printed.Reset(); !m.install(false) || m.printed.Len() > 0 {
		t.Errorf("lab did the work again:\n%s", m.printed)
	}
	if strings.Contains(m.read(cellModuleDir, "go.mod"), cuModule) || !strings.Contains(m.read(gorgoniaDir, "go.mod"), cuModule) {
		t.Error("want cu in the go.mod of its own kernel alone")
	}

	const report = `#!/bin/sh
printf '%s|' "$CGO_ENABLED" "$GOFLAGS" "$CGO_CPPFLAGS" "$CGO_LDFLAGS" "$LD_LIBRARY_PATH" "$GPUNB_CELL_MODULE"`
	must(t, writeFile(m.path(toolsDir, "gonb"), []byte(report), 0o755))
	got, err := exec.Command(m.kernelSpec(gorgoniaKernel).Argv[0], "connection.json").CombinedOutput()
	want := strings.ReplaceAll(`1|-trimpath -tags=gorgonia|"-I@/include" |"-L@/lib" |@/driver|@|`, "@", m.path(gorgoniaDir))
	if err != nil || string(got) != want {
		t.Errorf("GoNB got %s (%v), want %s", got, err, want)
	}

	m.wantDiagnosis(false, filepath.Join("gpunb-gorgonia", "kernel.json"))
	must(t, writeFile(filepath.Join(m.bin, "broken"), nil, 0o644))
	m.wantDiagnosis(true, "cannot link")

	must(t, errors.Join(os.Remove(m.path(toolsDir, "gonb")), m.save(), uninstall(t.Context(), m.printed, false)))
	if left, _ := os.ReadDir(filepath.Join(os.Getenv("JUPYTER_DATA_DIR"), "kernels")); len(left) > 0 || exists(m.dir) {
		t.Errorf("uninstall left the kernels %v, or its folder:\n%s", left, m.printed)
	}
}

func TestGorgoniaLinksToTheDriverWhereThereIsNoStub(t *testing.T) {
	for name, own := range map[string]bool{"pip's package": false, "the user's header": true} {
		t.Run(name, func(t *testing.T) {
			m := newGPUMachine(t, pipLayout)
			if own {
				t.Setenv("GPUNB_CUDA_HEADER", filepath.Join(m.bin, "cuda.h"))
				must(t, writeFile(filepath.Join(m.bin, "cuda.h"), []byte("#define CUDA_VERSION 12040\n"), 0o644))
			}
			if !m.install(true) || (m.fetches() == 0) != own {
				t.Fatalf("after %d fetches:\n%s", m.fetches(), m.printed)
			}
			if target, err := os.Readlink(m.path(gorgoniaDir, "lib", "libcuda.so")); target != driverPath {
				t.Errorf("libcuda.so leads to %q (%v)", target, err)
			}
		})
	}
}

func TestGorgoniaThatCannotBeSetUpIsANoticeOnce(t *testing.T) {
	for cause, c := range map[string]struct {
		micromamba string
		damage     func(bin string) error
	}{
		"the network is down":       {"echo the network is down; exit 1", nil},
		"hold no cuda.h":            {"", nil},
		"not the cuda.h of CUDA 12": {strings.ReplaceAll(pipLayout, "12090", "13000"), nil},
		"it needs a C compiler":     {condaLayout, func(bin string) error { return os.Remove(filepath.Join(bin, "cc")) }},
		"cannot link":               {condaLayout, func(bin string) error { return writeFile(filepath.Join(bin, "broken"), nil, 0o644) }},
	} {
		t.Run(cause, func(t *testing.T) {
			m := newGPUMachine(t, c.micromamba)
			if c.damage != nil {
				m.install(true) // the kernel that worked must go
				must(t, c.damage(m.bin))
			}
			registered, notice := m.install(true), m.printed.String()
			if registered || !strings.Contains(notice, "Notice: there is no kernel for gorgonia/cu") || !strings.Contains(notice, cause) {
				t.Errorf("registered: %v, after:\n%s", registered, notice)
			}
			if m.install(false) || m.printed.String() != notice {
				t.Errorf("lab tried again:\n%s", m.printed)
			}
			m.plan = plan{kernel: gorgoniaKernel}
			if err := m.provideGorgonia(t.Context()); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("a notebook that needs the kernel got %v", err)
			}
		})
	}
}

func TestGorgoniaCostsNothingWhereItIsNotWanted(t *testing.T) {
	m := newGPUMachine(t, condaLayout)
	m.plan = plan{kernel: plainKernel}
	must(t, m.provideGorgonia(t.Context()))

	withDriver(t, "", errors.New("it needs a GPU"))
	m.plan = plan{forUser: true}
	if m.install(true) || m.fetches() > 0 || m.printed.Len() > 0 || exists(m.path(gorgoniaDir)) {
		t.Errorf("after %d fetches:\n%s", m.fetches(), m.printed)
	}
	m.wantDiagnosis(false, "needs a GPU")
}

func TestRunPicksTheKernelThatTheNotebookNames(t *testing.T) {
	for name, want := range map[string]kernel{"gpunb-gorgonia": gorgoniaKernel, "gpunb": plainKernel, "gonb": plainKernel} {
		path := filepath.Join(t.TempDir(), "a.ipynb")
		must(t, writeFile(path, []byte(`{"nbformat": 4, "cells": [], "metadata": {"kernelspec": {"name": "`+name+`"}}}`), 0o644))
		if _, got, err := readRunnable(path); err != nil || got != want {
			t.Errorf("%s gave %v (%v), want %v", name, got, err, want)
		}
	}
}
