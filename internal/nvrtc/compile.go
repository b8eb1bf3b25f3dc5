package nvrtc

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/gpunb/gpunb/internal/cstring"
	"github.com/gpunb/gpunb/internal/fault"
)

// File is source text under the name that #include and messages use.
type File struct{ Name, Text string }

// Input is one compilation. None of its strings may hold a zero byte.
type Input struct {
	Source  File
	Headers []File
	Options []string
	// Names are C++ expressions for kernels or variables' addresses. Naming a template instantiates it.
	Names []string
}

// Output is what a compilation made.
type Output struct {
	Cubin []byte // empty if the options name a virtual architecture
	PTX   string
	Log   string
	// Symbols holds the linker's name for each of Input.Names.
	Symbols []string
}

// Rejection is NVRTC's refusal of the source or the options.
type Rejection struct{ Log string }

// Error returns the log.
func (r *Rejection) Error() string { return r.Log }

// Compile runs NVRTC once. Its error is a *Rejection if the input is at fault, and otherwise
// fault.ErrUnavailable. It may be called from many goroutines.
func (l *Library) Compile(in Input) (*Output, error) {
	f, err := l.load()
	if err != nil {
		return nil, err
	}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	defer keepSignalHandlers()()

	var names, texts []string
	for _, header := range in.Headers {
		names, texts = append(names, header.Name), append(texts, header.Text)
	}
	var p program
	s := f.create(&p, in.Source.Text, in.Source.Name, int32(len(names)), cStrings(&pinner, texts), cStrings(&pinner, names))
	if s != success {
		return nil, l.failure(f.errorString(s))
	}
	defer f.destroy(&p)
	for _, name := range in.Names {
		if s := f.addName(p, name); s != success {
			return nil, l.failure(f.errorString(s))
		}
	}

	options := in.Options
	if l.Version.compare(firstWithCache) >= 0 {
		// A hit in NVRTC's own cache has no log from ptxas, and looking for one starts the driver.
		options = append(slices.Clip(options), "--no-cache")
	}
	s = f.compile(p, int32(len(options)), cStrings(&pinner, options))
	out := &Output{Log: f.log.text(p)}
	switch {
	case s == compilationFailed && strings.Contains(out.Log, "Parsing error") && strings.Contains(workingDirectory(), `"`):
		return nil, fault.New(fault.ErrUnavailable, "NVRTC cannot compile in %s, as that path has a double quote in it; rename the folder", workingDirectory())
	case s == compilationFailed, s == invalidOption:
		return nil, &Rejection{Log: cmp.Or(out.Log, f.errorString(s))}
	case s != success:
		return nil, l.failure(strings.Join(strings.Fields(f.errorString(s)+" "+out.Log), " "))
	}

	out.PTX, out.Cubin = f.ptx.text(p), f.cubin.bytes(p)
	for _, name := range in.Names {
		var symbol *byte
		if s := f.loweredName(p, name, &symbol); s != success {
			return nil, &Rejection{Log: "error: " + name + " names no kernel or device variable"}
		}
		out.Symbols = append(out.Symbols, cstring.String(symbol))
	}
	return out, nil
}

// workingDirectory is what NVRTC puts before each file's name in the PTX, without escaping it.
func workingDirectory() string {
	dir, _ := syscall.Getwd() // NVRTC cannot know it either, then
	return dir
}

func (l *Library) failure(cause string) error {
	return fault.New(fault.ErrUnavailable, "NVRTC %s at %s failed (%s): run `gpunb install`, or set GPUNB_NVRTC to another copy",
		l.Version, l.Path, cause)
}

// cStrings returns a C array of C strings, which lasts until pinner lets go.
func cStrings(pinner *runtime.Pinner, texts []string) **byte {
	if len(texts) == 0 {
		return nil
	}
	pointers := make([]*byte, len(texts))
	for i, text := range texts {
		pointers[i] = &append([]byte(text), 0)[0]
		pinner.Pin(pointers[i])
	}
	pinner.Pin(&pointers[0])
	return &pointers[0]
}

func (pr product) bytes(p program) []byte {
	var size uint64
	if pr.size(p, &size) != success || size == 0 {
		return nil
	}
	data := make([]byte, size)
	if pr.read(p, &data[0]) != success {
		return nil
	}
	return data
}

func (pr product) text(p program) string { return strings.TrimRight(string(pr.bytes(p)), "\x00") }
