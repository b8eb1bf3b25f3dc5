package install

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"

	"golang.org/x/mod/semver"

	"github.com/gpunb/gpunb/install/internal/proc"
	"github.com/gpunb/gpunb/install/internal/provision"
)

// jupyterProgram is a part of Jupyter, and the oldest version of it that will do.
type jupyterProgram struct{ command, pkg, oldest string }

var (
	nbclient   = jupyterProgram{"jupyter-execute", "nbclient", "0.10"} // the first that saves its results
	jupyterLab = jupyterProgram{"jupyter-lab", "jupyterlab", "4.0"}
)

func (p jupyterProgram) requirement() string { return p.pkg + ">=" + p.oldest }

var versionNumber = regexp.MustCompile(`(?m)^\d+\.\d+`)

// checkVersion reports why the copy of p at path will not do.
func (h *home) checkVersion(ctx context.Context, p jupyterProgram, path string) error {
	answer, err := proc.Output(h.jupyter(ctx, path, "--version"))
	if err != nil {
		return fmt.Errorf("%s does not start: %w", path, err)
	}
	if semver.Compare("v"+versionNumber.FindString(answer), "v"+p.oldest) < 0 {
		return fmt.Errorf("%s is version %s, and gpunb needs %s", path, answer, p.requirement())
	}
	return nil
}

// findJupyter returns p from the private environment if there is one, or else from PATH.
func (h *home) findJupyter(ctx context.Context, p jupyterProgram) (string, error) {
	name := p.command
	if h.manifest.PrivateJupyter {
		name = h.path(jupyterDir, "bin", p.command)
	} else if found := filepath.Join(h.manifest.SharedJupyter, name); filepath.IsAbs(found) && exists(found) {
		name = found
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%s was not found", name)
	}
	if !slices.Contains(h.manifest.CheckedJupyter, path) {
		if err := h.checkVersion(ctx, p, path); err != nil {
			return "", err
		}
		h.manifest.CheckedJupyter = append(h.manifest.CheckedJupyter, path)
	}
	return path, nil
}

func (in *installer) provideJupyter(ctx context.Context) error {
	var lack error
	in.jupyterPath, lack = in.findJupyter(ctx, in.plan.jupyter)
	if lack == nil && in.plan.share && !in.manifest.PrivateJupyter {
		if closed := closedFolder(in.jupyterPath); closed != "" {
			lack = fmt.Errorf("other users cannot enter %s to reach %s", closed, in.jupyterPath)
		} else {
			in.manifest.SharedJupyter = filepath.Dir(in.jupyterPath)
		}
	}
	if lack == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	if err := in.claim(jupyterDir); err != nil {
		return fmt.Errorf("%w, and a private Jupyter has no room: %w", lack, err)
	}
	// An environment cannot be moved, so it is made in place, and counts only once it is whole.
	in.manifest.PrivateJupyter = false
	if err := in.save(); err != nil {
		return err
	}
	both := []string{jupyterLab.requirement(), nbclient.requirement()}
	err := in.step("Fetching a private Jupyter", func() error {
		return provision.Into(ctx, in.path(jupyterDir), provision.Packages{Conda: both, Pip: both})
	})
	if err != nil {
		return fmt.Errorf("%w, and Jupyter could not be fetched. Install %s or micromamba, and try again.\n%w",
			lack, in.plan.jupyter.requirement(), err)
	}
	in.manifest.PrivateJupyter = true
	in.jupyterPath, err = in.findJupyter(ctx, in.plan.jupyter)
	return err
}

// jupyter returns a command for one of Jupyter's programs, to which the kernel's name means this installation.
func (h *home) jupyter(ctx context.Context, program string, args ...string) *exec.Cmd {
	if prefix := filepath.Dir(filepath.Dir(program)); exists(filepath.Join(prefix, "conda-meta")) {
		// The "#!" lines that micromamba writes break on a space in the path.
		program, args = filepath.Join(prefix, "bin", "python"), append([]string{program}, args...)
	}
	searched := h.path(dataDir)
	if others := os.Getenv("JUPYTER_PATH"); others != "" {
		searched += string(os.PathListSeparator) + others
	}
	cmd := proc.Command(ctx, []string{"JUPYTER_PATH=" + searched, "PYTHONUTF8=1"}, program, args...)
	// Ctrl-C reaches it only through ctx: a second signal would cut short the shutdown of its kernels.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}
