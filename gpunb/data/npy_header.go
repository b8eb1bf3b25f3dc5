package data

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	npyMagic = "\x93NUMPY"
	// mostAxes is NumPy's own limit.
	mostAxes = 64
)

// npyHeader is what a .npy file says of itself.
type npyHeader struct {
	dtype
	bigEndian, fortran bool
	shape              []int
	bytes              int // that the header takes
}

func readNPYHeader(s source) (npyHeader, error) {
	if !s.has(0, npyMagic) {
		return npyHeader{}, refusal("it does not start as a .npy file does; save it with numpy.save, or if it is text, use ReadCSV")
	}
	start, err := s.Peek(len(npyMagic) + 6)
	if errors.Is(err, io.EOF) {
		return npyHeader{}, refusal("it ends within its header; the file is cut short")
	} else if err != nil {
		return npyHeader{}, err
	}
	major, minor := start[6], start[7]
	if major < 1 || major > 3 || minor != 0 {
		return npyHeader{}, refusal("it has version %d.%d of the .npy format; versions 1.0, 2.0 and 3.0 can be read", major, minor)
	}
	if major == 1 {
		start = start[:len(start)-2]
	}
	dictionaryAt := len(start)
	end := dictionaryAt + int(loadBits(start[8:]))
	if end > s.size {
		return npyHeader{}, refusal("its header claims %d bytes, but the whole file has %d; it is cut short or damaged", end, s.size)
	}
	// Only a structured dtype needs more than the buffer, and its start is enough to refuse it.
	text, err := s.Peek(min(end, bufferSize))
	if err != nil {
		return npyHeader{}, err
	}
	h, err := parseDictionary(string(text[dictionaryAt:]))
	if err != nil {
		return h, err
	}
	h.bytes, err = s.Discard(end)
	return h, err
}

// parseDictionary reads a Python literal such as {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }.
func parseDictionary(text string) (h npyHeader, err error) {
	value := func(key, pattern string) []string {
		return regexp.MustCompile(`['"]` + key + `['"]\s*:\s*` + pattern).FindStringSubmatch(text)
	}
	if value("descr", `[\[(]`) != nil {
		return h, refusal("it has a structured dtype; save one field at a time, as in numpy.save(path, a['x'])")
	}
	descr := value("descr", `['"]([<>|=]?)([^'"]+)['"]`)
	order := value("fortran_order", `(True|False)`)
	shape := value("shape", `\(((?:\s*\d+L?\s*,)*(?:\s*\d+L?)?)\s*\)`) // Python 2 wrote an L
	if descr == nil || order == nil || shape == nil {
		return h, refusal("its header, %s, lacks a valid descr, fortran_order or shape; the file is damaged", quote(text))
	}
	h.bigEndian, h.fortran = descr[1] == ">", order[1] == "True"
	for _, digits := range strings.FieldsFunc(shape[1], func(c rune) bool { return c < '0' || c > '9' }) {
		extent, err := strconv.Atoi(digits)
		if err != nil || len(h.shape) == mostAxes {
			return h, refusal("no array can have its shape, %s; the file is damaged", quote(shape[1]))
		}
		h.shape = append(h.shape, extent)
	}
	if len(h.shape) == 0 {
		h.shape = []int{1}
	}
	h.dtype, err = parseDescr(descr[2])
	return h, err
}

func parseDescr(code string) (dtype, error) {
	if slices.Contains(strings.Fields("b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16"), code) {
		size, err := strconv.Atoi(code[1:])
		return dtype{code[0], size}, err
	}
	name, saveAs := "an unknown", "float64"
	switch code[0] {
	case 'O':
		name = "the object"
	case 'S', 'U', 'a':
		name = "a string"
	case 'V':
		name = "a void"
	case 'M':
		name, saveAs = "a datetime", "int64"
	case 'm':
		name, saveAs = "a timedelta", "int64"
	}
	switch code {
	case "f12", "f16":
		name = "the long double"
	case "c24", "c32":
		name, saveAs = "the complex long double", "complex128"
	}
	return dtype{}, refusal("it has %s dtype, %s, which an array cannot hold; save a.astype('%s')", name, quote(code), saveAs)
}

// npyHeaderFor returns a header of version 1.0, which has room for any shape.
func npyHeaderFor(d dtype, shape []int) []byte {
	const alignment = 64
	order := '<'
	if d.size == 1 {
		order = '|'
	}
	extents := strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", ", ")
	if len(shape) == 1 {
		extents += ","
	}
	text := fmt.Sprintf("{'descr': '%c%c%d', 'fortran_order': False, 'shape': (%s), }", order, d.class, d.size, extents)
	start := []byte(npyMagic + "\x01\x00")
	text += strings.Repeat(" ", alignment-1-(len(start)+2+len(text))%alignment) + "\n"
	return append(binary.LittleEndian.AppendUint16(start, uint16(len(text))), text...)
}
