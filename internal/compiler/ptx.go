package compiler

import (
	"slices"
	"strconv"
	"strings"
)

// ptxModule is the outline of a program's PTX.
type ptxModule struct {
	entries   []ptxEntry
	variables map[string]bool // by symbol
	managed   []string
}

type ptxEntry struct {
	symbol     string
	text       string
	maxThreads int
}

func parsePTX(ptx string) *ptxModule {
	m := &ptxModule{variables: map[string]bool{}}
	offset := 0
	for line := range strings.Lines(ptx) {
		start := offset
		offset += len(line)
		if symbol := declaredVariable(line); symbol != "" {
			m.variables[symbol] = true
			if strings.Contains(line, "(.managed)") {
				m.managed = append(m.managed, symbol)
			}
		} else if _, rest, ok := strings.Cut(line, ".entry "); ok && line[0] == '.' {
			if entry, defined := parseEntry(ptx[start:]); defined {
				entry.symbol, _, _ = strings.Cut(strings.TrimSpace(rest), "(")
				m.entries = append(m.entries, entry)
			}
		}
	}
	return m
}

// declaredVariable returns the symbol if line declares a variable in global or constant memory, or else "".
func declaredVariable(line string) string {
	if line[0] != '.' {
		return ""
	}
	declaration, _, _ := strings.Cut(line, "=")
	words := strings.Fields(declaration)
	if !slices.Contains(words, ".global") && !slices.Contains(words, ".const") {
		return ""
	}
	symbol, _, _ := strings.Cut(strings.TrimSuffix(words[len(words)-1], ";"), "[")
	return symbol
}

// parseEntry reads the kernel that ptx starts with, unless that is only a declaration.
func parseEntry(ptx string) (entry ptxEntry, defined bool) {
	length, depth := 0, 0
	for line := range strings.Lines(ptx) {
		length += len(line)
		code, _, _ := strings.Cut(line, "//")
		if !defined && strings.Contains(code, ";") && !strings.Contains(code, ".pragma") {
			break
		}
		if extents, ok := strings.CutPrefix(code, ".maxntid"); ok {
			entry.maxThreads = 1
			for extent := range strings.SplitSeq(extents, ",") {
				entry.maxThreads *= firstNumber(extent)
			}
		}
		defined = defined || strings.Contains(code, "{")
		if depth += strings.Count(code, "{") - strings.Count(code, "}"); defined && depth == 0 {
			break
		}
	}
	entry.text = ptx[:length]
	return entry, defined
}

// entry finds a kernel. The symbol may come from an earlier pass, and the tag that NVRTC gives an
// anonymous namespace need not be the same in two.
func (m *ptxModule) entry(symbol string) (ptxEntry, bool) {
	i := slices.IndexFunc(m.entries, func(e ptxEntry) bool { return e.symbol == symbol })
	if i < 0 {
		i = slices.IndexFunc(m.entries, func(e ptxEntry) bool { return readable(e.symbol) == readable(symbol) })
	}
	if i < 0 {
		return ptxEntry{}, false
	}
	return m.entries[i], true
}

// managedSymbol returns the symbol of the named variable if it is __managed__, or else "".
func (m *ptxModule) managedSymbol(name string) string {
	for _, symbol := range m.managed {
		text := readable(symbol)
		if strings.HasPrefix(text, "_INTERNAL_") { // the namespace that NVRTC puts a static variable in
			_, text, _ = strings.Cut(text, "::")
		}
		if text == name {
			return symbol
		}
	}
	return ""
}

func (m *ptxModule) printfCounter() string {
	const symbol = "_Z18gpunb_printf_callsILi0EE" // gpunb_printf_calls<0> of the prelude
	if m.variables[symbol] {
		return symbol
	}
	return ""
}

// withoutClutter removes the unused variables that the probes and the library's headers leave in the PTX.
func withoutClutter(ptx string) string {
	var kept strings.Builder
	for line := range strings.Lines(ptx) {
		symbol := declaredVariable(line)
		isOurs := strings.HasPrefix(symbol, "_Z11gpunb_probeI") || strings.HasPrefix(symbol, "_ZNSt") ||
			strings.Contains(symbol, "2nv6target") // from NVRTC's own header, in release 12
		if !isOurs || strings.Count(ptx, symbol) > 1 {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// firstNumber returns the first word of text that is a number, or 0.
func firstNumber(text string) int {
	for word := range strings.FieldsSeq(text) {
		if n, err := strconv.Atoi(word); err == nil {
			return n
		}
	}
	return 0
}
