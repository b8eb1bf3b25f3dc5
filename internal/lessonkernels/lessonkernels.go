// Package lessonkernels finds the CUDA source that notebooks compile, without running them. The
// compiler's TestPrebuiltIsCurrent generates programs from it, for machines that have no NVRTC.
package lessonkernels

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Source is what one call of Compile, MustCompile or CompileFile is given, or what package jit makes of a function.
type Source struct {
	Name  string // CompileFile's path, or ""
	Text  string
	Flags []string
	// Files are those in the notebook's folder at the time of a CompileFile, by their paths.
	Files map[string]string
}

// Lesson is the CUDA of one notebook.
type Lesson struct {
	Sources []Source
	// Instances are its strings that look like a template's instance, such as "gemm<16>", in sorted order.
	Instances []string
}

// exemption is the comment that excuses a call whose source or flags only a run could tell.
const exemption = "needs NVRTC"

// Read finds the CUDA of the notebook at path. It fails on a call whose arguments it cannot work out.
func Read(path string) (*Lesson, error) {
	cells, err := codeCells(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	files, err := cudaFilesIn(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	r := &reader{files: files}
	for i, cell := range cells {
		if err := r.cell(cell); err != nil {
			return nil, fmt.Errorf("%s, code cell %d: %w", path, i+1, err)
		}
	}
	slices.Sort(r.Instances)
	r.Instances = slices.Compact(r.Instances)
	return &r.Lesson, nil
}

func codeCells(path string) (cells []string, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var notebook struct {
		Cells []struct {
			Type   string `json:"cell_type"`
			Source json.RawMessage
		}
	}
	if err := json.Unmarshal(data, &notebook); err != nil {
		return nil, err
	}
	for _, cell := range notebook.Cells {
		lines := []string{""}
		if json.Unmarshal(cell.Source, &lines[0]) != nil {
			if err := json.Unmarshal(cell.Source, &lines); err != nil {
				return nil, err
			}
		}
		if cell.Type == "code" {
			cells = append(cells, strings.Join(lines, ""))
		}
	}
	return cells, nil
}

func cudaFilesIn(dir string) (map[string]string, error) {
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !slices.Contains([]string{".cu", ".cuh", ".h"}, filepath.Ext(path)) {
			return err
		}
		name, err := filepath.Rel(dir, path)
		if err != nil {
			return err
		}
		text, err := os.ReadFile(path)
		files[name] = string(text)
		return err
	})
	return files, err
}

// A reader holds what the cells so far have left behind.
type reader struct {
	Lesson
	files        map[string]string
	declarations []declaration
	program      []topLevel
}

func (r *reader) cell(text string) error {
	first, rest, _ := strings.Cut(text, "\n")
	words := strings.Fields(first)
	switch {
	case len(words) > 1 && words[0] == "%%writefile":
		name := filepath.Clean(words[len(words)-1])
		r.files = maps.Clone(r.files) // earlier sources keep the files as they were
		if words[1] != "-a" {
			r.files[name] = ""
		}
		r.files[name] += rest + "\n"
		return nil
	case len(words) > 0 && words[0] != "%%" && strings.HasPrefix(words[0], "%%"): // a script
		return nil
	}
	return r.goCell(text)
}

func (r *reader) add(s Source) {
	known := slices.ContainsFunc(r.Sources, func(k Source) bool {
		return k.Name == s.Name && k.Text == s.Text && slices.Equal(k.Flags, s.Flags) && maps.Equal(k.Files, s.Files)
	})
	if !known {
		r.Sources = append(r.Sources, s)
	}
}
