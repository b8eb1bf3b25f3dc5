package nvrtc_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/nvrtc"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

func fill(value int) nvrtc.Input {
	return nvrtc.Input{
		Source:  nvrtc.File{Name: "fill.cu", Text: `#include "fill.h"`},
		Headers: []nvrtc.File{{Name: "fill.h", Text: "template <int V> __global__ void fill(int *x) { *x = V; }"}},
		Options: []string{"--gpu-architecture=sm_75"},
		Names:   []string{fmt.Sprintf("fill<%d>", value)},
	}
}

func TestCompileFromManyGoroutines(t *testing.T) {
	library := nvrtctest.Require(t)
	var group sync.WaitGroup
	for value := range 4 {
		group.Go(func() {
			out, err := library.Compile(fill(value))
			if err != nil {
				t.Error(err)
				return
			}
			symbol := fmt.Sprintf("_Z4fillILi%dEEvPi", value)
			if out.Symbols[0] != symbol || !strings.Contains(out.PTX, symbol) || !bytes.Contains(out.Cubin, []byte(symbol)) {
				t.Errorf("want %s as the symbol and in the code, got %q and\n%s", symbol, out.Symbols, out.PTX)
			}
		})
	}
	group.Wait()
}

func TestBadOptionIsRejected(t *testing.T) {
	in := fill(1)
	in.Options = append(in.Options, "--go-faster")
	_, err := nvrtctest.Require(t).Compile(in)
	if rejection, ok := errors.AsType[*nvrtc.Rejection](err); !ok || !strings.Contains(rejection.Log, "--go-faster") {
		t.Errorf("got %v, want a rejection that names the option", err)
	}
}

func TestLibraryWithNoVersionInItsNameIsAsked(t *testing.T) {
	library := nvrtctest.Require(t)
	renamed := filepath.Join(t.TempDir(), "libnvrtc.so")
	if err := os.Link(library.Path, renamed); err != nil {
		t.Skip("NVRTC is too large to copy, and cannot be linked: ", err)
	}
	t.Setenv("GPUNB_NVRTC", renamed)
	got, err := nvrtc.Find(nvrtc.Target{})
	if err != nil || got.Version != library.Version {
		t.Errorf("got %+v, %v; want version %s", got, err, library.Version)
	}
}

func TestQuoteInTheWorkingDirectoryIsNamed(t *testing.T) {
	library, dir := nvrtctest.Require(t), filepath.Join(t.TempDir(), `a"b`)
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	in := fill(1)
	in.Options = append(in.Options, "-lineinfo")
	_, err := library.Compile(in)
	if err == nil {
		t.Skipf("NVRTC %s does not mind the quote", library.Version)
	}
	if !errors.Is(err, fault.ErrUnavailable) || !strings.Contains(err.Error(), "has a double quote") {
		t.Errorf("got %v", err)
	}
}
