package gpunb

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gpunb/gpunb/internal/notebook"
)

// GoNB builds and runs each cell as a new program, with the declarations of all earlier cells.
// This file explains the surprises that follow from that.

func refuseNilArray(op, name string) {
	if notebook.Active() {
		refuse(op, "%s is nil. GoNB runs each cell as a new process, so what an earlier cell assigned to a variable "+
			`is gone; make the array in this cell, or call Keep("name", a) there and Kept[T]("name") here`, name)
	}
	refuse(op, "%s is nil; make an array with Upload, Zeros or Random", name)
}

// cellGlobal is a top-level declaration of a notebook, whose value every cell computes anew.
type cellGlobal struct {
	position string // as file:line, which GoNB rewrites to a cell and its line
	name     string // "" if the source does not show it
	warned   sync.Once
}

var (
	mainStarted atomic.Bool
	// fruitlessLooks counts stacks that showed neither main nor a declaration, as those of other goroutines do.
	// A look takes longer than a launch, and a sweep would time it, so it is given up after a few.
	fruitlessLooks atomic.Int32
)

const maxFruitlessLooks = 16

// currentCellGlobal returns the declaration that is being initialised, if there is one.
func currentCellGlobal() *cellGlobal {
	if !notebook.Active() || mainStarted.Load() || fruitlessLooks.Load() >= maxFruitlessLooks {
		return nil
	}
	var stack [64]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(2, stack[:])])
	for more := true; more; {
		var frame runtime.Frame
		switch frame, more = frames.Next(); frame.Function {
		case "main.main":
			mainStarted.Store(true)
		case "main.init":
			return &cellGlobal{position: fmt.Sprintf("%s:%d", frame.File, frame.Line), name: declaredName(frame.File, frame.Line)}
		}
	}
	fruitlessLooks.Add(1)
	return nil
}

func declaredName(file string, line int) string {
	source, err := os.ReadFile(file)
	lines := strings.Split(string(source), "\n")
	if err != nil || line < 1 || line > len(lines) {
		return ""
	}
	declared, _, found := strings.Cut(lines[line-1], "=")
	words := strings.Fields(strings.ReplaceAll(strings.TrimPrefix(declared, "var "), ",", " "))
	if !found || len(words) == 0 {
		return ""
	}
	return words[0]
}

func (g *cellGlobal) String() string {
	if g.name == "" {
		return "the top-level var at " + g.position
	}
	return "var " + g.name + " at " + g.position
}

// noteChange warns, once, that a change to a top-level array will not reach the next cell.
func (v *view) noteChange(op string) {
	if g := v.storage.global; g != nil && currentCellGlobal() == nil {
		g.warned.Do(func() {
			notebook.Warn(fmt.Sprintf("%s may change the array of %v, but GoNB runs each cell as a new process that makes "+
				"the array anew, so later cells will not see the change. "+
				`To pass it on, call Keep("name", a) after a cell's %%%%, and Kept[T]("name") in later cells.`, op, g))
		})
	}
}

// explainInCell adds the way out to an error in a top-level declaration, which would otherwise fail every later cell.
func explainInCell(failure *Error) *Error {
	g := currentCellGlobal()
	if g == nil || strings.Contains(failure.Message, g.position) {
		return failure
	}
	name := g.name
	if name == "" {
		name = "NAME"
	}
	failure.Message += fmt.Sprintf("\nThis comes from %v, which GoNB runs again before every cell. "+
		"Correct that declaration and run its cell again, or remove it with %%rm %s.", g, name)
	return failure
}
