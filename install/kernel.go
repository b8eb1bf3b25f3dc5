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

const kernelName = "gpunb"

//go:embed scripts
var scripts embed.FS

// kernelSpec is Jupyter's kernel.json.
type kernelSpec struct {
	Argv          []string `json:"argv"`
	DisplayName   string   `json:"display_name"`
	Language      string   `json:"language"`
	InterruptMode string   `json:"interrupt_mode"`
}

func (h *home) kernelSpec() kernelSpec {
	return kernelSpec{
		Argv:          []string{h.path(toolsDir, "kernel"), "{connection_file}"},
		DisplayName:   "Go (gpunb)",
		Language:      "go",
		InterruptMode: "message",
	}
}

func kernelEntryIn(jupyterData string) string {
	return filepath.Join(jupyterData, "kernels", kernelName, "kernel.json")
}

// writeKernelFiles writes the small files that tie GoNB to the installed library.
func (h *home) writeKernelFiles(library tree) error {
	goMod, err := cellModule(library["go.mod"], h.path(libraryDir), cuModule)
	if err != nil {
		return err
	}
	return errors.Join(
		writeFile(h.path(cellModuleDir, "go.mod"), goMod, 0o644),
		writeFile(h.path(cellModuleDir, "go.sum"), library["go.sum"], 0o644),
		h.writeScript("go"),
		h.writeScript("kernel"),
		writeJSON(kernelEntryIn(h.path(dataDir)), h.kernelSpec()),
	)
}

func (h *home) writeScript(name string) error {
	file := name + ".sh"
	script, err := template.New(file).Funcs(template.FuncMap{"quote": shellQuote}).ParseFS(scripts, "scripts/"+file)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	paths := struct{ Home, Tools, CellModule, Go string }{h.dir, h.path(toolsDir), h.path(cellModuleDir), h.manifest.Go}
	if err := script.Execute(&text, paths); err != nil {
		return err
	}
	return writeFile(h.path(toolsDir, name), text.Bytes(), 0o755)
}

func shellQuote(s string) string {
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// userKernelEntry returns the place where all of the user's Jupyters look for the kernel.
func userKernelEntry() (string, error) {
	if dir := os.Getenv("JUPYTER_DATA_DIR"); dir != "" {
		return filepath.Abs(kernelEntryIn(dir))
	}
	if dir := os.Getenv("XDG_DATA_HOME"); dir != "" && runtime.GOOS != "darwin" {
		return filepath.Abs(kernelEntryIn(filepath.Join(dir, "jupyter")))
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w; set JUPYTER_DATA_DIR", err)
	}
	if runtime.GOOS == "darwin" {
		return kernelEntryIn(filepath.Join(user, "Library", "Jupyter")), nil
	}
	return kernelEntryIn(filepath.Join(user, ".local", "share", "jupyter")), nil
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
	return writeJSON(entry, in.kernelSpec())
}

// unregisterKernel removes the user's kernel entry, unless another installation has taken it over.
func (h *home) unregisterKernel() error {
	entry := h.manifest.KernelEntry
	if program, err := kernelProgram(entry); err == nil && program == h.kernelSpec().Argv[0] {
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
