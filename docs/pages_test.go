// Package docs_test holds the manual to the checkout: its code compiles, and its links lead somewhere.
package docs_test

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

// A page is a Markdown file.
type page struct {
	path   string   // from the root of the checkout
	prose  []string // its lines, with those of blocks left empty
	blocks []block
}

// A block is the text between two fences.
type block struct {
	language, text string
	line           int // of the first line of text
}

const root = ".."

var fence = regexp.MustCompile("^[ >]*(```+|~~~+) *(.*?)\\s*$")

func parsePage(path, text string) page {
	p := page{path: path}
	opening := ""
	for i, line := range strings.Split(text, "\n") {
		match := fence.FindStringSubmatch(line)
		switch {
		case opening == "" && match == nil:
			p.prose = append(p.prose, line)
			continue
		case opening == "":
			opening = match[1]
			p.blocks = append(p.blocks, block{language: match[2], line: i + 2})
		case match != nil && strings.HasPrefix(match[1], opening) && match[2] == "":
			opening = ""
		default:
			p.blocks[len(p.blocks)-1].text += line + "\n"
		}
		p.prose = append(p.prose, "")
	}
	return p
}

func readPages(t *testing.T) (pages []page) {
	t.Helper()
	checkout := os.DirFS(root)
	for _, pattern := range []string{"README.md", "docs/*.md", "notebooks/*.md"} {
		paths, err := fs.Glob(checkout, pattern)
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range paths {
			text, err := fs.ReadFile(checkout, path)
			if err != nil {
				t.Fatal(err)
			}
			pages = append(pages, parsePage(path, string(text)))
		}
	}
	if len(pages) < 2 {
		t.Fatal("the manual was not found")
	}
	return pages
}

func (p page) problem(line int, format string, args ...any) string {
	return fmt.Sprintf("%s:%d: %s", p.path, line, fmt.Sprintf(format, args...))
}

func report(t *testing.T, problems []string) {
	t.Helper()
	for _, problem := range problems {
		t.Error(problem)
	}
}

// requireOnly fails unless there is one problem and it starts with want, or there is none and want is empty.
func requireOnly(t *testing.T, problems []string, want string) {
	t.Helper()
	if len(problems) != min(len(want), 1) || !strings.HasPrefix(strings.Join(problems, ""), want) {
		t.Errorf("got %q, want %q", problems, want)
	}
}
