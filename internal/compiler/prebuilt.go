package compiler

import (
	"bytes"
	"compress/zlib"
	"embed"
	"encoding/gob"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gpunb/gpunb/internal/cusource"
	"github.com/gpunb/gpunb/internal/diskcache"
	"github.com/gpunb/gpunb/internal/nvrtc"
)

// prebuiltFiles has a file for each source that a lesson compiles. TestPrebuiltIsCurrent writes them.
//
//go:embed prebuilt
var prebuiltFiles embed.FS

// prebuiltFormat rises with any change to the meaning of a prebuilt's fields, or of Program's.
const prebuiltFormat = 1

// A prebuilt is a source compiled for no GPU, with all the template instances that its lessons name.
// It is stored with gob and zlib, which every cell links anyway.
type prebuilt struct {
	Format    int
	Compiler  string // NVRTC's release, as in "12.0.76"
	Headers   string // a digest of gpunb's headers
	Instances []string

	Optimized, Unoptimized *Program
}

// prebuiltPath names the file for a request, after its flags and the text of its source and its own headers.
func prebuiltPath(r Request) (string, error) {
	flags, err := parseFlags(r.Flags)
	if err != nil {
		return "", err
	}
	options := r.sourceOptions(flags)
	options.Prelude = flags.macros(nvrtc.Version{Major: 12}, r.Target)
	source, err := cusource.Prepare(r.Source, options)
	if err != nil {
		return "", err
	}
	files := source.Files()
	if _, ok := files[options.Name]; !ok {
		files[options.Name] = r.Source
	}
	texts := slices.Concat([]string{options.Name, strconv.Itoa(len(r.Flags))}, r.Flags)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		texts = append(texts, name, strings.TrimRight(files[name], " \t\n"))
	}
	return "prebuilt/" + diskcache.KeyOf(texts...).String()[:32], nil
}

func readPrebuilt(files fs.FS, path string) (*prebuilt, error) {
	data, err := fs.ReadFile(files, path)
	if err != nil {
		return nil, err
	}
	unpacked, err := zlib.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	p := new(prebuilt)
	return p, gob.NewDecoder(unpacked).Decode(p)
}

// prebuiltProgram returns what Compile would, less the cubin, or nil if files has no program for r.
func prebuiltProgram(files fs.FS, r Request) *Program {
	path, err := prebuiltPath(r)
	if err != nil {
		return nil
	}
	p, err := readPrebuilt(files, path)
	if err != nil || p.Format != prebuiltFormat {
		return nil
	}
	program := p.Optimized
	if r.Unoptimized {
		program = p.Unoptimized
	}
	plain := len(program.Kernels) - len(p.Instances)
	instances := slices.Clone(program.Kernels[plain:])
	program.Kernels = program.Kernels[:plain]
	for n, name := range r.Instances {
		i := slices.Index(p.Instances, name)
		if i < 0 {
			return nil
		}
		if !slices.Contains(r.Instances[:n], name) {
			program.Kernels = append(program.Kernels, instances[i])
		}
	}
	return program
}
