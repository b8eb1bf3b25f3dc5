package compiler

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/nvrtc"
)

// flags is the user's options for NVRTC, and what they mean for reading the source and for the cache.
type flags struct {
	list          []string
	defines       string // as directives
	lateDefines   string // those that are not in list, and follow our prelude
	includeDirs   []string
	arch, std     string
	defaultDevice bool
	debug         bool
	readsFiles    bool // NVRTC may read files that the cache's key does not cover
}

// longNames gives the one spelling that parseFlags works with, for the options that take a value.
var longNames = map[string]string{
	"-D": "--define-macro", "-U": "--undefine-macro", "-I": "--include-path", "-include": "--pre-include",
	"-arch": "--gpu-architecture", "-std": "--std", "-Xptxas": "--ptxas-options", "-maxrregcount": "--maxrregcount",
	"-dopt": "--dopt", "-Ofc": "--Ofast-compile",
}

func parseFlags(given []string) (*flags, error) {
	f := new(flags)
	for i := 0; i < len(given); i++ {
		flag := strings.TrimSpace(given[i])
		name, value := splitFlag(flag)
		if long, ok := longNames[name]; ok {
			name = long
		}
		if takesValue(name) {
			if value == "" && i+1 < len(given) { // as on nvcc's command line: "-I", "include"
				i++
				value = given[i]
			}
			if value == "" {
				return nil, fault.New(fault.ErrCompile, "the flag %s needs a value", flag)
			}
			flag = name + "=" + value
		}
		switch name {
		case "", "-O3": // NVRTC always optimizes, and rejects the flag that every nvcc command has
			continue
		case "--define-macro":
			macro, body, hasBody := strings.Cut(value, "=")
			if !hasBody {
				body = "1"
			}
			if f.define(macro, "#define "+macro+" "+body+"\n") {
				continue
			}
		case "--undefine-macro":
			if f.define(value, "#undef "+value+"\n") {
				continue
			}
		case "--include-path":
			f.includeDirs, f.readsFiles = append(f.includeDirs, value), true
		case "--pre-include":
			f.readsFiles = true
		case "--gpu-architecture":
			f.arch = value
		case "--std":
			if value == "c++03" || value == "c++11" { // the prelude needs variable templates
				value, flag = "c++14", "--std=c++14"
			}
			f.std = value
		case "-default-device", "--device-as-default-execution-space":
			f.defaultDevice = true
		case "-G", debugOption:
			f.debug = true
		}
		f.list = append(f.list, flag)
	}
	return f, nil
}

// define notes the directive of a -D or -U, and reports whether it is held back from NVRTC. Macros such as N and T are:
// NVRTC would define them before its own header and our prelude, which have template parameters of those names.
func (f *flags) define(macro, directive string) (late bool) {
	f.defines += directive
	name, _, _ := strings.Cut(macro, "(")
	if late = len(name) == 1; late {
		f.lateDefines += directive
	}
	return late
}

func splitFlag(flag string) (name, value string) {
	if len(flag) > 2 && slices.Contains([]string{"-D", "-U", "-I"}, flag[:2]) {
		return flag[:2], strings.TrimLeft(flag[2:], "= ")
	}
	if i := strings.IndexAny(flag, "= "); i > 0 {
		return flag[:i], strings.TrimSpace(flag[i+1:])
	}
	return flag, ""
}

func takesValue(name string) bool {
	for _, long := range longNames {
		if name == long {
			return true
		}
	}
	return false
}

// addLines changes the flags so that the PTX has positions. Unoptimized code needs no ptxas.
func (f *flags) addLines(t nvrtc.Target, unoptimized bool) {
	f.remove("-G", debugOption, "-lineinfo", linesOption) // NVRTC refuses an option that is given twice
	if unoptimized {
		f.remove("--dopt", "--Ofast-compile", "--gpu-architecture")
		f.arch = strings.Replace(cmp.Or(f.arch, fmt.Sprint("sm_", t.SM())), "sm_", "compute_", 1)
		f.list, f.debug = append(f.list, "--gpu-architecture="+f.arch), true
	}
	if f.debug {
		f.list = append(f.list, debugOption)
	} else {
		f.list = append(f.list, linesOption)
	}
}

func (f *flags) remove(names ...string) {
	f.list = slices.DeleteFunc(f.list, func(flag string) bool {
		name, _ := splitFlag(flag)
		return slices.Contains(names, name)
	})
}

// supplies reports whether the user's folders have the real header, which then replaces our stand-in.
func (f *flags) supplies(header string) bool {
	return slices.ContainsFunc(f.includeDirs, func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, header))
		return err == nil
	})
}

// macros returns, as directives, the macros that NVRTC will start with.
func (f *flags) macros(v nvrtc.Version, t nvrtc.Target) string {
	arch := t.SM()
	if n, err := strconv.Atoi(strings.Trim(f.arch, "abcdefghijklmnopqrstuvwxyz_")); err == nil {
		arch = n
	}
	standard, ok := map[string]int{"c++14": 201402, "c++20": 202002}[f.std]
	if !ok {
		standard = 201703
	}
	defines := f.defines
	if f.debug {
		defines = "#define __CUDACC_DEBUG__ 1\n" + defines
	}
	return fmt.Sprintf(`#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __NVCC__ 1
#define __LP64__ 1
#define __CUDA_ARCH__ %d0
#define __CUDACC_VER_MAJOR__ %d
#define __CUDACC_VER_MINOR__ %d
#define CUDART_VERSION %d
#define __cplusplus %dL
`, arch, v.Major, v.Minor, v.Major*1000+v.Minor*10, standard) + defines
}

// options returns all the options for NVRTC.
func (f *flags) options(t nvrtc.Target) []string {
	options := []string{"--ptxas-options=--verbose"}
	if !f.readsFiles {
		options = append(options, "--no-source-include")
	}
	if f.arch == "" {
		options = append(options, archOption(t))
	}
	if f.std == "" {
		options = append(options, "--std=c++17")
	}
	if !f.defaultDevice { // what is left with no mark is fit for the device, as constexpr functions are
		options = append(options, "--device-as-default-execution-space")
	}
	return append(options, f.list...)
}
