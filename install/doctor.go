package install

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/gpunb/gpunb/install/internal/proc"
	"github.com/gpunb/gpunb/internal/cuda"
	"github.com/gpunb/gpunb/internal/diskcache"
	"github.com/gpunb/gpunb/internal/nvrtc"
)

const runInstall = `run "gpunb install"`

// check is one line of the doctor's report. Its error names the cause and the cure.
type check struct {
	name string
	run  func(context.Context) (string, error)
	// optional marks what gpunb is meant to work without.
	optional bool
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
		const indent = "\n                      "
		fmt.Fprintf(out, "%-7s %-13s %s\n", status, c.name, strings.ReplaceAll(detail, "\n", indent))
	}
	if problems > 0 {
		return fmt.Errorf("%d of the checks failed", problems)
	}
	return nil
}

func (h *home) checks() []check {
	checks := []check{{name: "Installation", run: h.checkInstallation}}
	if h.manifest.Library != "" {
		checks = append(checks, check{name: "Go", run: h.checkGo}, check{name: "Library", run: h.checkLibrary})
	}
	return append(checks,
		check{name: "Kernel entry", run: h.checkKernelEntry(plainKernel)},
		check{name: "nbclient", run: h.checkJupyter(nbclient, runInstall)},
		check{name: "JupyterLab", run: h.checkJupyter(jupyterLab, `"gpunb lab" fetches it`), optional: true},
		check{name: "gopls", run: h.checkGopls, optional: true},
		check{name: "GPU", run: checkGPU, optional: true},
		check{name: "NVRTC", run: checkNVRTC, optional: runtime.GOOS != "linux"},
		h.gorgoniaCheck(),
		check{name: "Cache", run: checkCache},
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
	if err != nil {
		return "", errors.New(`there is no Tab completion without it; "gpunb lab" builds it in the background`)
	}
	return path, nil
}

func checkGPU(context.Context) (string, error) {
	cards, err := cuda.Cards()
	if err != nil {
		return "", fmt.Errorf("%s, so notebooks run on the CPU", reason(err))
	}
	var lines []string
	for _, card := range cards {
		p := card.Properties()
		lines = append(lines, fmt.Sprintf("%s, sm_%d, driver for CUDA %d.%d", p.Name, p.Arch, p.CUDA/1000, p.CUDA%1000/10))
	}
	return strings.Join(lines, "\n"), nil
}

func checkNVRTC(context.Context) (string, error) {
	library, err := nvrtc.Find(machineTarget())
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s, %s", library.Version, library.Path), nil
}

func checkCache(context.Context) (string, error) {
	status, err := diskcache.Check()
	return fmt.Sprintf("%d compiled kernels in %s", status.Entries, status.Dir), err
}
