package compiler

import (
	"strings"
)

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
