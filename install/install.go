// Package install sets up gpunb's notebook kernel for one user or for all, and starts Jupyter with it.
// It holds the verbs of the gpunb command, in install/gpunb.
package install

import (
	"context"
	"fmt"
	"io"
)

// installAll makes or repairs the installation, registers its kernel with Jupyter, and copies the lessons to the
// folder lessons. If that is empty they go where they went last time, at first gpunb-lessons in the home folder.
// The source comes from the checkout around the working directory, if there is one.
func installAll(ctx context.Context, out io.Writer, lessons string) error {
	in, err := ensure(ctx, out, plan{jupyter: nbclient, repair: true, forUser: true, lessons: lessons})
	if err != nil {
		return err
	}
	kernels := fmt.Sprintf("kernel %q", plainKernel.name)
	if in.manifest.Gorgonia != "" {
		kernels = fmt.Sprintf("kernels %q and %q", plainKernel.name, gorgoniaKernel.name)
	}
	in.say("Installed the Jupyter %s.\n  Lessons: %s\n  Command: %s", kernels, in.manifest.LessonsDir, in.path(binDir, "gpunb"))
	return nil
}

// plan is what a verb needs of the installation.
type plan struct {
	jupyter jupyterProgram
	// kernel is the one that a notebook is about to run with.
	kernel kernel
	// repair checks again what the manifest calls done.
	repair bool
	// forUser adds what lies outside the installation: the entry in the user's Jupyter, and the lessons.
	forUser bool
	lessons string
	// share makes an installation for all users. Any other plan leaves such an installation as it is.
	share bool
}

// installer brings an installation up to a plan.
type installer struct {
	*home
	progress
	plan plan

	source      string // the checkout, or else the installed library
	goVersion   string
	jupyterPath string // of plan.jupyter
}

// ensure runs the steps of an installation. Each does nothing, quickly and silently, if its work is done.
func ensure(ctx context.Context, out io.Writer, p plan) (*installer, error) {
	h, err := findHome()
	if err != nil {
		return nil, err
	}
	in := &installer{home: h, progress: progress{out}, plan: p}
	if h.shared() && !p.share {
		return in, in.join(ctx)
	}
	if err := h.refuseForeign(); err != nil {
		return nil, err
	}
	if in.source, err = h.findSource(); err != nil {
		return nil, err
	}
	if p.share {
		if err := h.markShared(); err != nil {
			return nil, err
		}
	}
	unlock, err := h.lock(ctx, in.progress)
	if err != nil {
		return nil, err
	}
	defer unlock()

	// Jupyter comes early because it is the likeliest to fail, and the builds are the longest.
	steps := []func(context.Context) error{in.begin, in.findGo, in.provideJupyter}
	if p.share {
		steps = append(steps, in.shareGo)
	}
	steps = append(steps, in.provideKernel, in.provideNVRTC, in.provideGorgonia)
	if p.share {
		steps = append(steps, in.shareNVRTC, in.openToAll)
	}
	if p.forUser {
		steps = append(steps, in.registerKernel, in.copyLessons)
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return nil, err
		}
		if err := h.save(); err != nil {
			return nil, err
		}
	}
	return in, nil
}

// installCommand returns the command that repairs the installation.
func (h *home) installCommand() string {
	command := shellQuote(h.path(binDir, "gpunb")) + " install"
	if h.shared() {
		command += " --prefix " + shellQuote(h.dir)
	}
	return command
}

// begin clears away what an interrupted run left, and forgets finished work that is to be checked again.
func (in *installer) begin(context.Context) error {
	if in.plan.repair {
		in.manifest.Library, in.manifest.CheckedJupyter, in.manifest.NVRTCFailed = "", nil, false
		in.manifest.Gorgonia, in.manifest.GorgoniaFailed, in.manifest.SharedJupyter = "", false, ""
	}
	return in.removeOwned(stagingDir)
}
