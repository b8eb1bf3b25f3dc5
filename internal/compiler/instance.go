package compiler

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/nvrtc"
)

// Instance compiles one of gpunb's own kernels: the one that expression names, such as
// "gpunb::scan<unsigned int, gpunb::Add>", in the given file of headers. The source gets no prelude and
// may include only other files of headers. If the cache has the result, NVRTC is not loaded.
func Instance(file string, headers fs.FS, expression string, t nvrtc.Target) (cubin []byte, symbol string, err error) {
	out, _, err := compileInstance(file, headers, expression, t, archOption(t), linesOption)
	if err != nil {
		return nil, "", err
	}
	return out.Cubin, out.Symbols[0], nil
}

// InstancePTX is like Instance for the simulator. The PTX has positions, in files named as in headers.
func InstancePTX(file string, headers fs.FS, expression string, unoptimized bool) (ptx, symbol string, err error) {
	var noGPU nvrtc.Target
	detail := linesOption
	if unoptimized {
		detail = debugOption
	}
	out, names, err := compileInstance(file, headers, expression, noGPU, fmt.Sprint("--gpu-architecture=compute_", noGPU.SM()), detail)
	if err != nil {
		return "", "", err
	}
	return withGivenNames(withoutClutter(out.PTX), names), out.Symbols[0], nil
}

func compileInstance(file string, headers fs.FS, expression string, t nvrtc.Target, options ...string) (
	out *nvrtc.Output, names []string, err error,
) {
	library, err := nvrtc.Find(t)
	if err != nil {
		return nil, nil, err
	}
	files, err := readAll(headers)
	if err != nil {
		return nil, nil, fault.New(fault.ErrCompile, "reading the source of %s: %v", expression, err)
	}
	i := slices.IndexFunc(files, func(f nvrtc.File) bool { return f.Name == file })
	if i < 0 {
		return nil, nil, fault.New(fault.ErrCompile, "there is no file %s to compile %s from", file, expression)
	}
	in := nvrtc.Input{
		Source:  files[i],
		Headers: slices.Concat(files[:i], files[i+1:]),
		Options: append(options, "--std=c++17", "--no-source-include"),
		Names:   []string{expression},
	}
	compile := func(in nvrtc.Input) (*nvrtc.Output, error) { return compileCached(library, in) }
	if out, err = compile(in); err == nil {
		out, err = keepingLines(&in, out, compile)
	}
	if rejection, ok := errors.AsType[*nvrtc.Rejection](err); ok {
		err = fault.New(fault.ErrCompile, "NVRTC %s cannot compile %s for sm_%d: %s",
			library.Version, expression, t.SM(), strings.TrimSpace(rejection.Log))
	}
	return out, fileNames(in), err
}

func archOption(t nvrtc.Target) string { return fmt.Sprintf("--gpu-architecture=sm_%d", t.SM()) }

func readAll(fsys fs.FS) (files []nvrtc.File, err error) {
	err = fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(fsys, name)
		files = append(files, nvrtc.File{Name: name, Text: string(text)})
		return err
	})
	return files, err
}
