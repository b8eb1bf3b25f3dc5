package release_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/moby/buildkit/frontend/dockerfile/instructions"
	"github.com/moby/buildkit/frontend/dockerfile/linter"
	"github.com/moby/buildkit/frontend/dockerfile/parser"
	"github.com/moby/buildkit/frontend/dockerfile/shell"
)

// imageSteps returns the instructions of the Dockerfile's last stage, as Docker's parser reads them. Its warnings fail the test.
func imageSteps(t *testing.T) []instructions.Command {
	t.Helper()
	parsed, err := parser.Parse(strings.NewReader(read(t, "../Dockerfile")))
	check(t, err)
	for _, warning := range parsed.Warnings {
		t.Error(warning.Short)
	}
	lint := linter.New(&linter.Config{Warn: func(rule, _, _, message string, _ []parser.Range) {
		t.Errorf("%s: %s", rule, message)
	}})
	stages, _, err := instructions.Parse(parsed.AST, lint)
	check(t, err)
	return stages[len(stages)-1].Commands
}

func TestDockerfileLints(t *testing.T) { imageSteps(t) }

// TestDockerfileCommands needs no container. This machine stands in for the base image, and the test's user for its account.
func TestDockerfileCommands(t *testing.T) {
	u := newUser(t)
	u.unpack(t, u.dist(t))
	// The machine's cache of packages is not the test's to clean.
	tools := t.TempDir()
	write(t, filepath.Join(tools, "micromamba"), "#!/bin/sh\n[ \"$1\" = clean ]\n")
	u = u.with("PATH=" + tools + string(os.PathListSeparator) + os.Getenv("PATH"))
	here := strings.NewReplacer("/home/student", u.home, "/source", u.source)

	var asUser bool
	var start []string
	for _, step := range imageSteps(t) {
		switch step := step.(type) {
		case *instructions.UserCommand:
			asUser = true
		case *instructions.EnvCommand:
			before := shell.EnvsFromSlice(u.env)
			for _, pair := range step.Env {
				value, _, err := shell.NewLex('\\').ProcessWord(pair.Value, before)
				check(t, err)
				u = u.with(pair.Key + "=" + here.Replace(value))
			}
		case *instructions.RunCommand:
			if asUser {
				u.run(t, u.home, "sh", "-c", here.Replace(strings.Join(step.CmdLine, " ")))
			}
		case *instructions.CmdCommand:
			start = step.CmdLine
		}
	}
	if exists(filepath.Join(u.source, "build")) {
		t.Error("the build wrote to its source, which Docker mounts read-only")
	}
	check(t, os.RemoveAll(u.source))

	// Outside a container the server must stay on loopback, so it gets another address there.
	const address = "127.0.0.2"
	everywhere := slices.Index(start, "0.0.0.0")
	if everywhere < 0 {
		t.Fatalf("a published port would not reach %q", start)
	}
	start[everywhere] = address
	page := serve(t, u, "env", start...)
	if page.Hostname() != address {
		t.Fatalf("the server is at %s", page.Host)
	}
	for query, want := range map[string]int{page.RawQuery: http.StatusOK, "": http.StatusForbidden} {
		response, err := http.Get("http://" + page.Host + "/api/contents/" + tour + "?" + query)
		check(t, err)
		check(t, response.Body.Close())
		if response.StatusCode != want {
			t.Errorf("asking for the tour with %q gave status %d, want %d", query, response.StatusCode, want)
		}
	}
}
