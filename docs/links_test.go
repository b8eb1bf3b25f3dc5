package docs_test

import (
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	inlineCode   = regexp.MustCompile("`[^`]*`")
	linkTarget   = regexp.MustCompile(`\]\(([^)\s]*)[^)]*\)|\b(?:src|href)="([^"]*)"|^\[[^]]+\]: +(\S+)`)
	heading      = regexp.MustCompile(`^#+ +(.*)`)
	notInAnchors = regexp.MustCompile(`[^\pL\pN _-]`)
)

// A link leads to a file of the checkout.
type link struct {
	file, anchor string
	line         int
}

func (p page) links() (links []link) {
	for i, line := range p.prose {
		for _, match := range linkTarget.FindAllStringSubmatch(inlineCode.ReplaceAllString(line, ""), -1) {
			file, anchor, _ := strings.Cut(strings.Join(match[1:], ""), "#")
			switch {
			case strings.Contains(file, ":"): // another site
			case file == "":
				links = append(links, link{p.path, anchor, i + 1})
			default:
				links = append(links, link{path.Join(path.Dir(p.path), file), anchor, i + 1})
			}
		}
	}
	return links
}

// anchors names the headings as GitHub does.
func (p page) anchors() (anchors []string) {
	for _, line := range p.prose {
		if match := heading.FindStringSubmatch(line); match != nil {
			name := strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
			anchor := name
			for n := 1; slices.Contains(anchors, anchor); n++ {
				anchor = fmt.Sprint(name, "-", n)
			}
			anchors = append(anchors, anchor)
		}
	}
	return anchors
}

func brokenLinks(pages []page) (problems []string) {
	anchors := map[string][]string{}
	for _, p := range pages {
		anchors[p.path] = p.anchors()
	}
	for _, p := range pages {
		for _, l := range p.links() {
			if _, err := os.Stat(path.Join(root, l.file)); err != nil {
				problems = append(problems, p.problem(l.line, "there is no file %s", l.file))
			} else if l.anchor != "" && !slices.Contains(anchors[l.file], l.anchor) {
				problems = append(problems, p.problem(l.line, "%s has no heading #%s", l.file, l.anchor))
			}
		}
	}
	return problems
}

func TestLinksResolve(t *testing.T) {
	report(t, brokenLinks(readPages(t)))
}

func TestBrokenLinksAreFound(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"# A `b`, c\n# A b c\n[x](#a-b-c) [y](README.md#a-b-c-1) [z](go.mod) [far](https://go.dev) `f[T](x)`", ""},
		{"\n![x](docs/none.png)", "README.md:2: there is no file docs/none.png"},
		{`<img src="none.png">`, "README.md:1: there is no file none.png"},
		{"```sh\n# comment\n```\n[`x`](#comment)", "README.md:4: README.md has no heading #comment"},
	} {
		requireOnly(t, brokenLinks([]page{parsePage("README.md", c.text)}), c.want)
	}
}

func TestREADMEListsEveryPage(t *testing.T) {
	pages := readPages(t)
	readme := pages[0]
	start := slices.Index(readme.prose, "## Manual")
	if start < 0 {
		t.Fatal("README.md has no section Manual")
	}
	for _, p := range pages[1:] {
		listed := slices.ContainsFunc(readme.links(), func(l link) bool { return l.file == p.path && l.line > start })
		if !listed && path.Dir(p.path) == "docs" {
			t.Error(readme.problem(start+1, "the manual's contents lack %s", p.path))
		}
	}
}
