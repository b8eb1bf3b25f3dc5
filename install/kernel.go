package install

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"text/template"
)

// kernel is one of the installation's Jupyter kernels.
type kernel struct{ name, displayName, script string }

var (
	plainKernel    = kernel{"gpunb", "Go (gpunb)", "kernel"}
	gorgoniaKernel = kernel{"gpunb-gorgonia", "Go (gpunb, gorgonia/cu)", "kernel-gorgonia"}
)

//go:embed scripts
var scripts embed.FS

// kernelSpec is Jupyter's kernel.json.
type kernelSpec struct {
	Argv          []string `json:"argv"`
	DisplayName   string   `json:"display_name"`
	Language      string   `json:"language"`
	InterruptMode string   `json:"interrupt_mode"`
}

func (h *home) kernelSpec(k kernel) kernelSpec {
	return kernelSpec{
		Argv:          []string{h.path(toolsDir, k.script), "{connection_file}"},
		DisplayName:   k.displayName,
		Language:      "go",
		InterruptMode: "message",
	}
}

func (k kernel) entryIn(jupyterData string) string {
	return filepath.Join(jupyterData, "kernels", k.name, "kernel.json")
}

// entryBeside returns k's entry in the Jupyter data folder that holds another.
func (k kernel) entryBeside(entry string) string {
	return k.entryIn(filepath.Join(entry, "..", "..", ".."))
}

// writeKernelFiles writes the small files that tie GoNB to the installed library.
func (h *home) writeKernelFiles(library tree) error {
	goMod, err := cellModule(library["go.mod"], h.path(libraryDir), cuModules...)
	if err != nil {
		return err
	}
	return errors.Join(
		writeFile(h.path(cellModuleDir, "go.mod"), goMod, 0o644),
		writeFile(h.path(cellModuleDir, "go.sum"), library["go.sum"], 0o644),
		h.writeScript("go"),
		h.writeScript(plainKernel.script),
		writeJSON(plainKernel.entryIn(h.path(dataDir)), h.kernelSpec(plainKernel)),
	)
}

func (h *home) writeScript(name string) error {
	file := name + ".sh"
	script, err := template.New(file).Funcs(template.FuncMap{"quote": shellQuote}).ParseFS(scripts, "scripts/"+file)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	values := struct {
		Home, Tools, Kernel, CellModule, Gorgonia, Go, Starter string
		Cgo                                                    cgoFlags
	}{
		h.dir, h.path(toolsDir), h.path(toolsDir, plainKernel.script), h.path(cellModuleDir), h.path(gorgoniaDir),
		h.manifest.Go, "", h.cgoFlags(),
	}
	if h.shared() {
		values.Starter = h.path(binDir, "gpunb")
	}
	if err := script.Execute(&text, values); err != nil {
		return err
	}
	return writeFile(h.path(toolsDir, name), text.Bytes(), 0o755)
}

func shellQuote(s string) string {
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// userKernelEntry returns the place where all of the user's Jupyters look for the plain kernel.
func userKernelEntry() (string, error) {
	if dir := os.Getenv("JUPYTER_DATA_DIR"); dir != "" {
		return filepath.Abs(plainKernel.entryIn(dir))
	}
	if dir := os.Getenv("XDG_DATA_HOME"); dir != "" && runtime.GOOS != "darwin" {
		return filepath.Abs(plainKernel.entryIn(filepath.Join(dir, "jupyter")))
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w; set JUPYTER_DATA_DIR", err)
	}
	if runtime.GOOS == "darwin" {
		return plainKernel.entryIn(filepath.Join(user, "Library", "Jupyter")), nil
	}
	return plainKernel.entryIn(filepath.Join(user, ".local", "share", "jupyter")), nil
}

func (in *installer) registerKernel(context.Context) error {
	entry, err := userKernelEntry()
	if err != nil {
		return err
	}
	if old := in.manifest.KernelEntry; old != entry {
		if err := in.unregisterKernel(); err != nil {
			return err
		}
	}
	in.manifest.KernelEntry = entry
	if err := writeJSON(entry, in.kernelSpec(plainKernel)); err != nil {
		return err
	}
	if in.manifest.Gorgonia == "" {
		return in.removeEntry(gorgoniaKernel, gorgoniaKernel.entryBeside(entry))
	}
	return writeJSON(gorgoniaKernel.entryBeside(entry), in.kernelSpec(gorgoniaKernel))
}

// unregisterKernel removes the user's kernel entries.
func (h *home) unregisterKernel() error {
	entry := h.manifest.KernelEntry
	if entry == "" {
		return nil
	}
	return errors.Join(h.removeEntry(gorgoniaKernel, gorgoniaKernel.entryBeside(entry)), h.removeEntry(plainKernel, entry))
}

// removeEntry removes an entry for k, unless another installation has taken it over.
func (h *home) removeEntry(k kernel, entry string) error {
	if program, err := kernelProgram(entry); err == nil && program == h.kernelSpec(k).Argv[0] {
		if err := os.Remove(entry); err != nil {
			return err
		}
		removeIfEmpty(filepath.Dir(entry))
	}
	return nil
}

// kernelProgram returns the program that a kernel.json starts.
func kernelProgram(entry string) (string, error) {
	data, err := os.ReadFile(entry)
	if err != nil {
		return "", err
	}
	var spec kernelSpec
	if err := json.Unmarshal(data, &spec); err != nil || len(spec.Argv) == 0 {
		return "", fmt.Errorf("%s is damaged", entry)
	}
	return spec.Argv[0], nil
}
