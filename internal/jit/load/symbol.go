package load

import (
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// A symbol is what the running program knows of one of its functions.
type symbol struct {
	name, file string // the name is like "main.add", "main.add[...]" or "main.main.func2"
	line       int
	entry      uintptr
}

func symbolAt(entry uintptr) symbol {
	// The first instruction may be from an inlined call. Frames lead out of that only if another address follows.
	frames := runtime.CallersFrames([]uintptr{entry + 1, entry + 1})
	frame, more := frames.Next()
	for frame.Func == nil && more {
		frame, more = frames.Next()
	}
	s := symbol{name: frame.Function, file: frame.File, line: frame.Line, entry: entry}
	// Line may be in the body. The runtime has the line of the func keyword too, but no accessor for it.
	if start := reflect.ValueOf(frame).FieldByName("startLine"); start.CanInt() && start.Int() > 0 {
		s.line = int(start.Int())
	}
	return s
}

// split returns the package's path and the name in it.
func (s symbol) split() (pkg, name string) {
	plain := strings.ReplaceAll(s.name, "[...]", "")
	start := strings.LastIndexByte(plain, '/') + 1
	last, name, _ := strings.Cut(plain[start:], ".")
	return plain[:start] + last, name
}

// number splits a literal's name into its parent's part and its count there.
func (s symbol) number() (parent string, n int) {
	parent = strings.TrimRight(s.name, "0123456789")
	n, _ = strconv.Atoi(s.name[len(parent):])
	return parent, n
}

// rankOnLine returns a literal's place among those of its parent that start on its line, and how many there are.
// Its number alone cannot tell, since the compiler skips dead code and counts inlined copies.
func (s symbol) rankOnLine() (rank, of int) {
	const reach, alignment = 256 << 10, 16
	parent, own := s.number()
	var numbers []int
	for pc := s.entry - min(s.entry, reach); pc < s.entry+reach; pc += alignment {
		if f := runtime.FuncForPC(pc); f != nil && f.Entry() == pc {
			other := symbolAt(pc)
			if otherParent, n := other.number(); otherParent == parent && other.file == s.file && other.line == s.line {
				numbers = append(numbers, n)
			}
		}
	}
	slices.Sort(numbers)
	numbers = slices.Compact(numbers) // each shape of a generic parent has copies
	return slices.Index(numbers, own), len(numbers)
}
