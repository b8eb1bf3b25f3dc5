package ptx

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// SharedMarker starts the name of a local that points at the shared variable which the rest names, as in
// "decltype(&tile) gpunb_shape_tile;". NVRTC does not describe a function's shared variables, but it does
// describe such a pointer, even an unused one.
const SharedMarker = "gpunb_shape_"

// A described variable is one whose type is understood.
type described struct {
	Shape
	size int // 0 if an extent is open
}

// addShapes fills in what the debugging sections say of variables. What it does not understand stays empty.
func addShapes(m *Module, sections map[string]string) {
	info := readDebugInfo(assemble(sections[".debug_info"]), readAbbreviations(assemble(sections[".debug_abbrev"])))
	if len(info.entries) == 0 {
		return
	}
	variables, owners := map[string]*Variable{}, map[*Variable]*Function{}
	for _, v := range m.Variables {
		variables[v.Name] = v
	}
	for _, f := range m.Functions {
		for _, v := range f.Variables {
			if v.Space != Param {
				variables[v.Name], owners[v] = v, f
			}
		}
	}

	marked := map[markedVariable]Shape{}
	for _, e := range info.entries {
		if e.tag != tagVariable && e.tag != tagParameter {
			continue
		}
		if strings.HasPrefix(e.name, SharedMarker) {
			info.noteMarker(e, marked)
			continue
		}
		v := variables[e.symbol]
		if v == nil {
			continue
		}
		declared := info.declaration(e)
		d, ok := info.describe(unmangled(declared.name), declared.typeAt)
		switch f := owners[v]; {
		case !ok:
		case v.Space != LocalSpace:
			if e.offset == 0 && (d.size == v.Size || v.Extern) {
				v.Shape = d.Shape
			}
		case f != nil && d.size > 0 && d.size <= v.Size && e.offset <= uint64(v.Size-d.size):
			f.Locals = append(f.Locals, Local{Shape: d.Shape, In: v, Offset: int(e.offset), Size: d.size})
		}
	}

	for _, v := range variables {
		if shape := marked[markedVariable{v.Name, v.Size}]; shape.ElemSize > 0 {
			v.Shape = shape
		} else if i := strings.LastIndexByte(v.Name, '_'); i > 0 && v.Shape.ElemSize == 0 && strings.Trim(v.Name[i+1:], "0123456789") == "" {
			v.Shape = marked[markedVariable{v.Name[:i], v.Size}] // a function's second variable of a name ends in _0
		}
	}
	for _, f := range m.Functions {
		sort.Slice(f.Locals, func(i, j int) bool { return f.Locals[i].Offset < f.Locals[j].Offset })
	}
}

type markedVariable struct {
	symbol string
	size   int
}

// noteMarker records the shape that a marker points at, or the zero shape where two markers disagree.
func (info debugInfo) noteMarker(e *entry, marked map[markedVariable]Shape) {
	pointer := info.at[e.typeAt]
	for range maxDepth { // decltype may leave a typedef
		if pointer != nil && pointer.tag != tagPointer {
			pointer = info.at[pointer.typeAt]
		}
	}
	if pointer == nil || e.function == nil {
		return
	}
	d, ok := info.describe(strings.TrimPrefix(e.name, SharedMarker), pointer.typeAt)
	if !ok {
		return
	}
	symbol := cmp.Or(e.function.linkageName, info.declaration(e.function).linkageName)
	function, mangled := strings.CutPrefix(symbol, "_Z")
	if !mangled {
		function = withLength(symbol)
	}
	key := markedVariable{"_ZZ" + function + "E" + withLength(d.Name), d.size}
	if earlier, seen := marked[key]; seen && (earlier.ElemSize != d.ElemSize || !slices.Equal(earlier.Extents, d.Extents)) {
		d.Shape = Shape{}
	}
	marked[key] = d.Shape
}

func withLength(name string) string { return strconv.Itoa(len(name)) + name }

// declaration returns the entry with e's name and type. An inlined copy leaves them to its origin.
func (info debugInfo) declaration(e *entry) *entry {
	for range maxDepth {
		if e.name != "" || info.at[e.originAt] == nil {
			break
		}
		e = info.at[e.originAt]
	}
	return e
}

// describe looks through a type's arrays, typedefs and qualifiers for its element.
func (info debugInfo) describe(name string, typeAt uint64) (d described, ok bool) {
	d.Name, d.size = name, 1
	for range maxDepth {
		t := info.at[typeAt]
		if t == nil || name == "" {
			break
		}
		size := t.size
		switch t.tag {
		case tagPointer, tagReference, tagTemporary:
			size = 8
		case tagArray:
			size = 0
			for _, subrange := range t.subranges {
				if len(d.Extents) == maxDepth || !d.multiply(subrange.count) {
					return d, false
				}
				d.Extents = append(d.Extents, int(subrange.count))
			}
		}
		if size > 0 {
			d.ElemSize = int(size)
			ok = d.multiply(size)
			return d, ok
		}
		typeAt = t.typeAt
	}
	return d, false
}

func (d *described) multiply(n uint64) bool {
	if n > maxSize/uint64(max(d.size, 1)) {
		return false
	}
	d.size *= int(n)
	return true
}

// unmangled returns the last name of a symbol such as _ZN4deep5tableE, which is all that a variable in a namespace has.
func unmangled(symbol string) string {
	rest, mangled := strings.CutPrefix(symbol, "_Z")
	if !mangled {
		return symbol
	}
	name := symbol
	for rest = strings.TrimLeft(rest, "NL"); rest != "" && rest != "E"; rest = strings.TrimPrefix(rest, "L") {
		text := strings.TrimLeft(rest, "0123456789")
		length, err := strconv.Atoi(rest[:len(rest)-len(text)])
		if err != nil || length > len(text) {
			return symbol
		}
		name, rest = text[:length], text[length:]
	}
	return name
}
