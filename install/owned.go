package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

// claimsDir marks a folder as an installation, and holds an empty file for each of wholeDirs that gpunb made.
// It is made first and removed last, and has no contents that could be damaged.
const claimsDir = "gpunb.made"

// wholeDirs are replaced and removed with all that they hold, so each must be claimed before it is made.
var wholeDirs = []string{libraryDir, jupyterDir, nvrtcDir, gorgoniaDir, modulesDir, builtDir, goDir, stagingDir}

// ownFiles lists what gpunb writes outside wholeDirs, in folders where the user may keep files too.
func (h *home) ownFiles() []string {
	files := []string{
		h.path(binDir, "gpunb"), h.path(cellModuleDir, "go.mod"), h.path(cellModuleDir, "go.sum"),
		plainKernel.entryIn(h.path(dataDir)), gorgoniaKernel.entryIn(h.path(dataDir)),
	}
	for _, name := range append([]string{"go", plainKernel.script, gorgoniaKernel.script, "gopls"}, kernelTools...) {
		files = append(files, h.path(toolsDir, filepath.Base(name)))
	}
	return files
}

// installed reports whether gpunb has begun an installation here. If the claims are lost,
// a kernel entry that leads back to this very folder is proof too.
func (h *home) installed() bool {
	if info, err := os.Lstat(h.path(claimsDir)); err == nil && info.IsDir() {
		return true
	}
	program, err := kernelProgram(plainKernel.entryIn(h.path(dataDir)))
	return err == nil && program == h.kernelSpec(plainKernel).Argv[0]
}

// refuseForeign keeps an installation out of a folder that is in use for something else.
func (h *home) refuseForeign() error {
	entries, err := os.ReadDir(h.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w; set GPUNB_HOME to a new or empty folder", err)
	}
	// In this order, since another installer marks the folder before it writes anything else.
	if h.installed() {
		return nil
	}
	for _, entry := range entries {
		if !slices.Contains([]string{".DS_Store", "lost+found"}, entry.Name()) {
			return fmt.Errorf("%s exists and gpunb did not make it; set GPUNB_HOME to a new or empty folder", h.path(entry.Name()))
		}
	}
	return nil
}

// mark makes the folder an installation, and restores what lost claims it can.
func (h *home) mark() error {
	if exists(h.path(claimsDir)) || !h.installed() {
		return os.MkdirAll(h.path(claimsDir), 0o755)
	}
	if err := h.load(); err != nil {
		return err
	}
	err := errors.Join(h.writeClaim(libraryDir), h.writeClaim(stagingDir))
	if h.manifest.PrivateJupyter {
		err = errors.Join(err, h.writeClaim(jupyterDir))
	}
	if h.manifest.Gorgonia != "" {
		err = errors.Join(err, h.writeClaim(gorgoniaDir))
	}
	return err
}

func (h *home) owns(dir string) bool { return exists(h.path(claimsDir, dir)) }

func (h *home) writeClaim(dir string) error { return writeFile(h.path(claimsDir, dir), nil, 0o644) }

// claim records that gpunb is about to make dir, one of wholeDirs, unless someone else already has.
func (h *home) claim(dir string) error {
	if exists(h.path(dir)) && !h.owns(dir) {
		return fmt.Errorf("%s exists and gpunb did not make it; move it away and try again", h.path(dir))
	}
	return h.writeClaim(dir)
}

// dropUnusedClaims gives up the names of folders that are not there, which the user may take later.
func (h *home) dropUnusedClaims() {
	for _, dir := range wholeDirs {
		if !exists(h.path(dir)) {
			_ = os.Remove(h.path(claimsDir, dir)) // most were never claimed
		}
	}
}

// removeOwned removes dir, one of wholeDirs, if gpunb made it.
func (h *home) removeOwned(dir string) error {
	if !h.owns(dir) {
		return nil
	}
	return os.RemoveAll(h.path(dir))
}

// replaceOwned replaces dir, one of wholeDirs, with the folder that fill makes, once that is whole.
func (h *home) replaceOwned(dir string, fill func(staged string) error) error {
	if err := errors.Join(h.claim(dir), h.claim(stagingDir)); err != nil {
		return err
	}
	staged := h.path(stagingDir, dir)
	if err := os.MkdirAll(h.path(stagingDir), 0o755); err != nil {
		return err
	}
	if err := fill(staged); err != nil {
		return err
	}
	return errors.Join(os.RemoveAll(h.path(dir)), os.Rename(staged, h.path(dir)))
}

// removeAll removes what gpunb made, and each folder that this leaves empty.
func (h *home) removeAll() error {
	for _, dir := range wholeDirs {
		if err := h.removeOwned(dir); err != nil {
			return err
		}
	}
	h.dropUnusedClaims()
	if err := os.RemoveAll(h.path(toolsDir, goplsBuildDir)); err != nil {
		return err
	}
	for _, file := range append(h.ownFiles(), h.path(manifestFile), h.path(lockFile)) {
		if err := os.Remove(file); err != nil && exists(file) {
			return err
		}
		for dir := filepath.Dir(file); len(dir) > len(h.dir); dir = filepath.Dir(dir) {
			removeIfEmpty(dir)
		}
	}
	if err := os.RemoveAll(h.path(claimsDir)); err != nil {
		return err
	}
	removeIfEmpty(h.dir)
	return nil
}

// removeIfEmpty differs from os.Remove in leaving a link to a folder alone.
func removeIfEmpty(dir string) { _ = syscall.Rmdir(dir) }
