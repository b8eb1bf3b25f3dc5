package install

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"

	"github.com/gpunb/gpunb/install/internal/proc"
)

const (
	goplsPackage  = "golang.org/x/tools/gopls@v0.23.0"
	goplsBuildDir = "gopls-build" // in toolsDir
)

// findGopls looks where a kernel will.
func (h *home) findGopls() (string, error) {
	if built := h.path(toolsDir, "gopls"); exists(built) || h.shared() { // its users do not have its owner's PATH
		return exec.LookPath(built)
	}
	return exec.LookPath("gopls")
}

// provideGopls builds gopls, which serves only completion and takes minutes, so nothing waits for it.
func (in *installer) provideGopls(ctx context.Context) {
	if _, err := in.findGopls(); err == nil || in.shared() && !in.plan.share {
		return
	}
	if err := in.buildGopls(ctx); err != nil && ctx.Err() == nil {
		in.say("Notebooks work, but without Tab completion, since gopls could not be built: %v", err)
	}
}

func (in *installer) buildGopls(ctx context.Context) error {
	// It has a folder and a lock of its own, since other steps may run meanwhile.
	staging := in.path(toolsDir, goplsBuildDir)
	if err := os.MkdirAll(staging, 0o755); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(staging, "lock"))
	if held, err := lock.TryLock(); !held {
		return err
	}
	defer lock.Close()
	built := filepath.Join(staging, "gopls")
	if err := os.RemoveAll(built); err != nil {
		return err
	}

	// One compiler at the lowest priority leaves the cores to the cells.
	cmd := goCommand(ctx, "nice", staging, "-n", "19", in.manifest.Go, "install", "-p=1", "-ldflags=-s", goplsPackage)
	cmd.Env = append(cmd.Env, "GOBIN="+staging, "GOMAXPROCS=1")
	// Stopping go alone would leave its compiler running.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
	if err := proc.Run(cmd); err != nil {
		return err
	}
	if err := os.Rename(built, in.path(toolsDir, "gopls")); err != nil {
		return err
	}
	in.say("Tab completion is ready, in kernels that start from now on.")
	return nil
}
