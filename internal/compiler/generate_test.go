package compiler

import (
	"bytes"
	"compress/zlib"
	"encoding/gob"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gpunb/gpunb/internal/diskcache"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/lessonkernels"
	"github.com/gpunb/gpunb/internal/nvrtc"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
	"github.com/gpunb/gpunb/kernels/include"
)

var update = flag.Bool("update", false, "rewrite the lessons' prebuilt programs")

const updateCommand = "GPUNB_NVRTC=<folder of NVRTC 12.9> go test ./internal/compiler -run TestPrebuiltIsCurrent -update"

func TestPrebuiltIsCurrent(t *testing.T) {
	isolate(t)
	if v := nvrtctest.Require(t).Version; *update && v != (nvrtc.Version{Major: 12, Minor: 9}) {
		t.Fatalf("this is NVRTC %s, whose output CI could not check; run\n\t%s", v, updateCommand)
	}
	dir, err := os.Getwd()
	check(t, err)
	wanted := generate(t, filepath.Join(dir, "../../notebooks"))
	for path, why := range differences(t, os.DirFS(dir), wanted) {
		switch {
		case !*update:
			t.Errorf("%s %s; run\n\t%s", path, why, updateCommand)
		case wanted[path] == nil:
			check(t, os.Remove(filepath.Join(dir, path)))
		default:
			check(t, os.WriteFile(filepath.Join(dir, path), encode(t, wanted[path]), 0o644))
		}
	}
}

// differences says, by path, what is wrong with the stored programs.
func differences(t *testing.T, stored fs.FS, wanted map[string]*prebuilt) map[string]string {
	wrong := map[string]string{}
	paths, err := fs.Glob(stored, "prebuilt/*")
	check(t, err)
	for _, path := range paths {
		if wanted[path] == nil {
			wrong[path] = "belongs to no lesson"
		}
	}
	for path, want := range wanted {
		switch got, err := readPrebuilt(stored, path); {
		case err != nil:
			wrong[path] = fmt.Sprintf("cannot be read (%v), and a lesson needs it for %s", err, signatures(want.Optimized))
		case got.Format != want.Format:
			wrong[path] = "has another format"
		case got.Headers != want.Headers:
			wrong[path] = "was compiled with other headers than those in kernels/include"
		case !slices.Equal(got.Instances, want.Instances):
			wrong[path] = fmt.Sprintf("has the instances %q, and the lessons name %q", got.Instances, want.Instances)
		case (*update || got.Compiler == want.Compiler) && !cmp.Equal(got, want, cmpopts.EquateEmpty()):
			wrong[path] = "is not what the compiler now makes"
		}
	}
	return wrong
}

func encode(t *testing.T, p *prebuilt) []byte {
	var data bytes.Buffer
	packer, err := zlib.NewWriterLevel(&data, zlib.BestCompression)
	check(t, err)
	check(t, errors.Join(gob.NewEncoder(packer).Encode(p), packer.Close()))
	return data.Bytes()
}

// generate compiles the sources of the notebooks in dir, and returns them by their paths.
func generate(t *testing.T, dir string) map[string]*prebuilt {
	notebooks, err := filepath.Glob(filepath.Join(dir, "*.ipynb"))
	check(t, err)
	all := map[string]*prebuilt{}
	for _, notebook := range notebooks {
		lesson, err := lessonkernels.Read(notebook)
		check(t, err)
		for _, source := range lesson.Sources {
			folder, files := t.TempDir(), fstest.MapFS{}
			for name, text := range source.Files {
				files[name] = &fstest.MapFile{Data: []byte(text)}
			}
			check(t, os.CopyFS(folder, files))
			r := Request{Name: source.Name, Source: source.Text, Flags: source.Flags}
			plain := compileIn(t, folder, r)
			if plain == nil {
				continue
			}
			t.Chdir(folder)
			path, err := prebuiltPath(r)
			check(t, err)
			if earlier := all[path]; earlier != nil {
				r.Instances = earlier.Instances
			}
			r.Instances = slices.Concat(r.Instances, instancesOf(t, folder, r, plain.Templates, lesson.Instances))
			slices.Sort(r.Instances)
			all[path] = newPrebuilt(t, folder, r)
		}
	}
	return all
}

// instancesOf returns the candidates that r's source can instantiate and r does not list yet.
func instancesOf(t *testing.T, folder string, r Request, templates, candidates []string) []string {
	return slices.DeleteFunc(slices.Clone(candidates), func(instance string) bool {
		template, _, _ := strings.Cut(instance, "<")
		alone := r
		alone.Instances = []string{instance}
		return !slices.Contains(templates, strings.TrimSpace(template)) || slices.Contains(r.Instances, instance) ||
			compileIn(t, folder, alone) == nil
	})
}

func newPrebuilt(t *testing.T, folder string, r Request) *prebuilt {
	p := &prebuilt{Format: prebuiltFormat, Instances: r.Instances, Optimized: compileIn(t, folder, r)}
	r.Unoptimized = true
	if p.Unoptimized = compileIn(t, folder, r); p.Optimized == nil || p.Unoptimized == nil {
		t.Fatalf("this compiles in only some of its builds:\n%s", r.Source)
	}
	_, release, _ := strings.Cut(p.Optimized.PTX, ", V")
	p.Compiler, _, _ = strings.Cut(release, "\n")

	headers, err := readAll(include.Files)
	check(t, err)
	var texts []string
	for _, header := range headers {
		texts = append(texts, header.Name, header.Text)
	}
	p.Headers = diskcache.KeyOf(texts...).String()
	return p
}

// compileIn returns nil for source that does not compile, which a lesson may show on purpose. It reads the
// source's headers in folder, but runs NVRTC in the root, since debugging information records that directory.
func compileIn(t *testing.T, folder string, r Request) *Program {
	t.Chdir(folder)
	program, err := compileWith(r, func(j *job) (*Program, error) {
		// NVRTC tags internal symbols with the first external one, or with a random number if there is none.
		i := slices.IndexFunc(j.input.Headers, func(h nvrtc.File) bool { return h.Name == probeFile })
		j.input.Headers[i].Text += "__device__ char gpunb_tag = 1;\n"
		t.Chdir("/")
		defer t.Chdir(folder)
		return j.build()
	})
	if errors.Is(err, fault.ErrCompile) {
		t.Log("left out:", err)
		return nil
	}
	check(t, err)
	program.Cubin = nil
	program.PTX = strings.Replace(program.PTX, ".global .align 1 .u8 gpunb_tag = 1;\n", "", 1)
	return program
}
