package install

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"

	"github.com/gpunb/gpunb/install/internal/ipynb"
	"github.com/gpunb/gpunb/install/internal/proc"
)

// runNotebook executes every cell of a notebook, in the notebook's folder, and saves the outputs in place.
// If cells fail it still saves, and returns their errors. It first installs what it needs,
// but neither registers the kernel nor copies the lessons.
func runNotebook(ctx context.Context, out io.Writer, path string) error {
	original, k, err := readRunnable(path)
	if err != nil {
		return err
	}
	in, err := ensure(ctx, out, plan{jupyter: nbclient, kernel: k})
	if err != nil {
		return err
	}
	var executed []byte
	err = in.step("Running "+path, func() (err error) {
		executed, err = in.execute(ctx, path)
		return err
	})
	if err != nil {
		return fmt.Errorf("%s is unchanged, since Jupyter could not run it: %w", path, err)
	}
	if err := saveOutputs(path, original, executed); err != nil {
		return err
	}
	notebook, err := ipynb.Parse(executed)
	if err != nil {
		return err
	}
	var report strings.Builder
	for _, failure := range notebook.Failures() {
		fmt.Fprintf(&report, "\n\nCode cell %d failed:\n%s", failure.Cell, failure.Message)
	}
	if report.Len() > 0 {
		return fmt.Errorf("%s was saved with errors%s", path, report.String())
	}
	return nil
}

// readRunnable reads a notebook, picks its kernel, and refuses before any work one that could not be run or saved.
func readRunnable(path string) ([]byte, kernel, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, kernel{}, err
	}
	if filepath.Ext(path) != ".ipynb" {
		return nil, kernel{}, fmt.Errorf("%s: the name of a notebook ends in .ipynb", path)
	}
	notebook, err := ipynb.Parse(data)
	if err != nil {
		return nil, kernel{}, fmt.Errorf("%s: %w", path, err)
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, kernel{}, err
	}
	for _, written := range []string{target, filepath.Dir(target)} {
		if err := unix.Access(written, unix.W_OK); err != nil {
			return nil, kernel{}, fmt.Errorf("outputs cannot be saved in %s: %w; run a copy of the notebook", written, err)
		}
	}
	if notebook.Metadata.Kernel.Name == gorgoniaKernel.name {
		return data, gorgoniaKernel, nil
	}
	return data, plainKernel, nil
}

// execute returns the notebook at path with new outputs, and leaves the file alone.
func (in *installer) execute(ctx context.Context, path string) ([]byte, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "gpunb-run")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	result := filepath.Join(scratch, "result.ipynb")
	// nbclient reads the output's name as a Python format string, and saves nothing if it stops at an error.
	output := strings.NewReplacer("{", "{{", "}", "}}").Replace(result)
	cmd := in.jupyter(ctx, in.jupyterPath, "--kernel_name="+in.plan.kernel.name, "--allow-errors", "--output="+output, path)
	if err := proc.Run(cmd); err != nil {
		return nil, err
	}
	executed, err := os.ReadFile(result)
	if err != nil {
		return nil, err
	}
	return ipynb.Tidy(executed, in.withoutPaths)
}

// withoutPaths removes this machine's folders from a compiler's message or a panic's trace.
func (h *home) withoutPaths(message string) string {
	cellDir := regexp.MustCompile(regexp.QuoteMeta(filepath.Join(os.TempDir(), "gonb_")) + `[0-9a-f]+/`)
	message = cellDir.ReplaceAllString(message, "")
	return strings.NewReplacer(h.path(toolsDir)+"/", "", h.path(libraryDir), modulePath).Replace(message)
}

// saveOutputs replaces the notebook in one step. If it was edited during the run, the results go beside it.
func saveOutputs(path string, original, executed []byte) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	present, err := os.ReadFile(target)
	if err != nil {
		return err
	}
	if bytes.Equal(present, original) {
		return renameio.WriteFile(target, executed, 0o644) // keeps the file's own mode
	}
	beside := strings.TrimSuffix(path, ".ipynb") + ".run-" + digest(executed)[:8] + ".ipynb"
	if err := writeFile(beside, executed, 0o600); err != nil {
		return err
	}
	return fmt.Errorf("%s changed while it ran, so it was left alone; the results are in %s", path, beside)
}
