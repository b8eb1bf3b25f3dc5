package notebooktest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// patience ends a run that hangs. It is no measure of speed.
const patience = 8 * time.Minute

// Cell is a code cell with its outputs.
type Cell struct {
	Source         string
	Stdout, Stderr string
	// Displays holds the cell's displays in order, each as its content by MIME type.
	Displays []map[string]string
	// HTML and Plain join the text/html and the text/plain content of the displays.
	HTML, Plain string
	// Error is empty unless the cell failed. The message of a panic is in Stderr.
	Error string
}

// Result is what became of "gpunb run".
type Result struct {
	Cells   []Cell // the code cells, as saved
	Path    string // the saved notebook
	Printed string // the command's output
	Failed  bool   // whether the command's status was not 0
}

// RequireSuccess ends the test if the command failed, as it does when a cell does.
func (r Result) RequireSuccess(t testing.TB) Result {
	t.Helper()
	if r.Failed {
		t.Fatalf("gpunb run failed:\n%s", r.Printed)
	}
	return r
}

// RunCells runs cells in one new kernel, in an empty folder. Cells after a failed one still run.
// env holds NAME=value pairs for the kernel, such as GPUNB_DEVICE=cpu.
func (s *Site) RunCells(t testing.TB, env []string, cells ...string) Result {
	t.Helper()
	path := filepath.Join(t.TempDir(), "some cells.ipynb")
	Write(t, path, cells...)
	return s.Run(t, env, path)
}

// RunCopy runs a copy of the notebook at path, in a copy of its folder.
func (s *Site) RunCopy(t testing.TB, env []string, path string) Result {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Dir(path))); err != nil {
		t.Fatal(err)
	}
	return s.Run(t, env, filepath.Join(dir, filepath.Base(path)))
}

// Run runs the notebook at an absolute path in place. Go has no network there, unless env sets GOPROXY.
func (s *Site) Run(t testing.TB, env []string, path string) Result {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	cmd := s.Command(ctx, "run", path)
	cmd.Env = append(append(cmd.Env, "GOPROXY=off"), env...)
	printed, err := cmd.CombinedOutput()
	result := Result{Cells: Saved(t, path), Path: path, Printed: string(printed), Failed: err != nil}
	cellFailed := false
	for _, cell := range result.Cells {
		cellFailed = cellFailed || cell.Error != ""
	}
	if err != nil && !cellFailed {
		t.Fatalf("gpunb run did not run the notebook: %v\n%s", err, printed)
	}
	return result
}

// Write saves a notebook of code cells.
func Write(t testing.TB, path string, cells ...string) {
	t.Helper()
	entries := make([]string, len(cells))
	for i, cell := range cells {
		source, err := json.Marshal(cell)
		if err != nil {
			t.Fatal(err)
		}
		entries[i] = fmt.Sprintf(
			`{"cell_type": "code", "id": "c%d", "metadata": {}, "execution_count": null, "outputs": [], "source": %s}`,
			i, source)
	}
	notebook := `{"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": [` + strings.Join(entries, ",\n") + "]}"
	if err := os.WriteFile(path, []byte(notebook), 0o644); err != nil {
		t.Fatal(err)
	}
}

// content is a value in a saved notebook: a string, a list of lines, or JSON of another shape.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	lines := []string{""}
	if json.Unmarshal(data, &lines[0]) != nil && json.Unmarshal(data, &lines) != nil {
		lines = []string{string(data)}
	}
	*c = content(strings.Join(lines, ""))
	return nil
}

type savedOutput struct {
	Type   string             `json:"output_type"`
	Stream string             `json:"name"`
	Text   content            `json:"text"`
	Data   map[string]content `json:"data"`
	Error  string             `json:"evalue"`
}

// Saved returns the code cells of the notebook at path. It shares no code with the command, so that it can catch
// the command's mistakes.
func Saved(t testing.TB, path string) []Cell {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var notebook struct {
		Cells []struct {
			Type    string        `json:"cell_type"`
			Source  content       `json:"source"`
			Outputs []savedOutput `json:"outputs"`
		} `json:"cells"`
	}
	if err := json.Unmarshal(data, &notebook); err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	var cells []Cell
	for _, saved := range notebook.Cells {
		if saved.Type != "code" {
			continue
		}
		cell := Cell{Source: string(saved.Source)}
		for _, output := range saved.Outputs {
			cell.add(output)
		}
		cells = append(cells, cell)
	}
	return cells
}

func (c *Cell) add(output savedOutput) {
	switch {
	case output.Type == "error":
		c.Error += output.Error
	case output.Stream == "stdout":
		c.Stdout += string(output.Text)
	case output.Stream == "stderr":
		c.Stderr += string(output.Text)
	default:
		display := map[string]string{}
		for mime, value := range output.Data {
			display[mime] = string(value)
		}
		c.Displays = append(c.Displays, display)
		c.HTML += display["text/html"]
		c.Plain += display["text/plain"]
	}
}
