package cusource

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// These stop headers that include each other without guards.
const (
	maxIncludeDepth = 64
	maxInlinedFiles = 4096
)

// impliedHeaders are those whose device side NVRTC and the prelude supply, or that only host code can use.
const impliedHeaders = ` cuda.h cuda_runtime.h cuda_runtime_api.h cuda_profiler_api.h builtin_types.h
 device_atomic_functions.h device_functions.h device_launch_parameters.h device_types.h driver_types.h
 math_functions.h vector_functions.h vector_types.h
 assert.h ctype.h errno.h float.h inttypes.h limits.h locale.h math.h signal.h stdarg.h stdbool.h stddef.h stdint.h
 stdio.h stdlib.h string.h time.h
 cassert cctype cerrno cfloat cinttypes climits clocale cmath csignal cstdarg cstdbool cstddef cstdint cstdio cstdlib
 cstring ctime
 algorithm array atomic bitset chrono complex condition_variable deque exception filesystem fstream functional future
 initializer_list iomanip ios iostream istream iterator list map memory mutex new numeric optional ostream queue
 random regex set sstream stack stdexcept string string_view thread tuple typeinfo unordered_map unordered_set
 utility variant vector bits/stdc++.h
 conio.h fcntl.h getopt.h malloc.h memory.h omp.h pthread.h strings.h sys/mman.h sys/resource.h sys/stat.h
 sys/time.h sys/types.h unistd.h windows.h Windows.h `

func isImplied(header string) bool { return slices.Contains(strings.Fields(impliedHeaders), header) }

// include handles the #include between the given offsets. The user's own header is inlined, so that its
// host code is left out too. A header that is nowhere is erased: most serve only host code.
func (r *fileReader) include(operands []token, start, end int) error {
	if at(operands, 0).kind == identifier {
		operands = r.expand(operands)
	}
	spelling := join(operands)
	header := strings.Trim(spelling, `<>"`)
	if len(header) != len(spelling)-2 || header == "" {
		return nil // the compiler reports it
	}
	quoted, standIn := spelling[0] == '"', slices.Contains(r.options.StandIns, header)

	var dirs []string
	if quoted && r.dir != "" {
		dirs = append(dirs, r.dir)
	}
	if quoted && !standIn && !isImplied(header) {
		dirs = append(dirs, r.options.IncludeDirs...)
	}
	switch path := locate(header, dirs); {
	case path != "":
		return r.inline(path, start, end)
	case isImplied(header):
		r.erase(start, end)
	case standIn || locate(header, r.options.IncludeDirs) != "":
		r.external = append(r.external, header)
	default:
		r.erase(start, end)
		r.missing = appendNew(r.missing, header)
	}
	return nil
}

func (r *fileReader) inline(path string, start, end int) error {
	if r.once[path] {
		r.erase(start, end)
		return nil
	}
	if r.inlined++; r.depth >= maxIncludeDepth || r.inlined > maxInlinedFiles {
		return r.errorAt(r.place(start), "headers include each other without end: start each with #pragma once")
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return r.errorAt(r.place(start), err.Error())
	}
	r.copyTo(start)
	r.text = append(r.text, '\n')
	r.depth++
	defer func() { r.depth-- }()
	if err := r.file(path, filepath.Dir(path), string(text)); err != nil {
		return err
	}
	r.resume(end)
	return nil
}

// compilerFinds says what the compiler will answer to __has_include.
func (p *preprocessor) compilerFinds(header string) bool {
	return slices.Contains(p.options.StandIns, header) || locate(header, p.options.IncludeDirs) != ""
}

// locate returns the path of header in the first of dirs that has it, or "".
func locate(header string, dirs []string) string {
	header = strings.ReplaceAll(header, `\`, "/") // as written on Windows
	if filepath.IsAbs(header) {
		dirs = []string{"/"}
	}
	for _, dir := range dirs {
		path := filepath.Join(dir, header)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path
		}
	}
	return ""
}
