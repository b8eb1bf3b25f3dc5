package install

import (
	"context"
	"io"
	"os"
)

// uninstall removes the installation and its kernel entries. The lessons, and all other files of the user's, stay.
// A shared installation goes only if it was named with --prefix.
func uninstall(ctx context.Context, out io.Writer, named bool) error {
	report := progress{out}
	h, err := findHome()
	if err != nil {
		return err
	}
	if !h.installed() {
		report.say("Nothing is installed in %s.", h.dir)
		return nil
	}
	if h.shared() && !named {
		return h.leave(report)
	}
	unlock, err := h.lock(ctx, report)
	if err != nil {
		return err
	}
	defer unlock()
	if h.manifest.KernelEntry == "" { // a damaged manifest forgets it
		h.manifest.KernelEntry, _ = userKernelEntry()
	}
	if err := h.unregisterKernel(); err != nil {
		return err
	}
	// If this is interrupted, the folder is still marked as ours, and the manifest shows no finished work.
	h.manifest = manifest{Format: manifestFormat, LessonsDir: h.manifest.LessonsDir, Lessons: h.manifest.Lessons}
	if err := h.save(); err != nil {
		return err
	}
	if err := h.removeAll(); err != nil {
		return err
	}
	report.say("Removed the installation in %s.", h.dir)
	if left, _ := os.ReadDir(h.dir); len(left) > 0 {
		report.say("The folder stays, with the files that gpunb did not make. Move them away before you install there again.")
	}
	if exists(h.manifest.LessonsDir) {
		report.say("Your notebooks are still in %s.", h.manifest.LessonsDir)
	}
	return nil
}
