// Package generate writes random Go functions, for comparing Go itself with its translation to CUDA C.
//
// Every function is well typed, ends, and has one meaning under Go's specification. To that end a statement has at most
// one operation that can panic, a call that changes its caller's variables is a statement of its own, and a float is
// brought into range before it becomes an integer.
package generate

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// generator is the state of writing one seed's file.
type generator struct {
	*rand.Rand
	seed  int
	lines []string

	scalars, composites []*typ
	functions           []*function
	globals             []string
	slots               int

	// mayPanic holds for the whole file, and riskLeft until the current statement has an operation that can panic.
	mayPanic, riskLeft bool

	current *function
	scopes  [][]variable
	targets []*target
	labels  []string
	// budget is how many more statements the current function may have.
	budget int
}

// Source returns the declarations of a seed's function, which is named Name(seed), and of its types and helpers.
func Source(seed int) string {
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 1)), seed: seed}
	g.mayPanic = g.chance(45) && !ModeOf(seed).Unchecked
	g.line("var _, _ = math.Pi, bits.UintSize")
	g.declareTypes()
	for range 1 + g.IntN(3) {
		g.declareHelper()
	}
	g.declareEntry()
	return indent(g.lines)
}

// Name returns the name of a seed's function. With ".go", it also names the file.
func Name(seed int) string { return fmt.Sprint("seed", seed) }

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// line writes a statement or a statement's head. Each takes one line, so that a panic's line is beyond doubt.
func (g *generator) line(format string, args ...any) {
	g.lines = append(g.lines, fmt.Sprintf(format, args...))
	g.riskLeft = g.mayPanic
}

// takeRisk reports whether the operation being written is to be its statement's one that can panic.
func (g *generator) takeRisk(percent int) bool {
	if !g.riskLeft || !g.chance(percent) {
		return false
	}
	g.riskLeft, g.current.mayPanic = false, true
	return true
}

// list joins n pieces with commas.
func list(n int, piece func(i int) string) string {
	pieces := make([]string, n)
	for i := range pieces {
		pieces[i] = piece(i)
	}
	return strings.Join(pieces, ", ")
}

func indent(lines []string) string {
	var text strings.Builder
	depth := 0
	for _, line := range lines {
		if line == "" {
			continue
		}
		if line[0] == '}' {
			depth--
		}
		tabs := depth
		if strings.HasSuffix(line, ":") {
			tabs--
		}
		text.WriteString(strings.Repeat("\t", tabs) + line + "\n")
		if strings.HasSuffix(line, "{") {
			depth++
		}
	}
	return text.String()
}
