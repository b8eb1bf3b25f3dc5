package compiler

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/notebooktest"
	"github.com/gpunb/gpunb/internal/nvrtc"
	"github.com/gpunb/gpunb/internal/ptx"
)

func TestLessonsCompileWithoutNVRTC(t *testing.T) {
	t.Setenv("GPUNB_NVRTC", t.TempDir())
	paths, err := fs.Glob(prebuiltFiles, "prebuilt/*")
	check(t, err)
	served := 0
	for _, path := range paths {
		p, err := readPrebuilt(prebuiltFiles, path)
		check(t, err)
		for _, program := range []*Program{p.Optimized, p.Unoptimized} {
			_, err := ptx.Parse(program.LinedPTX)
			check(t, err)
		}
		r := Request{Source: p.Optimized.Sources[defaultName], Instances: p.Instances}
		if own, _ := prebuiltPath(r); own != path { // it has flags or a file's name
			continue
		}
		served++
		wantEqual(t, compile(t, r), p.Optimized)
		r.Unoptimized = true
		wantEqual(t, compile(t, r), p.Unoptimized)

		for _, other := range []Request{{Source: "\n" + r.Source}, {Source: r.Source, Flags: []string{"--use_fast_math"}}} {
			if _, err := Compile(other); !errors.Is(err, fault.ErrUnavailable) || !strings.Contains(err.Error(), "unedited kernels") {
				t.Errorf("an edited kernel gave %v", err)
			}
		}
		if _, err := Compile(Request{Source: r.Source, Target: nvrtc.Target{Arch: 80}}); !errors.Is(err, fault.ErrUnavailable) {
			t.Errorf("compiling for a GPU gave %v", err)
		}
	}
	if served == 0 {
		t.Error("no lesson's kernel was tried")
	}
}

func TestPrebuiltFilesAndInstances(t *testing.T) {
	isolate(t)
	const header, source = "#define VALUE 1", `#include "x.h"
namespace { __global__ void plain() {} }
template <int N> __global__ void k(int *p) { *p = N + VALUE; }`
	lessons := t.TempDir()
	notebooktest.Write(t, filepath.Join(lessons, "a.ipynb"), "%%writefile x.h\n"+header, "%%writefile x.cu\n"+source, `%%
		m, _ := gpunb.CompileFile("x.cu")
		m.Kernel("k<2>"); m.Kernel("k<1>"); m.Kernel("k<float>"); m.Kernel("other<1>")
		gpunb.Compile("__global__ void wrong() { x; }")`)
	wanted, stored := generate(t, lessons), fstest.MapFS{}
	isolate(t)
	wantEqual(t, generate(t, lessons), wanted) // in other folders, with an empty cache
	wantEqual(t, len(differences(t, stored, wanted)), 1)
	path := slices.Collect(maps.Keys(wanted))[0]
	stored[path] = &fstest.MapFile{Data: encode(t, wanted[path])}
	wantEqual(t, len(differences(t, stored, wanted)), 0)
	wantEqual(t, differences(t, stored, nil), map[string]string{path: "belongs to no lesson"})
	for _, change := range []func(*prebuilt){
		func(p *prebuilt) { p.Format++ },
		func(p *prebuilt) { p.Compiler, p.Headers = "another", "" },
		func(p *prebuilt) { p.Compiler, p.Instances = "another", nil },
		func(p *prebuilt) { p.Unoptimized = p.Optimized },
	} {
		changed := *wanted[path]
		change(&changed)
		wantEqual(t, len(differences(t, stored, map[string]*prebuilt{path: &changed})), 1)
	}

	t.Chdir(t.TempDir())
	check(t, os.WriteFile("x.h", []byte(header), 0o644))
	kernels := func(instances ...string) string {
		if p := prebuiltProgram(stored, Request{Name: "x.cu", Source: source, Instances: instances}); p != nil {
			return signatures(p)
		}
		return "none"
	}
	wantEqual(t, kernels(), "plain()")
	wantEqual(t, kernels("k<2>", "k<1>", "k<2>"), "plain(), k<2>(p), k<1>(p)")
	wantEqual(t, kernels("k<3>"), "none")
	check(t, os.WriteFile("x.h", []byte(header+"0"), 0o644))
	wantEqual(t, kernels(), "none")
}
