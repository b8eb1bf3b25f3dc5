package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/gpunb/gpunb/install/internal/proc"
)

// This file sets up the second kernel, whose cells are built with cgo and the tag gorgonia.

// cuModules serve this kernel alone. In the go.mod of the other, they would add cu's large graph to what go downloads.
var cuModules = []string{"gorgonia.org/cu", "github.com/google/uuid"}

// trialCell proves that such a cell compiles and links, and fills the build cache for the first real one.
const trialCell = "package main\n\nimport _ \"" + modulePath + "/gpunb/gorgonia\"\n\nfunc main() {}\n"

// provideGorgonia sets up the kernel on a machine with a GPU. Only one lesson needs it, so a failure is a notice,
// unless the plan is to run a notebook with it.
func (in *installer) provideGorgonia(ctx context.Context) error {
	needed := in.plan.kernel == gorgoniaKernel
	if !needed && (!in.plan.forUser && !in.plan.share || in.manifest.GorgoniaFailed) {
		return nil
	}
	driver, err := findDriver()
	if err != nil && !needed {
		return nil
	}
	if err == nil {
		err = in.setUpGorgonia(ctx, driver)
	}
	switch {
	case err == nil || ctx.Err() != nil:
		return ctx.Err()
	case needed:
		return fmt.Errorf("the notebook asks for the kernel %q, which cannot be set up: %s", gorgoniaKernel.name, reason(err))
	}
	in.manifest.GorgoniaFailed = true
	in.say("Notice: there is no kernel for gorgonia/cu. All else works without it.\n  %s\n  To try again: %s",
		reason(err), in.installCommand())
	return nil
}

// setUpGorgonia leaves the kernel in the installation's Jupyter data only if a cell builds. driver is libcuda's path.
func (in *installer) setUpGorgonia(ctx context.Context, driver string) error {
	built := digest([]byte(in.manifest.Library), []byte(driver))
	if in.manifest.Gorgonia == built {
		return nil
	}
	entry := gorgoniaKernel.entryIn(in.path(dataDir))
	in.manifest.Gorgonia = ""
	if err := errors.Join(in.save(), in.removeEntry(gorgoniaKernel, entry)); err != nil {
		return err
	}
	if err := in.findCCompiler(ctx); err != nil {
		return err
	}
	if err := in.provideCUDAFiles(ctx, driver); err != nil {
		return err
	}
	if err := in.writeGorgoniaFiles(); err != nil {
		return err
	}
	if err := in.step("Compiling gorgonia/cu", func() error { return in.buildTrialCell(ctx) }); err != nil {
		return err
	}
	if err := writeJSON(entry, in.kernelSpec(gorgoniaKernel)); err != nil {
		return err
	}
	in.manifest.Gorgonia, in.manifest.GorgoniaFailed = built, false
	return nil
}

func (h *home) findCCompiler(ctx context.Context) error {
	command, err := proc.Output(goCommand(ctx, h.manifest.Go, h.dir, "env", "CC"))
	if err != nil {
		return err
	}
	program, _, _ := strings.Cut(command, " ")
	if _, err := exec.LookPath(program); err != nil {
		return fmt.Errorf("it needs a C compiler, and %s was not found; install gcc, or name another in CC", program)
	}
	return nil
}

func (h *home) writeGorgoniaFiles() error {
	goMod, err := os.ReadFile(h.path(libraryDir, "go.mod"))
	if err != nil {
		return err
	}
	if goMod, err = cellModule(goMod, h.path(libraryDir)); err != nil {
		return err
	}
	goSum, err := os.ReadFile(h.path(libraryDir, "go.sum"))
	if err != nil {
		return err
	}
	return errors.Join(
		writeFile(h.path(gorgoniaDir, "go.mod"), goMod, 0o644),
		writeFile(h.path(gorgoniaDir, "go.sum"), goSum, 0o644),
		writeFile(h.path(gorgoniaDir, "main.go"), []byte(trialCell), 0o644),
		h.writeScript(gorgoniaKernel.script),
	)
}

// cgoFlags come before cu's own, which name /usr/local/cuda, where the headers may be CUDA 13's.
type cgoFlags struct{ Include, Link string }

func (h *home) cgoFlags() cgoFlags {
	// go splits these at spaces outside quotes, and knows no escapes.
	quote := `"`
	if strings.Contains(h.dir, quote) {
		quote = "'"
	}
	return cgoFlags{
		Include: quote + "-I" + h.path(gorgoniaDir, "include") + quote,
		Link:    quote + "-L" + h.path(gorgoniaDir, "lib") + quote,
	}
}

// buildTrialCell has the settings of scripts/kernel-gorgonia.sh. env is added to the environment.
func (h *home) buildTrialCell(ctx context.Context, env ...string) error {
	cmd := goCommand(ctx, h.manifest.Go, h.path(gorgoniaDir),
		"build", "-mod=readonly", "-buildvcs=false", "-tags=gorgonia", "-ldflags=-s", cellCompilerFlags, "-o", os.DevNull)
	flags := h.cgoFlags()
	cmd.Env = append(cmd.Env, "CGO_ENABLED=1",
		"CGO_CPPFLAGS="+flags.Include+" "+os.Getenv("CGO_CPPFLAGS"), "CGO_LDFLAGS="+flags.Link+" "+os.Getenv("CGO_LDFLAGS"))
	cmd.Env = append(append(cmd.Env, h.cellEnv...), env...)
	return proc.Run(cmd)
}

// gorgoniaCheck is the doctor's line. The kernel is optional until it has been set up.
func (h *home) gorgoniaCheck() check {
	return check{name: "gorgonia/cu", optional: h.manifest.Gorgonia == "", run: func(ctx context.Context) (string, error) {
		if h.manifest.Gorgonia == "" {
			return "", h.whyNoGorgonia(ctx)
		}
		if err := h.buildTrialCell(ctx, "GOPROXY=off"); err != nil {
			return "", fmt.Errorf("it does not compile offline; %s\n%w", runInstall, err)
		}
		return h.checkKernelEntry(gorgoniaKernel)(ctx)
	}}
}

func (h *home) whyNoGorgonia(ctx context.Context) error {
	if _, err := findDriver(); err != nil {
		return errors.New("its kernel needs a GPU")
	}
	if h.manifest.Library != "" {
		if err := h.findCCompiler(ctx); err != nil {
			return fmt.Errorf("%w, and %s", err, runInstall)
		}
	}
	return fmt.Errorf("its kernel is not set up; %s", runInstall)
}
