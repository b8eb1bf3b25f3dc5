// Package hub_test checks a class at work. Its tests are slow, and run only when a flag asks for them.
package hub_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gpunb/gpunb/internal/notebooktest"
)

const importLibrary = "import \"github.com/gpunb/gpunb/gpunb\"\n"

func TestMain(m *testing.M) { notebooktest.Main(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mentions(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in:\n%s", want, text)
		}
	}
}

// together runs a subtest for each of n at once, whatever -parallel is, and ends the test if one fails.
func together(t *testing.T, name string, n int, run func(t *testing.T, i int)) {
	t.Helper()
	var all sync.WaitGroup
	passed := make([]bool, n)
	for i := range n {
		all.Go(func() { passed[i] = t.Run(fmt.Sprint(name, " ", i), func(t *testing.T) { run(t, i) }) })
	}
	if all.Wait(); slices.Contains(passed, false) {
		t.FailNow()
	}
}
