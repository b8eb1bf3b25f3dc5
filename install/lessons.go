package install

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/gpunb/gpunb/install/internal/proc"
)

// copyLessons gives the user each lesson that they lack, and renews those that they have not changed.
// It does the same with the files that lessons read.
func (in *installer) copyLessons(ctx context.Context) error {
	dir, err := in.chooseLessonsDir()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return fmt.Errorf("%w; name another folder with -lessons", err)
	}
	in.manifest.LessonsDir = dir
	if in.manifest.Lessons == nil {
		in.manifest.Lessons = map[string]string{}
	}
	library, err := readLibrary(in.path(libraryDir))
	if err != nil {
		return err
	}
	var notebooks []string
	for _, path := range slices.Sorted(maps.Keys(library)) {
		name, isLesson := strings.CutPrefix(path, lessonsSource+"/")
		if !isLesson || filepath.Ext(name) == ".go" {
			continue
		}
		target := filepath.Join(dir, name)
		copied, err := in.copyLesson(target, library[path])
		if err != nil {
			return err
		}
		if copied && filepath.Ext(name) == ".ipynb" {
			notebooks = append(notebooks, target)
		}
	}
	in.trust(ctx, notebooks)
	return nil
}

func (in *installer) chooseLessonsDir() (string, error) {
	if in.plan.lessons == "" && in.manifest.LessonsDir != "" {
		return in.manifest.LessonsDir, nil
	}
	if in.plan.lessons == "" {
		user, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("%w; name a folder with -lessons", err)
		}
		return filepath.Join(user, "gpunb-lessons"), nil
	}
	dir, err := filepath.Abs(in.plan.lessons)
	if err != nil {
		return "", err
	}
	for _, owned := range append([]string{claimsDir, toolsDir}, wholeDirs...) {
		if rest, err := filepath.Rel(in.path(owned), dir); err == nil && filepath.IsLocal(rest) {
			return "", fmt.Errorf("lessons in %s would be removed with the installation; name another folder", dir)
		}
	}
	return dir, nil
}

// copyLesson writes lesson to target, unless that would lose something of the user's.
func (in *installer) copyLesson(target string, lesson []byte) (copied bool, err error) {
	ours, lastCopied := digest(lesson), in.manifest.Lessons[target]
	present, err := os.ReadFile(target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case errors.Is(err, syscall.ENOTDIR): // a file of the user's has its folder's name
		return false, nil
	case err != nil:
		return false, err
	case digest(present) == ours:
		in.manifest.Lessons[target] = ours
		return false, nil
	case digest(present) != lastCopied:
		if ours != lastCopied {
			in.say("Kept your %s. There is a newer version: rename yours to get it.", target)
		}
		return false, nil
	}
	if err := writeFile(target, lesson, 0o644); err != nil {
		return false, err
	}
	in.manifest.Lessons[target] = ours
	return true, nil
}

// trust signs notebooks, without which JupyterLab strips the styles from their saved outputs.
func (in *installer) trust(ctx context.Context, notebooks []string) {
	program := filepath.Join(filepath.Dir(in.jupyterPath), "jupyter-trust")
	if len(notebooks) == 0 || !exists(program) {
		return
	}
	if err := proc.Run(in.jupyter(ctx, program, notebooks...)); err != nil {
		in.say("The lessons' saved outputs will look plain until you run them: %v", err)
	}
}
