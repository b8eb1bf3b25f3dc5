package compiler

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpunb/gpunb/internal/cusource"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/nvrtc"
	"github.com/gpunb/gpunb/internal/ptx"
	"github.com/gpunb/gpunb/kernels/include"
)

const (
	defaultName = "kernel.cu"
	preludeFile = "gpunb/prelude.h"
	probeFile   = "gpunb/probe.h"
)

// Compile compiles a user's source, leaving its host code out. With no GPU in r.Target, it compiles for
// sm_75, and if NVRTC is missing too, it still has the lessons' programs, without their cubins.
// Its errors are *fault.Error, of kind fault.ErrCompile or fault.ErrUnavailable.
func Compile(r Request) (*Program, error) {
	program, err := compileWith(r, (*job).build)
	if r.Target.Arch != 0 || !errors.Is(err, fault.ErrUnavailable) {
		return program, err
	}
	if program := prebuiltProgram(prebuiltFiles, r); program != nil {
		return program, nil
	}
	return nil, fault.New(fault.ErrUnavailable, "%s\nOnly the lessons' unedited kernels run without NVRTC.", fault.In("", err).Message)
}

func compileWith(r Request, build func(*job) (*Program, error)) (*Program, error) {
	if r.Unoptimized {
		// The markers rest on the scanner's reading, and only make findings clearer, so they may not cause an error.
		if j, err := newJob(r, ptx.SharedMarker); err == nil {
			if program, err := build(j); !errors.Is(err, fault.ErrCompile) {
				return program, err
			}
		}
	}
	j, err := newJob(r, "")
	if err != nil {
		return nil, err
	}
	return build(j)
}

func (j *job) build() (*Program, error) {
	probes, out, err := j.firstPass()
	if err != nil {
		if probes, out, err = j.withoutWrongGuesses(err); err != nil {
			return nil, j.explain(err)
		}
	}
	if j.request.needsLines() {
		in := j.inputWith(probes)
		if out, err = keepingLines(&in, out, j.compile); err != nil {
			return nil, j.explain(err)
		}
		j.input.Options = in.Options
	}
	if r := j.request; len(out.Cubin) == 0 && !r.Unoptimized {
		return nil, fault.New(fault.ErrCompile,
			"the flags %q give no machine code: remove them, or name a real architecture such as sm_%d", r.Flags, r.Target.SM())
	}
	if probes, out, err = j.secondPass(probes, out); err != nil {
		return nil, j.explain(err)
	}
	j.cacheRejections()
	return j.program(probes, out)
}

func (r Request) needsLines() bool { return r.Target.Arch == 0 || r.Unoptimized }

// A job is a request whose source is ready for NVRTC.
type job struct {
	request   Request
	library   *nvrtc.Library
	source    *cusource.Source
	instances []string
	input     nvrtc.Input
	cacheable bool

	rejected    []rejectedInput
	lateDefines string
	undescribed []string // variables whose probes failed
}

func newJob(r Request, sharedMarker string) (*job, error) {
	library, err := nvrtc.Find(r.Target)
	if err != nil {
		return nil, err
	}
	for _, text := range slices.Concat([]string{r.Name}, r.Flags, r.Instances) {
		if strings.ContainsAny(text, "\x00\n\r") {
			return nil, fault.New(fault.ErrCompile, "%q holds a line break or a zero byte, which no name or flag may", text)
		}
	}
	flags, err := parseFlags(r.Flags)
	if err != nil {
		return nil, err
	}
	if r.needsLines() {
		flags.addLines(r.Target, r.Unoptimized)
	}
	headers, err := readAll(include.Files)
	if err != nil {
		return nil, fault.New(fault.ErrCompile, "reading gpunb's headers: %v", err)
	}

	options := r.sourceOptions(flags)
	options.SharedMarker = sharedMarker
	headers = slices.DeleteFunc(headers, func(h nvrtc.File) bool { return flags.supplies(h.Name) })
	for _, header := range headers {
		options.StandIns = append(options.StandIns, header.Name)
		if header.Name == preludeFile {
			options.Prelude = flags.macros(library.Version, r.Target) + header.Text
		}
	}
	source, err := cusource.Prepare(r.Source, options)
	if misread, ok := errors.AsType[*cusource.Error](err); ok {
		return nil, fault.New(fault.ErrCompile, "%s", scannerDiagnostic(misread))
	} else if err != nil {
		return nil, err
	}

	j := &job{request: r, library: library, source: source, lateDefines: flags.lateDefines, cacheable: !flags.readsFiles}
	for _, instance := range r.Instances {
		if !slices.Contains(j.instances, instance) {
			j.instances = append(j.instances, instance)
		}
	}
	j.input = nvrtc.Input{
		Source:  nvrtc.File{Name: defaultName},
		Headers: headers,
		Options: flags.options(r.Target),
	}
	return j, nil
}

func (r Request) sourceOptions(flags *flags) cusource.Options {
	options := cusource.Options{
		Name:          cmp.Or(r.Name, defaultName),
		IncludeDirs:   flags.includeDirs,
		Uses:          r.Instances,
		DefaultDevice: flags.defaultDevice,
	}
	if r.Name != "" {
		options.Dir = filepath.Dir(r.Name)
	}
	return options
}

func prelude(source *cusource.Source) string {
	text := fmt.Sprintf("#include %q\n#include %q\n", preludeFile, probeFile)
	for _, name := range source.Redeclared {
		// Source written for bare NVRTC has its own uint64_t, which need not be the same type as ours.
		text += fmt.Sprintf("#define %s users_%[1]s\n", name)
	}
	return text
}

func (j *job) inputWith(probes []probe) nvrtc.Input {
	in := j.input
	in.Source.Text = prelude(j.source) + j.lateDefines + j.source.Text
	for _, p := range probes {
		in.Names = append(in.Names, p.names()...)
		if p.searchesNamespaces {
			in.Source.Text += searchScope(p.symbol, j.source.Namespaces)
		}
	}
	return in
}
