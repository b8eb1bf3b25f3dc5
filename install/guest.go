package install

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/gpunb/gpunb/internal/diskcache"
)

// This file is for the users of a shared installation, who change nothing in it.

// kernelVerb is followed by GoNB's command line. Only scripts/kernel.sh has a use for it.
const kernelVerb = "kernel"

// sharedHomeOfCommand returns the shared installation that holds this program, or "".
func sharedHomeOfCommand() string {
	command, err := os.Executable()
	if h := (&home{dir: filepath.Join(command, "..", "..")}); err == nil && h.shared() {
		return h.dir
	}
	return ""
}

func (h *home) askOwner() string {
	return fmt.Sprintf("This installation is shared: its owner mends it with \"gpunb install --prefix %s\".", h.dir)
}

// join is ensure for such a user.
func (in *installer) join(ctx context.Context) error {
	if err := in.load(); err != nil {
		return err
	}
	switch {
	case in.manifest.Library == "":
		return fmt.Errorf("%s is unfinished. %s", in.dir, in.askOwner())
	case in.plan.kernel == gorgoniaKernel && in.manifest.Gorgonia == "":
		return fmt.Errorf("the notebook asks for the kernel %q, which is not set up. %s", gorgoniaKernel.name, in.askOwner())
	}
	var err error
	if in.jupyterPath, err = in.findJupyter(ctx, in.plan.jupyter); err != nil {
		return fmt.Errorf("%w; install %s and put it on PATH", err, in.plan.jupyter.requirement())
	}
	if !in.plan.forUser {
		return nil
	}
	// What the manifest says of one user goes in their cache. Without it, lessons are merely not renewed.
	cache, noCache := diskcache.Check()
	record := filepath.Join(cache.Dir, "lessons.json")
	if noCache == nil {
		var own manifest
		if data, _ := os.ReadFile(record); json.Unmarshal(data, &own) == nil && own.Format == manifestFormat {
			in.manifest.LessonsDir, in.manifest.Lessons = own.LessonsDir, own.Lessons
		}
	}
	if err := errors.Join(in.registerKernel(ctx), in.copyLessons(ctx)); err != nil || noCache != nil {
		return err
	}
	return writeJSON(record, manifest{Format: manifestFormat, LessonsDir: in.manifest.LessonsDir, Lessons: in.manifest.Lessons})
}

// leave is uninstall for such a user.
func (h *home) leave(report progress) (err error) {
	if h.manifest.KernelEntry, err = userKernelEntry(); err != nil {
		return err
	}
	if err := h.unregisterKernel(); err != nil {
		return err
	}
	report.say("Removed your kernel entries. The installation is shared: its owner removes it with \"gpunb uninstall --prefix %s\".", h.dir)
	return nil
}

// startKernel gives a notebook its user's build cache and a GPU, and then becomes command.
func startKernel(command []string) error {
	h, err := findHome()
	if err != nil {
		return err
	}
	if len(command) == 0 || !h.shared() {
		return errors.New("only Jupyter starts a kernel")
	}
	program, err := exec.LookPath(command[0])
	if err != nil {
		return err
	}
	cache, _, err := h.seededCache()
	if err != nil {
		return err
	}
	for _, setting := range append(h.guestEnv(cache), h.assignGPU()...) {
		name, value, _ := strings.Cut(setting, "=")
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return syscall.Exec(program, command, os.Environ())
}

func (h *home) guestEnv(cache string) []string {
	return []string{"GOCACHE=" + cache, "GOMODCACHE=" + h.path(modulesDir), "GOPROXY=off"}
}

// seededCache returns the user's GOCACHE, which holds their compiled cells and so is private. Go builds nothing
// without one, so if their cache folder cannot be used it is a temporary one, which remove removes.
func (h *home) seededCache() (dir string, remove func(), err error) {
	if cache, err := diskcache.Check(); err == nil {
		if dir := filepath.Join(cache.Dir, "go"); os.MkdirAll(dir, 0o700) == nil && h.seed(dir) == nil {
			return dir, func() {}, nil
		}
	}
	if dir, err = os.MkdirTemp("", "gpunb-go"); err == nil {
		err = h.seed(dir)
	}
	if err != nil {
		return "", nil, fmt.Errorf("Go's build cache has no room, in your cache folder or in the temporary one: %w; free some space", err)
	}
	return dir, func() { _ = os.RemoveAll(dir) }, nil
}

// seed adds what the installation has compiled to a build cache, so that a user's first cell compiles only itself.
// Packages are links, which take no room. Go may rewrite the small files that index them, so those are copies.
func (h *home) seed(cache string) error {
	const smallFile = 1 << 10
	files, err := fs.Glob(os.DirFS(h.path(builtDir)), "*/*")
	if err != nil {
		return err
	}
	for _, name := range files {
		source, target := h.path(builtDir, name), filepath.Join(cache, name)
		info, err := os.Stat(source)
		if err != nil || info.IsDir() {
			continue // the owner may be installing
		}
		if present, err := os.Stat(target); err == nil && present.Size() == info.Size() {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
			return err
		}
		_ = os.Remove(target) // it is missing, cut short, or a link to an installation that has gone
		if info.Size() > smallFile {
			err = os.Symlink(source, target)
		} else {
			err = copyNew(target, source, info)
		}
		if err != nil && !errors.Is(err, fs.ErrExist) { // another of the user's kernels may be starting
			return err
		}
	}
	return nil
}

// copyNew copies a file with its date, and does not write through a link.
func copyNew(target, source string, info fs.FileInfo) error {
	data, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	_ = os.Chtimes(target, info.ModTime(), info.ModTime()) // that other kernel may have replaced it
	return errors.Join(err, file.Close())
}
