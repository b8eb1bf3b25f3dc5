package install

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/mod/modfile"

	"github.com/gpunb/gpunb/install/internal/proc"
	"github.com/gpunb/gpunb/internal/grade"
)

const exercisesLesson = "09_exercises.ipynb"

// gradeVerb declares the flags of "gpunb grade", and returns what it does. The grades go to standard output, and all else
// to standard error.
func gradeVerb(ctx context.Context, flags *flag.FlagSet) func() error {
	var job grade.Job
	const seeds = 1e12 // a spreadsheet keeps all the digits of such a number
	flags.StringVar(&job.Checks, "checks", "", "")
	flags.Uint64Var(&job.Seed, "seed", 1+rand.Uint64N(seeds), "")
	flags.DurationVar(&job.Timeout, "timeout", time.Minute, "")
	return func() error {
		if job.Folder = flags.Arg(0); job.Timeout <= 0 {
			return usageError{errors.New("-timeout must be more than 0, such as 30s")}
		}
		return gradeFolder(ctx, os.Stdout, os.Stderr, &job)
	}
}

func gradeFolder(ctx context.Context, grades, messages io.Writer, job *grade.Job) error {
	in, err := ensure(ctx, messages, plan{jupyter: nbclient, kernel: plainKernel})
	if err != nil {
		return err
	}
	if in.shared() {
		cache, remove, err := in.seededCache()
		if err != nil {
			return err
		}
		defer remove()
		in.cellEnv = in.guestEnv(cache)
	}
	job.Checks = cmp.Or(job.Checks, in.path(libraryDir, lessonsSource, exercisesLesson))
	job.Build, job.Say = in.buildChecker, in.say
	table, err := job.Run(ctx)
	if err != nil {
		return err
	}
	_, err = grades.Write(table)
	return err
}

// buildChecker builds dir/main.go as a cell is built, but in a module whose name lets it import our internal packages.
func (h *home) buildChecker(ctx context.Context, dir string) (program string, err error) {
	cell, err := os.ReadFile(h.path(cellModuleDir, "go.mod"))
	if err != nil {
		return "", err
	}
	module, err := modfile.Parse("go.mod", cell, nil)
	if err != nil {
		return "", err
	}
	if err := module.AddModuleStmt(modulePath + "/grading"); err != nil {
		return "", err
	}
	sums, err := os.ReadFile(h.path(cellModuleDir, "go.sum"))
	if err != nil {
		return "", err
	}
	err = errors.Join(
		os.WriteFile(filepath.Join(dir, "go.mod"), modfile.Format(module.Syntax), 0o600),
		os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o600),
	)
	if err != nil {
		return "", err
	}
	runTool := func(tool string, args ...string) error {
		cmd := goCommand(ctx, h.path(toolsDir, tool), dir, args...)
		cmd.Env = append(append(cmd.Env, h.cellEnv...), "PATH="+h.path(toolsDir)+string(filepath.ListSeparator)+os.Getenv("PATH"))
		return proc.Run(cmd)
	}
	if err := runTool("goimports", "-w", "main.go"); err != nil {
		return "", err
	}
	program = filepath.Join(dir, "checker")
	return program, runTool("go", "build", "-mod=mod", "-buildvcs=false", "-ldflags=-s", cellCompilerFlags, "-o", program, ".")
}
