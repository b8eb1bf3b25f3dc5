package compiler

import (
	"slices"
	"strconv"
	"strings"
)

// ptxModule is the outline of a program's PTX.
type ptxModule struct {
	entries    map[string]ptxEntry
	entryOrder []string
	isConstant map[string]bool // has every variable's symbol
}

type ptxEntry struct {
	text       string
	maxThreads int
}

func parsePTX(ptx string) *ptxModule {
	m := &ptxModule{entries: map[string]ptxEntry{}, isConstant: map[string]bool{}}
	offset := 0
	for line := range strings.Lines(ptx) {
		start := offset
		if offset += len(line); line[0] != '.' {
			continue
		}
		declaration, _, _ := strings.Cut(line, "=")
		words := strings.Fields(declaration)
		if i := slices.Index(words, ".entry"); i >= 0 && i+1 < len(words) {
			symbol, _, _ := strings.Cut(words[i+1], "(")
			if entry, defined := parseEntry(ptx[start:]); defined {
				m.entries[symbol], m.entryOrder = entry, append(m.entryOrder, symbol)
			}
		} else if slices.Contains(words, ".global") || slices.Contains(words, ".const") {
			symbol, _, _ := strings.Cut(strings.TrimSuffix(words[len(words)-1], ";"), "[")
			m.isConstant[symbol] = slices.Contains(words, ".const")
		}
	}
	return m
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

func (m *ptxModule) printfCounter() string {
	const symbol = "_Z18gpunb_printf_callsILi0EE" // gpunb_printf_calls<0> of the prelude
	if _, ok := m.isConstant[symbol]; ok {
		return symbol
	}
	return ""
}

// withoutProbes removes the declarations that the probes leave in the PTX. Nothing refers to them.
func withoutProbes(ptx string) string {
	var kept strings.Builder
	for line := range strings.Lines(ptx) {
		if !strings.Contains(line, " _Z11gpunb_probeI") {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// usage is what a kernel takes of a processor.
type usage struct{ registers, sharedBytes, localBytes int }

// parseUsage reads the report of ptxas --verbose, by symbol.
func parseUsage(log string) map[string]usage {
	all, symbol := map[string]usage{}, ""
	for line := range strings.Lines(log) {
		if _, name, ok := strings.Cut(line, "Function properties for "); ok {
			symbol = strings.TrimSpace(name)
			continue
		}
		if !strings.HasPrefix(line, "ptxas") && !strings.Contains(line, "bytes stack frame") {
			continue
		}
		u := all[symbol]
		for item := range strings.SplitSeq(strings.TrimSpace(line), ",") {
			switch {
			case strings.Contains(item, "Used ") && strings.HasSuffix(item, " registers"):
				u.registers = firstNumber(item)
			case strings.HasSuffix(item, " bytes smem"):
				u.sharedBytes = firstNumber(item)
			case strings.HasSuffix(item, " bytes stack frame"), strings.HasSuffix(item, " bytes cumulative stack size"):
				u.localBytes = max(u.localBytes, firstNumber(item))
			}
		}
		all[symbol] = u
	}
	return all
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
