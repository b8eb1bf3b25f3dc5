// Package grade applies an instructor's checks to a folder of notebooks. It reads the answers from the cells' text and runs no
// cell, so a student's code runs only as a kernel in the simulator.
package grade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gpunb/gpunb/internal/units"
)

// Status is what an exercise earned.
type Status string

// The statuses.
const (
	Pass    Status = "pass"
	Fail    Status = "fail"
	Missing Status = "missing"
	Timeout Status = "timeout"
)

// Mark is a status with its reason.
type Mark struct {
	Status Status
	Note   string
}

// Job is one run over a class.
type Job struct {
	// Checks is the instructor's notebook, and Folder holds the students'.
	Checks, Folder string
	Seed           uint64
	// Timeout is for each answer.
	Timeout time.Duration
	// Build makes a program of dir/main.go, after adding the imports that it lacks. It must be able to import this
	// module's internal packages.
	Build func(ctx context.Context, dir string) (program string, err error)
	// Say reports progress.
	Say func(format string, args ...any)
}

// Run returns the grades as CSV. It fails if the checks do not work, but for nothing that is in a student's notebook.
func (j *Job) Run(ctx context.Context) ([]byte, error) {
	paths, err := j.handIns()
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "gpunb-grade")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	g := &grader{Job: j, marks: map[string]func() Mark{}, slots: make(chan struct{}, runtime.GOMAXPROCS(0))}
	if err := g.prepare(ctx, scratch); err != nil {
		return nil, fmt.Errorf("the checks in %s: %w", j.Checks, err)
	}
	j.Say("Grading %s on %s, with seed %d", units.Plural(len(paths), "notebook"), units.Plural(len(g.exercises), "exercise"), j.Seed)
	var rows []row
	for _, path := range paths {
		r := g.grade(ctx, path)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		rows = append(rows, r)
		j.Say("%q: %d of %d", r.student, r.passed(), len(g.exercises))
	}
	return table(g.exercises, rows, j.Seed), nil
}

// handIns lists the notebooks under the folder by their paths from there, without Jupyter's checkpoints and other hidden files.
func (j *Job) handIns() (paths []string, err error) {
	checks, err := os.Stat(j.Checks)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(j.Folder); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder; name the one that holds the notebooks", j.Folder)
	}
	// The separator follows the folder itself if it is a link. No link inside it is followed.
	root := filepath.Clean(j.Folder) + string(filepath.Separator)
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if path == root {
			return err
		}
		hidden := strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX"
		name, _ := filepath.Rel(root, path)
		switch info, _ := entry.Info(); {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case err != nil:
			j.Say("Left out %q: %v", name, err)
		case hidden || entry.IsDir() || os.SameFile(info, checks):
		case strings.EqualFold(filepath.Ext(name), ".ipynb"):
			paths = append(paths, name)
		default:
			j.Say("Left out %q, whose name does not end in .ipynb", name)
		}
		return nil
	})
	if err == nil && paths == nil {
		err = fmt.Errorf("there is no notebook in %s", j.Folder)
	}
	return paths, err
}

type grader struct {
	*Job
	exercises []exercise
	checker   checker
	slots     chan struct{}

	// marks has each different answer once, since many are an untouched skeleton.
	mu    sync.Mutex
	marks map[string]func() Mark
}

func (g *grader) prepare(ctx context.Context, scratch string) error {
	sources, err := readCells(g.Checks)
	if err != nil {
		return err
	}
	var program string
	if g.exercises, program, err = findExercises(parseCells(sources)); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(scratch, "main.go"), []byte(program), 0o600); err != nil {
		return err
	}
	g.checker.scratch = scratch
	if g.checker.program, err = g.Build(ctx, scratch); err != nil {
		return err
	}
	reply, err := g.checker.ask(ctx, Request{Seed: g.Seed})
	for i, name := range reply.Names {
		if g.exercises[i].name = name; slices.Index(reply.Names, name) < i {
			return fmt.Errorf("two exercises are named %q; give each its own Name", name)
		}
	}
	return err
}

func (g *grader) grade(ctx context.Context, name string) row {
	r := row{student: filepath.ToSlash(strings.TrimSuffix(name, ".ipynb")), marks: make([]Mark, len(g.exercises))}
	attempts, err := g.read(ctx, filepath.Join(g.Folder, name))
	if err != nil {
		r.note = "The file: " + err.Error()
	}
	var running sync.WaitGroup
	for i, a := range attempts {
		running.Go(func() { r.marks[i] = g.best(ctx, i, a) })
	}
	running.Wait()
	return r
}

// read returns an attempt for each exercise, even with an error.
func (g *grader) read(ctx context.Context, path string) (attempts []attempt, err error) {
	attempts = make([]attempt, len(g.exercises))
	defer func() {
		if cause := recover(); cause != nil { // the syntax trees of broken cells have holes
			err = fmt.Errorf("its cells could not be read, which is gpunb's fault: %v", cause)
		}
	}()
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return attempts, errors.New("it is a link, and only plain files are graded")
	}
	sources, err := readCells(path)
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	if attempts = findAttempts(ctx, parseCells(sources), g.exercises); ctx.Err() != nil {
		err = errors.New("it has too much code to search")
	}
	return attempts, err
}

// best passes an attempt if any of its answers does, and otherwise gives the mark of the first.
func (g *grader) best(ctx context.Context, exercise int, a attempt) (mark Mark) {
	for _, answer := range a.answers {
		m := g.check(ctx, Request{Exercise: exercise, Seed: g.Seed, Answer: &answer})
		if m.Status == Pass {
			return m
		}
		mark = cmp.Or(mark, m)
	}
	if a.unreadable != "" {
		return Mark{cmp.Or(mark.Status, Fail), strings.TrimSuffix(a.unreadable+"; "+mark.Note, "; ")}
	}
	return cmp.Or(mark, Mark{Status: Missing})
}

func (g *grader) check(ctx context.Context, request Request) Mark {
	key := fmt.Sprintf("%d %q", request.Exercise, *request.Answer)
	g.mu.Lock()
	if g.marks[key] == nil {
		g.marks[key] = sync.OnceValue(func() Mark { return g.checkOnce(ctx, request) })
	}
	mark := g.marks[key]
	g.mu.Unlock()
	return mark()
}

func (g *grader) checkOnce(ctx context.Context, request Request) Mark {
	g.slots <- struct{}{}
	defer func() { <-g.slots }()
	ctx, cancel := context.WithTimeout(ctx, g.Timeout)
	defer cancel()
	switch reply, err := g.checker.ask(ctx, request); {
	case err == nil:
		return reply.Mark
	case ctx.Err() != nil:
		return Mark{Timeout, fmt.Sprintf("compiling and checking it took over %v", g.Timeout)}
	default:
		return Mark{Fail, "the check crashed: " + err.Error()}
	}
}
