package generate_test

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/jit/generate"
)

func TestASeedRepeats(t *testing.T) {
	first, again, other := generate.Source(7), generate.Source(7), generate.Source(8)
	if first != again || first == other {
		t.Error("the source does not depend on the seed alone")
	}
	if in := generate.Inputs(7, 9); !reflect.DeepEqual(in, generate.Inputs(7, 9)) || reflect.DeepEqual(in, generate.Inputs(8, 9)) {
		t.Error("the inputs do not depend on the seed alone")
	}
}

func TestBatchesAreWellTyped(t *testing.T) {
	fset := token.NewFileSet()
	config := types.Config{Importer: importer.ForCompiler(fset, "source", nil), Error: func(err error) { t.Error(err) }}
	// Package jit would take long to read, and only the kernel needs it.
	withoutJit := strings.NewReplacer(`"github.com/gpunb/gpunb/gpunb/jit"`, "", "jit.Thread", "interface{ Global() int }")
	batches := generate.Batches(1000, 200)
	if seeds := slices.Concat(batches...); len(seeds) != 200 || seeds[0] != 1000 || seeds[199] != 1199 {
		t.Fatalf("the batches are %v", batches)
	}
	for _, batch := range batches {
		var files []*ast.File
		for name, text := range generate.Package("batch", batch) {
			file, err := parser.ParseFile(fset, name, withoutJit.Replace(text), 0)
			if err != nil {
				t.Fatal(err)
			}
			files = append(files, file)
		}
		_, _ = config.Check("batch", fset, files, nil)
	}
}

func TestTwoHundredSeedsCoverTheLanguage(t *testing.T) {
	var all strings.Builder
	for seed := range 200 {
		all.WriteString(generate.Source(seed))
	}
	for _, piece := range []string{
		"goto ", "fallthrough", "continue ", "break ", "default:", "else if", "for {", "for range", " = range", "range &", "iota",
		"&^=", "<<=", "%=", "min(", "math.FMA(", "bits.Mul64(", "bits.RotateLeft8(", "uintptr(", "cap(", "copy(", "complex(", "threadIdx", "class", "return\n",
	} {
		if !strings.Contains(all.String(), piece) {
			t.Errorf("no function has %q", piece)
		}
	}
}
