package grade

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gpunb/gpunb/internal/display"
)

// notGraded is the comment that marks a cell of the instructor's as a demonstration.
const notGraded = "// not graded"

// exercise is one that the instructor's notebook checks.
type exercise struct {
	// expr is how cells name it, such as "lab.Split", and name is its Name.
	expr, name string
	// answerName is what its check is given there, if that is a name that no other check has.
	answerName string
}

// findExercises returns those that the instructor's cells check, and a program that applies them.
func findExercises(cells []*cell) (exercises []exercise, program string, err error) {
	s := scopeOf(cells...)
	var roots []ast.Node
	var exprs []string
	uses := map[string]int{}
	for _, c := range cells {
		if strings.Contains(c.text, notGraded) {
			continue
		}
		if c.syntaxErr != nil && strings.Contains(c.text, ".Check") {
			return nil, "", fmt.Errorf("a cell with a check is not valid Go: %w", c.syntaxErr)
		}
		for node := range ast.Preorder(c.file) {
			checked, answer := checkCall(node)
			if checked == nil || slices.Contains(exprs, c.source(checked)) {
				continue
			}
			e := exercise{expr: c.source(checked)}
			if !strings.HasPrefix(e.expr, "lab.") && s[e.expr] == nil {
				return nil, "", fmt.Errorf("%s is checked, but is neither one of package lab's exercises nor declared with var above %%%%; "+
					"declare it there, or give its cell the comment %q", e.expr, notGraded)
			}
			if name, ok := answer.(*ast.Ident); ok {
				e.answerName = name.Name
				uses[name.Name]++
			}
			exercises, exprs, roots = append(exercises, e), append(exprs, e.expr), append(roots, checked)
		}
	}
	if exercises == nil {
		return nil, "", errors.New("it checks no exercise; each needs a cell with a call such as lab.Split.Check(answer)")
	}
	for i, e := range exercises {
		if uses[e.answerName] > 1 {
			exercises[i].answerName = ""
		}
	}
	return exercises, fmt.Sprintf("package main\nimport gpunbChecker %q\n%sfunc main() { gpunbChecker.Main(%s) }\n",
		"github.com/gpunb/gpunb/internal/grade/checker", s.needs(roots...), strings.Join(exprs, ", ")), nil
}

// Request is the input of one run of the checker. With no Answer, it asks for the exercises' names.
type Request struct {
	Exercise int
	Seed     uint64
	Answer   *Answer
}

// Reply is what the checker writes to the file that its argument names.
type Reply struct {
	Mark  Mark
	Names []string
}

// checker is the built program. Each answer gets a process of its own, so that none can spoil another.
type checker struct{ program, scratch string }

func (c checker) ask(ctx context.Context, request Request) (reply Reply, err error) {
	input, err := json.Marshal(request)
	if err != nil {
		return reply, err
	}
	dir, err := os.MkdirTemp(c.scratch, "answer")
	if err != nil {
		return reply, err
	}
	defer os.RemoveAll(dir)
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, c.program, filepath.Join(dir, "reply"))
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = dir, bytes.NewReader(input), &stderr, time.Second
	cmd.Env = append(os.Environ(), "GPUNB_DEVICE=cpu")
	if err := cmd.Run(); err != nil {
		const longestMessage = 1000
		message, _, _ := strings.Cut(stderr.String(), "\ngoroutine ")
		return reply, fmt.Errorf("%s (%w)", display.Clip(strings.TrimSpace(message), longestMessage), err)
	}
	output, err := os.ReadFile(cmd.Args[1])
	if err != nil {
		return reply, err
	}
	return reply, json.Unmarshal(output, &reply)
}
