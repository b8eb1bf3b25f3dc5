package nvrtc

import (
	"path/filepath"
	"slices"

	"github.com/ebitengine/purego"

	"github.com/gpunb/gpunb/internal/fault"
)

type (
	program uintptr
	status  int32
)

const (
	success           status = 0
	invalidOption     status = 5
	compilationFailed status = 6
)

// functions is the part of NVRTC's C interface that we call.
type functions struct {
	version     func(major, minor *int32) status
	errorString func(status) string
	numArchs    func(count *int32) status
	archs       func(archs *int32) status

	create      func(p *program, source, name string, headers int32, texts, names **byte) status
	destroy     func(p *program) status
	addName     func(p program, expression string) status
	compile     func(p program, count int32, options **byte) status
	loweredName func(p program, expression string, name **byte) status

	log, ptx, cubin product
}

// A product is a pair of calls that fetch one result of a compilation.
type product struct {
	size func(p program, size *uint64) status
	read func(p program, into *byte) status
}

func open(path string) (*functions, error) {
	handle, err := purego.Dlopen(path, purego.RTLD_LAZY|purego.RTLD_LOCAL)
	if err != nil {
		return nil, fault.New(fault.ErrUnavailable,
			"NVRTC does not load (%v): run `gpunb install`, or set GPUNB_NVRTC to another copy", err)
	}
	f := new(functions)
	for _, binding := range []struct {
		name     string
		function any
	}{
		{"nvrtcVersion", &f.version}, {"nvrtcGetErrorString", &f.errorString},
		{"nvrtcGetNumSupportedArchs", &f.numArchs}, {"nvrtcGetSupportedArchs", &f.archs},
		{"nvrtcCreateProgram", &f.create}, {"nvrtcDestroyProgram", &f.destroy},
		{"nvrtcAddNameExpression", &f.addName}, {"nvrtcGetLoweredName", &f.loweredName},
		{"nvrtcCompileProgram", &f.compile},
		{"nvrtcGetProgramLogSize", &f.log.size}, {"nvrtcGetProgramLog", &f.log.read},
		{"nvrtcGetPTXSize", &f.ptx.size}, {"nvrtcGetPTX", &f.ptx.read},
		{"nvrtcGetCUBINSize", &f.cubin.size}, {"nvrtcGetCUBIN", &f.cubin.read},
	} {
		address, err := purego.Dlsym(handle, binding.name)
		if err != nil {
			return nil, fault.New(fault.ErrUnavailable, "%s is not a usable NVRTC, as it has no %s: %s",
				path, binding.name, remedy(oldestSupported.String()+" or later"))
		}
		purego.RegisterFunc(binding.function, address)
	}
	// NVRTC opens its built-ins by bare name, which finds a library that is loaded already. If this
	// fails, they may yet be on the loader's path, and NVRTC reports it if they are not.
	builtins := filepath.Join(filepath.Dir(path), builtinsPrefix+f.release().String())
	_, _ = purego.Dlopen(builtins, purego.RTLD_LAZY|purego.RTLD_LOCAL)
	return f, nil
}

func (f *functions) release() Version {
	var major, minor int32
	f.version(&major, &minor)
	return Version{int(major), int(minor)}
}

// knows asks the library whether it compiles for arch.
func (l *Library) knows(arch int) bool {
	f, err := l.load()
	var count int32
	if err != nil || f.numArchs(&count) != success || count == 0 {
		return false
	}
	archs := make([]int32, count)
	return f.archs(&archs[0]) == success && slices.Contains(archs, int32(arch))
}
