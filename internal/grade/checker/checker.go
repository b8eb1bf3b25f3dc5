// Package checker is the main function of the program that package grade builds from an instructor's exercises.
package checker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/lab"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/grade"
	"github.com/gpunb/gpunb/internal/hook"
)

// Main answers the grade.Request on standard input.
func Main(exercises ...lab.Exercise) {
	if err := serve(exercises); err != nil {
		fmt.Fprintln(os.Stderr, strings.TrimPrefix(err.Error(), "gpunb: "))
		os.Exit(1)
	}
}

func serve(exercises []lab.Exercise) error {
	// A source can make the compiler take all memory. This fails only where there is a lower limit already.
	const mostMemory = 4 << 30
	_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: mostMemory, Max: mostMemory})

	var request grade.Request
	if err := json.NewDecoder(os.Stdin).Decode(&request); err != nil {
		return err
	}
	var reply grade.Reply
	err := gpunb.Try(func() {
		if request.Answer != nil {
			reply.Mark = markOf(check(exercises[request.Exercise], request.Answer, request.Seed))
			return
		}
		// What would fail the whole class shows now: no compiler, or a faulty Spec.
		hook.Gpunb.PanicWith("grade", gpunb.Info().NoNVRTC)
		for _, e := range exercises {
			e.CheckSeed(nil, request.Seed)
			reply.Names = append(reply.Names, e.Name)
		}
	})
	if err != nil {
		return err
	}
	output, err := json.Marshal(reply)
	if err != nil {
		return err
	}
	return os.WriteFile(os.Args[1], output, 0o600)
}

func check(e lab.Exercise, a *grade.Answer, seed uint64) error {
	var answer any = a.CUDA
	var err error
	switch {
	case a.Go != "":
		answer, err = hook.Jit.CompileText(a.Go, grade.AnswerVariable)
	case a.Kernel != "":
		err = gpunb.Try(func() { answer = gpunb.MustCompile(a.CUDA, a.Flags...).Kernel(a.Kernel) })
	}
	if err != nil {
		return err
	}
	return e.CheckSeed(answer, seed).Err()
}

func markOf(err error) grade.Mark {
	switch {
	case err == nil:
		return grade.Mark{Status: grade.Pass}
	case errors.Is(err, context.DeadlineExceeded):
		return grade.Mark{Status: grade.Timeout, Note: fault.In("", err).Message}
	}
	return grade.Mark{Status: grade.Fail, Note: fault.In("", err).Message}
}
