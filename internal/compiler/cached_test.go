package compiler

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/gpunb/gpunb/internal/diskcache"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/nvrtc"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

const warnedSource = "__constant__ int c;\n__global__ void k(int *x) { int unused; *x = c; }\nint main() {}"

func cacheFiles(t *testing.T, dir string) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(dir, "*"))
	check(t, err)
	return files
}

func TestCacheHitIsTheSameProgram(t *testing.T) {
	dir := isolate(t)
	want := compile(t, Request{Source: warnedSource})
	files := cacheFiles(t, dir)
	if len(files) != 1 || len(want.Notices) != 2 {
		t.Fatalf("made %d passes with the notices %q, want 1 pass and 2 notices", len(files), want.Notices)
	}
	for _, step := range []struct {
		name  string
		spoil func() error
	}{
		{"whole entry", func() error { return nil }},
		{"truncated entry", func() error { return os.Truncate(files[0], 100) }},
		{"folder in its place", func() error { return errors.Join(os.Remove(files[0]), os.Mkdir(files[0], 0o700)) }},
		{"untrusted cache", func() error { return os.Chmod(dir, 0o777) }},
	} {
		check(t, step.spoil())
		if diff := cmp.Diff(want, compile(t, Request{Source: warnedSource})); diff != "" {
			t.Errorf("%s:\n%s", step.name, diff)
		}
	}
}

func TestCacheHitDoesNotLoadNVRTC(t *testing.T) {
	isolate(t)
	in := nvrtc.Input{Source: nvrtc.File{Name: "k.cu"}, Names: []string{"k"}}
	empty := filepath.Join(t.TempDir(), "libnvrtc.so.12.4.1")
	check(t, os.WriteFile(empty, nil, 0o600))
	t.Setenv("GPUNB_NVRTC", empty)
	unloadable := nvrtctest.Require(t)
	if _, err := compileCached(unloadable, in); !errors.Is(err, fault.ErrUnavailable) {
		t.Fatalf("a miss gave %v, want ErrUnavailable", err)
	}
	cache, err := diskcache.Open()
	check(t, err)
	check(t, cache.Put(cacheKey(unloadable, in), [][]byte{[]byte("cubin"), nil, nil, []byte("_Z1kv")}))
	if out, err := compileCached(unloadable, in); err != nil || string(out.Cubin) != "cubin" || out.Symbols[0] != "_Z1kv" {
		t.Errorf("a hit gave %+v, %v", out, err)
	}
}

func TestEditedHeaderIsNoticed(t *testing.T) {
	isolate(t)
	dir := t.TempDir()
	const kernel = "\n__global__ void k(Value v) {}"
	for name, r := range map[string]Request{
		"beside the source":  {Name: filepath.Join(dir, "k.cu"), Source: `#include "value.h"` + kernel},
		"on the search path": {Flags: []string{"-I", dir}, Source: "#include <value.h>" + kernel},
	} {
		for _, value := range []string{"int", "char"} {
			check(t, os.WriteFile(filepath.Join(dir, "value.h"), []byte("typedef "+value+" Value;"), 0o600))
			if got := compile(t, r).Kernels[0].Params[0].Type.Text; got != value {
				t.Errorf("%s: got %s, want %s", name, got, value)
			}
		}
	}

	check(t, os.WriteFile(filepath.Join(dir, "value.h"), []byte("\n__device__ int f() { return oops; }"), 0o600))
	_, err := Compile(Request{Name: filepath.Join(dir, "k.cu"), Source: "#include \"value.h\"\n\n__device__ int x = oops;"})
	for _, want := range []string{"value.h:2: ", "2 | __device__ int f()", "k.cu:3: "} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want it to hold %q", err, want)
		}
	}
}

func TestInstance(t *testing.T) {
	dir := isolate(t)
	files := fstest.MapFS{
		"fill.cu":   {Data: []byte("#include \"value.cuh\"\nnamespace g { template <class T> __global__ void fill(T *x) { *x = kValue; } }")},
		"value.cuh": {Data: []byte("constexpr int kValue = 1;")},
	}
	instance := func(expression string, arch int) []byte {
		cubin, symbol, err := Instance("fill.cu", files, expression, nvrtc.Target{Arch: arch})
		if check(t, err); !strings.HasPrefix(symbol, "_ZN1g4fill") || !bytes.Contains(cubin, []byte(symbol)) {
			t.Fatalf("the cubin of %s lacks its symbol %q", expression, symbol)
		}
		return cubin
	}
	first := instance("g::fill<int>", 75)
	if !bytes.Equal(first, instance("g::fill<int>", 75)) || len(cacheFiles(t, dir)) != 1 {
		t.Error("the same instance was not served from one entry")
	}
	others := [][]byte{instance("g::fill<float>", 75), instance("g::fill<int>", 90)}
	files["value.cuh"].Data = []byte("constexpr int kValue = 2;")
	for i, cubin := range append(others, instance("g::fill<int>", 75)) {
		if bytes.Equal(cubin, first) {
			t.Errorf("change %d gave the first cubin again", i)
		}
	}
	for file, expression := range map[string]string{"fill.cu": "g::fill<void>", "absent.cu": "g::fill<int>"} {
		_, _, err := Instance(file, files, expression, nvrtc.Target{})
		if !errors.Is(err, fault.ErrCompile) || !strings.Contains(err.Error(), expression) {
			t.Errorf("%s in %s gave %v", expression, file, err)
		}
	}
}
