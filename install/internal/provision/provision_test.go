package provision

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Stand-ins for the package managers. The real ones need the network.
const (
	failingConda = `mkdir -p "$5/half"; echo no network >&2; exit 1`
	workingConda = `mkdir "$5"`
	python       = `[ "$2" != venv ] || { mkdir -p "$3/bin" && cp "$0" "$3/bin/python"; }`
)

// machine puts only the given programs on PATH, and returns a function that lists their calls so far.
func machine(t *testing.T, programs map[string]string) (calls func() []string) {
	t.Helper()
	bin := t.TempDir()
	log := filepath.Join(bin, "log")
	for name, body := range programs {
		script := "#!/bin/sh\nPATH=/usr/bin:/bin\n(printf '%s|' \"${0##*/}\" \"$@\"; echo) >>\"$CALL_LOG\"\n" + body
		if err := os.WriteFile(filepath.Join(bin, name), []byte(script), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	for name, value := range map[string]string{"PATH": bin, "CALL_LOG": log, "MAMBA_EXE": "", "CONDA_EXE": ""} {
		t.Setenv(name, value)
	}
	return func() []string {
		text, err := os.ReadFile(log)
		if err != nil {
			t.Fatal(err)
		}
		return strings.Split(strings.TrimSpace(string(text)), "\n")
	}
}

func TestRoutes(t *testing.T) {
	const (
		create  = "|create|--yes|--quiet|--prefix|DIR|--override-channels|--channel|conda-forge|a>=1|"
		pip     = "python|-m|pip|install|--quiet|--no-input|--disable-pip-version-check|"
		spaced  = "an env"
		viaVenv = "python3|-m|venv|DIR|"
	)
	all := map[string]string{"micromamba": workingConda, "conda": workingConda, "python3": python}
	for name, c := range map[string]struct {
		programs  map[string]string
		folder    string
		filesOnly bool
		want      []string
	}{
		"micromamba comes first": {all, spaced, false, []string{"micromamba" + create}},
		"conda follows a failed mamba": {
			map[string]string{"mamba": failingConda, "conda": workingConda}, spaced, false,
			[]string{"mamba" + create, "conda" + create},
		},
		"pip follows a failed conda": {
			map[string]string{"conda": failingConda, "python3": python}, spaced, false,
			[]string{"conda" + create, viaVenv, pip + "b>=1|"},
		},
		"pip for files only": {
			map[string]string{"python3": python}, spaced, true,
			[]string{"python3|-m|venv|SCRATCH|", pip + "--target|DIR|b>=1|"},
		},
		"pip where conda's Python would not start": {all, "o'brien", false, []string{viaVenv, pip + "b>=1|"}},
	} {
		t.Run(name, func(t *testing.T) {
			calls := machine(t, c.programs)
			dir := filepath.Join(t.TempDir(), c.folder)
			want := Packages{Conda: []string{"a>=1"}, Pip: []string{"b>=1"}, FilesOnly: c.filesOnly}
			if err := Into(t.Context(), dir, want); err != nil {
				t.Fatal(err)
			}
			got, scratch := calls(), regexp.MustCompile(`[^|]*gpunb-pip\d+`)
			for i, call := range got {
				got[i] = scratch.ReplaceAllString(strings.ReplaceAll(call, dir, "DIR"), "SCRATCH")
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("calls (-want +got):\n%s", diff)
			}
			if _, err := os.Stat(filepath.Join(dir, "half")); err == nil {
				t.Error("what a failed route left is still there")
			}
		})
	}
}

func TestFailureGivesEveryCauseAndLeavesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "env")
	machine(t, nil)
	if err := Into(t.Context(), dir, Packages{}); !errors.Is(err, ErrNoManager) {
		t.Errorf("with no programs: %v", err)
	}

	machine(t, map[string]string{"conda": failingConda, "python3": `mkdir "$3"; echo install python3-venv; exit 1`})
	err := Into(t.Context(), dir, Packages{})
	if err == nil || !strings.Contains(err.Error(), "no network") || !strings.Contains(err.Error(), "python3-venv") {
		t.Errorf("the error is: %v", err)
	}
	if _, err := os.Stat(dir); err == nil {
		t.Error("a half-made folder is left")
	}
}
