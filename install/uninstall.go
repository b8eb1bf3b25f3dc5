package install

import (
	"context"
	"io"
	"os"
)

// Uninstall removes the installation and its kernel entry. The lessons, and all other files of the user's, stay.
func Uninstall(ctx context.Context, out io.Writer) error {
	report := progress{out}
	h, err := findHome()
	if err != nil {
		return err
	}
	if !h.installed() {
		report.say("Nothing is installed in %s.", h.dir)
		return nil
	}
	unlock, err := h.lock(ctx, report)
	if err != nil {
		return err
	}
	defer unlock()
	if err := h.unregisterKernel(); err != nil {
		return err
	}
	// If this is interrupted, the manifest still marks the folder as ours, and claims no finished work.
	h.manifest = manifest{Format: manifestFormat, LessonsDir: h.manifest.LessonsDir, Lessons: h.manifest.Lessons}
	if err := h.save(); err != nil {
		return err
	}
	for _, name := range append(ownedDirs, manifestFile, lockFile) {
		if err := os.RemoveAll(h.path(name)); err != nil {
			return err
		}
	}
	_ = os.Remove(h.dir) // stays if the user added files
	report.say("Removed the installation in %s.", h.dir)
	if exists(h.manifest.LessonsDir) {
		report.say("Your notebooks are still in %s.", h.manifest.LessonsDir)
	}
	return nil
}
