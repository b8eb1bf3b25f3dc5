package install

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/gpunb/gpunb/install/internal/proc"
)

// kernelTools are tool lines of the library's go.mod, which pins their versions.
var kernelTools = []string{"github.com/janpfeifer/gonb", "golang.org/x/tools/cmd/goimports"}

// buildEnv matches how cells are built, so that both fill the same entries of the build cache.
var buildEnv = []string{"CGO_ENABLED=0", "GOWORK=off"}

func goCommand(ctx context.Context, program, dir string, args ...string) *exec.Cmd {
	cmd := proc.Command(ctx, buildEnv, program, args...)
	cmd.Dir = dir
	return cmd
}

// findGo finds the toolchain that builds the source. The go on PATH may only lead to it.
func (in *installer) findGo(ctx context.Context) error {
	program, err := exec.LookPath("go")
	if err != nil {
		if program = in.manifest.Go; !exists(program) {
			return fmt.Errorf("Go compiles every cell, so install it first: %w", err)
		}
	}
	answer, err := proc.Output(goCommand(ctx, program, in.source, "env", "GOROOT", "GOVERSION"))
	if err != nil {
		return err
	}
	root, version, _ := strings.Cut(answer, "\n")
	in.manifest.Go, in.goVersion = filepath.Join(root, "bin", "go"), version
	return nil
}

// provideKernel copies the source, and builds from the copy whatever is out of date.
func (in *installer) provideKernel(ctx context.Context) error {
	files, err := readLibrary(in.source)
	if err != nil {
		return err
	}
	if err := in.claim(libraryDir); err != nil {
		return err
	}
	if err := files.mirror(in.path(libraryDir)); err != nil {
		return err
	}
	if err := in.writeKernelFiles(files); err != nil {
		return err
	}
	toolchain := []byte(in.manifest.Go + in.goVersion)

	tools := digest(toolchain, files["go.mod"])
	if in.manifest.Tools != tools || len(in.missingTools()) > 0 {
		err := in.step("Building GoNB and goimports", func() error { return in.build(ctx, toolsDir, kernelTools...) })
		if err != nil {
			return err
		}
		in.manifest.Tools = tools
		if err := in.save(); err != nil {
			return err
		}
	}

	library := digest(toolchain, []byte(files.codeDigest()))
	if in.manifest.Library == library {
		return nil
	}
	err = in.step("Compiling the library", func() error {
		if err := in.compileAsCell(ctx); err != nil {
			return err
		}
		return in.build(ctx, binDir, modulePath+"/install/gpunb")
	})
	if err == nil {
		in.manifest.Library = library
	}
	return err
}

func (h *home) missingTools() []string {
	var missing []string
	for _, tool := range kernelTools {
		if name := path.Base(tool); !exists(h.path(toolsDir, name)) {
			missing = append(missing, name)
		}
	}
	return missing
}

// cellCompilerFlags are those of scripts/go.sh. Go's build cache serves only builds with the same flags.
const cellCompilerFlags = "-gcflags=all=-dwarf=false"

// build builds commands with the installed library's go.mod, and moves them into dir once they are whole.
func (h *home) build(ctx context.Context, dir string, commands ...string) error {
	if err := h.claim(stagingDir); err != nil {
		return err
	}
	args := []string{"build", "-mod=readonly", "-buildvcs=false", "-ldflags=-s", cellCompilerFlags, "-o", h.path(stagingDir) + "/"}
	if err := proc.Run(goCommand(ctx, h.manifest.Go, h.path(libraryDir), append(args, commands...)...)); err != nil {
		return err
	}
	if err := os.MkdirAll(h.path(dir), 0o755); err != nil {
		return err
	}
	for _, command := range commands {
		name := path.Base(command)
		if err := os.Rename(h.path(stagingDir, name), h.path(dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// compileAsCell compiles all that a notebook can import of the library. That downloads
// the modules that it needs and warms the build cache. env is added to the environment.
func (h *home) compileAsCell(ctx context.Context, env ...string) error {
	cmd := goCommand(ctx, h.manifest.Go, h.path(cellModuleDir),
		"build", "-mod=readonly", cellCompilerFlags, modulePath+"/gpunb/...", modulePath+"/plotting/...")
	cmd.Env = append(append(cmd.Env, h.cellEnv...), env...)
	return proc.Run(cmd)
}
