// Package ipynb reads and rewrites Jupyter notebooks, keeping every field that it does not know.
package ipynb

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// multiline is a string that a notebook may store as a list of lines.
type multiline string

// UnmarshalJSON accepts both forms.
func (t *multiline) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, &lines) == nil {
		*t = multiline(strings.Join(lines, ""))
		return nil
	}
	return json.Unmarshal(data, (*string)(t))
}

// MarshalJSON writes a list of lines, as Jupyter does.
func (t multiline) MarshalJSON() ([]byte, error) {
	return encode(slices.AppendSeq([]string{}, strings.Lines(string(t))))
}

// Notebook is the part of a notebook that the installer reads.
type Notebook struct {
	Format   int    `json:"nbformat"`
	Cells    []cell `json:"cells"`
	Metadata struct {
		Kernel struct {
			Name     string `json:"name"`
			Language string `json:"language"`
		} `json:"kernelspec"`
	} `json:"metadata"`
}

type cell struct {
	Type     string     `json:"cell_type"`
	Source   *multiline `json:"source"`
	Metadata struct {
		Tags []string `json:"tags"`
	} `json:"metadata"`
	Outputs []output `json:"outputs"`
}

type output struct {
	Type    string    `json:"output_type"`
	Stream  string    `json:"name"`
	Text    multiline `json:"text"`
	Message string    `json:"evalue"`
}

// Parse reads a notebook in Go, and says what is wrong with any other file.
func Parse(data []byte) (*Notebook, error) {
	switch {
	case len(bytes.TrimSpace(data)) == 0:
		return nil, errors.New("the file is empty")
	case !utf8.Valid(data) || bytes.HasPrefix(data, []byte("\ufeff")):
		return nil, errors.New("Jupyter reads only UTF-8 with no byte order mark; save the file that way")
	}
	var nb Notebook
	if err := json.Unmarshal(data, &nb); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("not a notebook: line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
		}
		if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mistyped.Field != "" {
			return nil, fmt.Errorf("not a notebook: %q cannot be a JSON %s", mistyped.Field, mistyped.Value)
		}
		return nil, fmt.Errorf("not a notebook: %w", err)
	}
	if nb.Format != 4 || nb.Cells == nil {
		return nil, errors.New(`not a notebook of format 4: it needs "nbformat": 4 and a list of "cells"`)
	}
	if language := nb.Metadata.Kernel.Language; language != "" && !strings.EqualFold(language, "go") {
		return nil, fmt.Errorf("the notebook is in %s, and gpunb runs Go", language)
	}
	for i, c := range nb.Cells {
		// Jupyter would pass over a cell of an unknown type in silence.
		if !slices.Contains([]string{"code", "markdown", "raw"}, c.Type) {
			return nil, fmt.Errorf(`cell %d has the "cell_type" %q, which is not code, markdown or raw`, i+1, c.Type)
		}
		if c.Source == nil {
			return nil, fmt.Errorf(`cell %d has no "source"`, i+1)
		}
	}
	return &nb, nil
}

// Failure is a cell that ended in an error.
type Failure struct {
	Cell    int    // counting code cells from 1
	Message string // the cell's standard error, where a panic is reported, and then its error
}

// Failures lists the cells that failed, except those that Jupyter's raises-exception tag excuses.
func (nb *Notebook) Failures() []Failure {
	var failures []Failure
	number := 0
	for _, c := range nb.Cells {
		if c.Type != "code" {
			continue
		}
		number++
		if slices.Contains(c.Metadata.Tags, "raises-exception") || slices.Contains(c.Metadata.Tags, "skip-execution") {
			continue
		}
		stderr := ""
		for _, out := range c.Outputs {
			switch {
			case out.Stream == "stderr":
				stderr += string(out.Text)
			case out.Type == "error":
				// GoNB gives a program's exit status in both places.
				message := strings.TrimSuffix(stderr, out.Message+"\n") + out.Message
				failures = append(failures, Failure{number, strings.TrimSpace(message)})
			}
		}
	}
	return failures
}

// encode writes JSON in the layout that Jupyter saves, so that diffs stay small.
func encode[T any](value T) ([]byte, error) {
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	err := encoder.Encode(value)
	return buf.Bytes(), err
}
