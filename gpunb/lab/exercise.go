// Package lab has exercises that check themselves, and lets an instructor write more.
//
//	gpunb.Show(lab.BlockScan)               // the task, and a picture of a small case
//	gpunb.Show(lab.BlockScan.Check(answer)) // answer is CUDA C, a Go function or a kernel
//
// A check runs in the simulator on every device, so an answer gets the same verdict with or without a GPU.
// The command "gpunb grade" applies the checks to a folder of notebooks. The manual is docs/exercises.md.
package lab

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/hook"
	"github.com/gpunb/gpunb/internal/units"
)

// Exercise is a kernel to be written. Its methods panic with a *gpunb.Error if the exercise itself is faulty.
type Exercise struct {
	// Name heads its column of grades, and picks the kernel if an answer's source has several.
	Name string
	// Task says in a sentence or two what the kernel must do.
	Task string
	// Spec is the specification. It declares the kernel's arguments for the size c.N, in order, with [In], [Out], [InOut] and
	// [Scalar]. It sets c.Launch, and fills the outputs with what the kernel must leave there.
	Spec func(c *Case)
	// Sizes are the values of c.N to try. The first is drawn as the picture, so keep it small. A check adds one at random between
	// the least and the greatest. The default is 10, 1, 2, 31, 32, 33, 63, 64, 65, 257 and 1000.
	Sizes []int
	// Tolerance lets a float be off by Tolerance × (1 + |want|). The default is 1e-5.
	Tolerance float64
}

var awkwardSizes = []int{10, 1, 2, 31, 32, 33, 63, 64, 65, 257, 1000}

func refuse(op, format string, args ...any) {
	hook.Gpunb.PanicWith(op, fault.New(fault.ErrArgument, format, args...))
}

func (e Exercise) sizes(op string) []int {
	switch {
	case e.Name == "" || e.Spec == nil:
		refuse(op, "the exercise %q needs a Name and a Spec", e.Name)
	case !(e.Tolerance >= 0):
		refuse(op, "the exercise %s has a Tolerance of %v; it must be 0 or more", e.Name, e.Tolerance)
	case len(e.Sizes) == 0:
		return awkwardSizes
	case slices.Min(e.Sizes) < 1:
		refuse(op, "the exercise %s has a size of %d; each must be 1 or more", e.Name, slices.Min(e.Sizes))
	}
	return e.Sizes
}

// cases starts with the picture's, so that a first failure can be held against that.
func (e Exercise) cases(op string, seed uint64) []*Case {
	random, sizes := rand.New(rand.NewPCG(seed, 1)), e.sizes(op)
	least, greatest := slices.Min(sizes), slices.Max(sizes)
	all := []*Case{e.picture(op)}
	for _, n := range append(slices.Clip(sizes), least+random.IntN(greatest-least+1)) {
		all = append(all, e.specify(op, &Case{N: n, Rand: random}))
	}
	return all
}

func (e Exercise) picture(op string) *Case {
	return e.specify(op, &Case{N: e.sizes(op)[0], Rand: rand.New(rand.NewPCG(0, 0)), pictured: true})
}

func (e Exercise) specify(op string, c *Case) *Case {
	e.Spec(c)
	if !slices.ContainsFunc(c.args, func(a argument) bool { return a.role == output || a.role == updated }) {
		refuse(op, "the Spec of %s declares no output, so any kernel would pass; call lab.Out or lab.InOut", e.Name)
	}
	if c.Launch.Grid.X < 1 || c.Launch.Block.X < 1 {
		refuse(op, "the Spec of %s launches no threads for size %d; set c.Launch, as to gpunb.Threads(c.N, 64)", e.Name, c.N)
	}
	return c
}

// Display draws the task, the kernel's parameters in CUDA C and in Go, and a small case with its launch and its budget.
func (e Exercise) Display() (html, text string) {
	b := e.page()
	return b.HTML, b.Text
}

// String returns the text of [Exercise.Display].
func (e Exercise) String() string { return e.page().Text }

func (e Exercise) page() display.Block {
	c := e.picture("Show")
	var budget []string
	for _, l := range c.limits {
		budget = append(budget, units.Plural(l.most, l.measure.noun()))
	}
	small := "A small case: " + c.describe() + "."
	if budget != nil {
		small += " Its budget: " + strings.Join(budget, ", ") + "."
	}
	return display.Card(display.Neutral, e.Name, e.Task, display.Code(e.signatures(c)), c.draw(), display.Note(small))
}

// signatures has a line for CUDA C and one for Go.
func (e Exercise) signatures(c *Case) string {
	var inC, inGo []string
	for _, a := range c.args {
		inC, inGo = append(inC, a.inC()), append(inGo, fmt.Sprintf("%s %T", a.name, a.given))
	}
	return fmt.Sprintf("__global__ void %s(%s)\nfunc %[1]s(t jit.Thread, %[3]s)", e.Name, strings.Join(inC, ", "), strings.Join(inGo, ", "))
}
