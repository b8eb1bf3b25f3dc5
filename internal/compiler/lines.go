package compiler

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gpunb/gpunb/internal/nvrtc"
)

const (
	debugOption = "--device-debug"
	linesOption = "--generate-line-info"
)

// keepingLines returns out, unless NVRTC dropped its debugging information. Releases up to 12.6 do so when a
// function that a macro defines calls another. Optimized code with lines serves better than that.
func keepingLines(in *nvrtc.Input, out *nvrtc.Output, compile func(nvrtc.Input) (*nvrtc.Output, error)) (*nvrtc.Output, error) {
	i := slices.Index(in.Options, debugOption)
	if i < 0 || strings.Contains(out.PTX, "\t.loc\t") || !strings.Contains(out.PTX, ".entry ") {
		return out, nil
	}
	in.Options = slices.Clone(in.Options)
	in.Options[i] = linesOption
	return compile(*in)
}

// withoutLines removes the positions and the debugging sections, which end the file.
func withoutLines(ptx string) string {
	ptx, _, _ = strings.Cut(ptx, "\t.section\t.debug_")
	var kept strings.Builder
	for line := range strings.Lines(ptx) {
		if !strings.HasPrefix(line, "\t.loc\t") && !strings.HasPrefix(line, "\t.file\t") {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// fileDirective splits a .file line around its quoted name.
func fileDirective(line string) (before, name, after string, ok bool) {
	if !strings.HasPrefix(line, "\t.file\t") {
		return "", "", "", false
	}
	start, end := strings.IndexByte(line, '"'), strings.LastIndexByte(line, '"')
	if start >= end {
		return "", "", "", false
	}
	name, err := strconv.Unquote(`"` + strings.ReplaceAll(line[start+1:end], `"`, `\"`) + `"`) // NVRTC escapes all but quotes
	return line[:start], name, line[end+1:], err == nil
}

// withGivenNames undoes NVRTC's joining of its working directory to the names of files. It goes by the
// names that NVRTC was given, since cached PTX may come from another directory.
func withGivenNames(ptx string, given []string) string {
	var paths []string
	for line := range strings.Lines(ptx) {
		if _, name, _, ok := fileDirective(line); ok {
			paths = append(paths, name)
		}
	}
	dir := addedDirectory(paths, given)
	var renamed strings.Builder
	renamed.Grow(len(ptx))
	for line := range strings.Lines(ptx) {
		if before, name, after, ok := fileDirective(line); ok {
			switch {
			case slices.Contains(given, name):
			case dir == "":
				name = path.Base(name)
			default:
				name = strings.TrimPrefix(name, dir)
			}
			line = before + strconv.Quote(name) + after
		}
		renamed.WriteString(line)
	}
	return renamed.String()
}

// addedDirectory returns the prefix that turns the most given names into paths, with its final slash.
func addedDirectory(paths, given []string) (best string) {
	votes := map[string]int{}
	for _, p := range paths {
		for _, name := range given {
			if dir, ok := strings.CutSuffix(p, name); ok && strings.HasSuffix(dir, "/") && !slices.Contains(given, p) {
				if votes[dir]++; votes[dir] > votes[best] || votes[dir] == votes[best] && len(dir) < len(best) {
					best = dir
				}
			}
		}
	}
	return best
}

func fileNames(in nvrtc.Input) []string {
	names := []string{in.Source.Name}
	for _, header := range in.Headers {
		names = append(names, header.Name)
	}
	return names
}
