package ipynb

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParseNamesWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                               "empty",
		"\ufeff" + `{"nbformat": 4}`:        "byte order mark",
		"{\"cells\": \"caf\xe9\"}":          "UTF-8",
		"{\n\n<<<<<<< HEAD":                 "line 3",
		`{"nbformat": 4, "cells": [`:        "unexpected end",
		`[1, 2]`:                            "not a notebook",
		`{"nbformat": 3, "worksheets": []}`: "format 4",
		`{"nbformat": "4"}`:                 `"nbformat" cannot be a JSON string`,
		`{"nbformat": 4, "cells": [{"cell_type": "code"}]}`:                                `cell 1 has no "source"`,
		`{"nbformat": 4, "cells": [{"cell_type": "Code", "source": ""}]}`:                  `"Code", which is not`,
		`{"nbformat": 4, "cells": [], "metadata": {"kernelspec": {"language": "python"}}}`: "is in python",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) = %v, want an error with %q", text, err, want)
		}
	}
}

func TestFailuresCountCodeCellsAndHonourTags(t *testing.T) {
	nb, err := Parse([]byte(`{"nbformat": 4, "cells": [
		{"cell_type": "markdown", "source": "text"},
		{"cell_type": "code", "source": [], "outputs": [{"output_type": "stream", "name": "stderr", "text": "a warning"}]},
		{"cell_type": "code", "source": "", "metadata": {"tags": ["raises-exception"]}, "outputs": [{"output_type": "error"}]},
		{"cell_type": "code", "source": "", "outputs": [
			{"output_type": "stream", "name": "stdout", "text": "a result"},
			{"output_type": "stream", "name": "stderr", "text": ["panic: no\n", "exit status 2\n"]},
			{"output_type": "error", "evalue": "exit status 2"}]},
		{"cell_type": "code", "source": "", "outputs": [{"output_type": "error", "evalue": "undefined: x\n"}]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]Failure{{3, "panic: no\nexit status 2"}, {4, "undefined: x"}}, nb.Failures()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTidyChangesOnlyWhatVariesBetweenRuns(t *testing.T) {
	got, err := Tidy([]byte(`{"metadata": {"big": 12345678901234567890, "float": 1.0}, "cells": [
		{"source": ["SECRET"], "metadata": {"execution": {"iopub.status.busy": "now"}, "tags": []}, "outputs": [
			{"name": "stdout", "text": ["<é> SEC"]},
			{"name": "stdout", "text": "RET\nb"},
			{"name": "stderr", "text": "SECRET"},
			{"data": {}},
			{"data": {}},
			{"name": "stderr", "text": "c"},
			{"evalue": "SECRET", "traceback": ["SECRET"]}]},
		{"outputs": []}]}`), strings.NewReplacer("SECRET", "-").Replace)
	if err != nil {
		t.Fatal(err)
	}
	want := `{"cells": [
		{"metadata": {"tags": []}, "outputs": [
			{"name": "stdout", "text": ["<é> SECRET\n", "b"]},
			{"name": "stderr", "text": ["-"]},
			{"data": {}},
			{"data": {}},
			{"name": "stderr", "text": ["c"]},
			{"evalue": "-", "traceback": ["-"]}], "source": ["SECRET"]},
		{"outputs": []}], "metadata": {"big": 12345678901234567890, "float": 1.0}}`
	squeeze := strings.NewReplacer(" ", "", "\t", "", "\n", "").Replace
	if diff := cmp.Diff(squeeze(want), squeeze(string(got))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
