package sweep

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/alu"
)

// vocabulary returns the strings in package alu's source, which are the opcodes and modifiers that it knows.
func vocabulary(t *testing.T) (words []string) {
	t.Helper()
	paths, _ := filepath.Glob("../../alu/*.go")
	if len(paths) == 0 {
		t.Skip("this needs the source of package alu")
	}
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(n ast.Node) bool {
			if literal, ok := n.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				// Digits alone are the second part of a type's name.
				if word, _ := strconv.Unquote(literal.Value); word > "9" {
					words = append(words, word)
				}
			}
			_, isImport := n.(*ast.ImportSpec)
			return !isImport
		})
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func TestEveryOpcodeAndModifierIsSwept(t *testing.T) {
	for _, word := range vocabulary(t) {
		if !slices.ContainsFunc(allForms(), func(f form) bool { return f.opcode == word || f.has(word) }) {
			t.Errorf("package alu knows %q, but no form in the sweep has it", word)
		}
	}
}

// A form that is accepted by mistake is most likely one word away from a proper one.
func TestEveryAcceptedNeighbourIsSwept(t *testing.T) {
	t.Parallel()
	// Only the order of the types matters.
	key := func(opcode string, modifiers []string, results, sources int) string {
		var types, others []string
		for _, m := range modifiers {
			if typeName.MatchString(m) {
				types = append(types, m)
			} else {
				others = append(others, m)
			}
		}
		slices.Sort(others)
		return strings.Join(slices.Concat([]string{opcode}, others, types), ".") + " " + strconv.Itoa(results) + " = " + strconv.Itoa(sources)
	}
	counts := func(f form) (results, sources int) {
		results = len(f.results)
		if slices.Contains(f.results, carry) {
			results--
		}
		return results, len(f.lowered.Literals) - results
	}
	swept := map[string]bool{}
	for _, f := range allForms() {
		results, sources := counts(f)
		swept[key(f.opcode, f.modifiers, results, sources)] = true
	}
	try := func(opcode string, modifiers []string, results, sources int) {
		if _, accepted := alu.Lower(opcode, modifiers, results, sources); accepted {
			if name := key(opcode, modifiers, results, sources); !swept[name] {
				t.Errorf("package alu accepts %s, which is not in the sweep", name)
				swept[name] = true
			}
		}
	}
	words := append(vocabulary(t), expand("{b,u,s}{8,16,32,64}")...)
	for _, f := range allForms() {
		if f.has("or", "xor") {
			continue // These are many, and lowered as their twins with .and are.
		}
		results, sources := counts(f)
		for n := range 25 {
			try(f.opcode, f.modifiers, n/5, n%5)
		}
		for _, word := range words {
			try(word, f.modifiers, results, sources)
			try(f.opcode, append([]string{word}, f.modifiers...), results, sources)
		}
		for i := range f.modifiers {
			try(f.opcode, slices.Delete(slices.Clone(f.modifiers), i, i+1), results, sources)
		}
	}
}
