package install

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/gpunb/gpunb/install/internal/proc"
	"github.com/gpunb/gpunb/internal/diskcache"
)

const runInstall = `run "gpunb install"`

// check is one line of the doctor's report. Its error names the cause and the cure.
type check struct {
	name string
	run  func(context.Context) (string, error)
	// optional marks what gpunb is meant to work without.
	optional bool
	// owners marks what only the owner of a shared installation can mend.
	owners bool
}

// diagnose reports on each thing that notebooks depend on, and returns an error if one needs mending. It mends nothing.
func diagnose(ctx context.Context, out io.Writer) error {
	h, err := findHome()
	if err != nil {
		return err
	}
	if h.installed() {
		if err := h.load(); err != nil {
			return err
		}
	}
	if h.shared() {
		cache, remove, err := h.seededCache()
		if err != nil {
			return err
		}
		defer remove()
		h.cellEnv = h.guestEnv(cache)
	}
	problems := 0
	for _, c := range h.checks() {
		status := "ok"
		detail, err := c.run(ctx)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil && c.optional:
			status, detail = "note", reason(err)
		case err != nil:
			status, detail = "PROBLEM", reason(err)
			problems++
		}
		if err != nil && !c.optional && c.owners && h.shared() {
			detail += "\n" + h.askOwner()
		}
		const indent = "\n                      "
		fmt.Fprintf(out, "%-7s %-13s %s\n", status, c.name, strings.ReplaceAll(detail, "\n", indent))
	}
	if problems > 0 {
		return fmt.Errorf("%d of the checks failed", problems)
	}
	return nil
}

func (h *home) checks() []check {
	checks := []check{{name: "Installation", run: h.checkInstallation, owners: true}}
	if h.manifest.Library != "" {
		checks = append(checks, check{name: "Go", run: h.checkGo, owners: true})
		if !h.shared() { // whose users' build caches are inside their Cache
			checks = append(checks, check{name: "Go's cache", run: h.checkBuildCache})
		}
		checks = append(checks, check{name: "Library", run: h.checkLibrary, owners: true})
	}
	labCure := `"gpunb lab" fetches it`
	if h.shared() {
		labCure = `for "gpunb lab", put one on PATH`
	}
	return append(checks,
		check{name: "Kernel entry", run: h.checkKernelEntry(plainKernel)},
		check{name: "nbclient", run: h.checkJupyter(nbclient, runInstall), owners: true},
		check{name: "JupyterLab", run: h.checkJupyter(jupyterLab, labCure), optional: true},
		check{name: "gopls", run: h.checkGopls, optional: true},
		check{name: "GPU", run: checkGPU, optional: !driverIsOld()},
		check{name: "NVRTC", run: checkNVRTC, optional: runtime.GOOS != "linux", owners: true},
		h.gorgoniaCheck(),
		check{name: "Cache", run: checkCache},
		check{name: "Memory cap", run: checkMemoryCap},
	)
}

func (h *home) checkInstallation(context.Context) (string, error) {
	switch missing := h.missingTools(); {
	case !h.installed():
		return "", fmt.Errorf("there is none in %s; %s", h.dir, runInstall)
	case len(missing) > 0:
		return "", fmt.Errorf("%s lacks %s; %s", h.dir, strings.Join(missing, " and "), runInstall)
	case h.manifest.Library == "":
		return "", fmt.Errorf("%s is unfinished; %s", h.dir, runInstall)
	}
	return h.dir, nil
}

func (h *home) checkGo(ctx context.Context) (string, error) {
	version, err := proc.Output(goCommand(ctx, h.path(toolsDir, "go"), h.dir, "env", "GOVERSION"))
	if err != nil {
		return "", fmt.Errorf("%s no longer runs; put Go on PATH and %s\n%w", h.manifest.Go, runInstall, err)
	}
	return version + ", " + h.manifest.Go, nil
}

// checkBuildCache stands apart from checkLibrary, which a warm cache passes without a write.
func (h *home) checkBuildCache(ctx context.Context) (string, error) {
	dir, err := proc.Output(goCommand(ctx, h.manifest.Go, h.dir, "env", "GOCACHE"))
	if err != nil {
		return "", fmt.Errorf("Go cannot say where it is; %s\n%w", runInstall, err)
	}
	if err := diskcache.TryWrite(dir, "GOCACHE"); err != nil {
		return "", fmt.Errorf("no cell can be built: %w", err)
	}
	return dir, nil
}

func (h *home) checkLibrary(ctx context.Context) (string, error) {
	if err := h.compileAsCell(ctx, "GOPROXY=off"); err != nil {
		return "", fmt.Errorf("it does not compile offline; %s\n%w", runInstall, err)
	}
	return "compiles offline", nil
}

func (h *home) checkKernelEntry(k kernel) func(context.Context) (string, error) {
	return func(context.Context) (string, error) {
		entry, err := userKernelEntry()
		if err != nil {
			return "", err
		}
		entry = k.entryBeside(entry)
		switch program, err := kernelProgram(entry); {
		case !exists(entry) && h.shared():
			return fmt.Sprintf("%s, for a Jupyter with JUPYTER_PATH=%s", k.entryIn(h.path(dataDir)), h.path(dataDir)), nil
		case !exists(entry):
			return "", fmt.Errorf("Jupyter has no kernel %q in %s; %s", k.name, entry, runInstall)
		case err != nil:
			return "", fmt.Errorf("%w; %s", err, runInstall)
		case !exists(program):
			return "", fmt.Errorf("%s is stale: it starts %s, which is gone; %s", entry, program, runInstall)
		case program != h.kernelSpec(k).Argv[0]:
			return "", fmt.Errorf("%s starts another installation, %s; %s", entry, program, runInstall)
		}
		return entry, nil
	}
}

func (h *home) checkJupyter(p jupyterProgram, cure string) func(context.Context) (string, error) {
	return func(ctx context.Context) (string, error) {
		h.manifest.CheckedJupyter = nil
		path, err := h.findJupyter(ctx, p)
		if err != nil {
			return "", fmt.Errorf("%w; %s", err, cure)
		}
		return path, nil
	}
}

func (h *home) checkGopls(context.Context) (string, error) {
	path, err := h.findGopls()
	if err != nil && h.shared() {
		return "", errors.New("there is no Tab completion without it\n" + h.askOwner())
	} else if err != nil {
		return "", errors.New(`there is no Tab completion without it; "gpunb lab" builds it in the background`)
	}
	return path, nil
}
