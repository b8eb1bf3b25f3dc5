// Package provision fetches packages into a private folder, with whichever package manager the machine has.
package provision

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpunb/gpunb/install/internal/proc"
)

// ErrNoManager means that the machine has nothing to fetch packages with.
var ErrNoManager = errors.New("none of micromamba, mamba, conda and python3 is on PATH")

// Packages names the same software for both kinds of package manager.
type Packages struct {
	Conda, Pip []string
	// FilesOnly says that no Python will run them, so that pip need not leave a virtual environment.
	FilesOnly bool
}

// Into replaces dir with a folder that holds want. It tries each conda tool and then pip,
// and leaves no folder behind if all fail.
func Into(ctx context.Context, dir string, want Packages) error {
	var routes []func() error
	for _, tool := range condaTools() {
		routes = append(routes, func() error { return withConda(ctx, tool, dir, want) })
	}
	if python, err := exec.LookPath("python3"); err == nil {
		routes = append(routes, func() error { return withPip(ctx, python, dir, want) })
	}
	if len(routes) == 0 {
		return ErrNoManager
	}
	var failures []error
	for _, route := range routes {
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
		err := route()
		if err == nil {
			return nil
		}
		failures = append(failures, err)
		if ctx.Err() != nil {
			break
		}
	}
	return errors.Join(append(failures, os.RemoveAll(dir))...)
}

// condaTools lists the conda tools here, fastest first. A shell often knows them only as functions,
// whose set-up names the program in a variable.
func condaTools() []string {
	var tools []string
	for _, name := range []string{"micromamba", "mamba", os.Getenv("MAMBA_EXE"), "conda", os.Getenv("CONDA_EXE")} {
		if tool, err := exec.LookPath(name); err == nil && !slices.Contains(tools, tool) {
			tools = append(tools, tool)
		}
	}
	return tools
}

func withConda(ctx context.Context, tool, dir string, want Packages) error {
	if !want.FilesOnly && strings.ContainsAny(dir, `'"\`) {
		return fmt.Errorf("conda's Python cannot run from %s, whose name holds a quote or a backslash", dir)
	}
	unlisted := []string{"CONDA_REGISTER_ENVS=false", "MAMBA_REGISTER_ENVS=false"}
	args := []string{"create", "--yes", "--quiet", "--prefix", dir, "--override-channels", "--channel", "conda-forge"}
	return proc.Run(proc.Command(ctx, unlisted, tool, append(args, want.Conda...)...))
}

func withPip(ctx context.Context, python, dir string, want Packages) error {
	venv := dir
	args := []string{"-m", "pip", "install", "--quiet", "--no-input", "--disable-pip-version-check"}
	if want.FilesOnly {
		// The system's Python often has no pip, while a virtual environment always does.
		scratch, err := os.MkdirTemp("", "gpunb-pip")
		if err != nil {
			return err
		}
		defer os.RemoveAll(scratch)
		venv = scratch
		args = append(args, "--target", dir)
	}
	if err := proc.Run(proc.Command(ctx, nil, python, "-m", "venv", venv)); err != nil {
		return fmt.Errorf("making a virtual environment: %w", err)
	}
	pip := proc.Command(ctx, nil, filepath.Join(venv, "bin", "python"), append(args, want.Pip...)...)
	if err := proc.Run(pip); err != nil {
		return fmt.Errorf("pip: %w", err)
	}
	return nil
}
