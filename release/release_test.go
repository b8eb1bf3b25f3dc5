package release_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const (
	tour      = "00_tour.ipynb"
	vecAddLab = "01_vecadd_lab.ipynb"
)

func TestFromTheArchive(t *testing.T) {
	u := newUser(t)
	archive := u.dist(t)
	u.unpack(t, archive)
	check(t, os.Remove(archive))
	u.install(t)

	t.Run("the tour runs", func(t *testing.T) { runTour(t, u) })
	t.Run("a plain program uses the library", func(t *testing.T) { runPlainProgram(t, u) })
	t.Run("the lab runs in a browser", func(t *testing.T) { runLabInBrowser(t, u) })
}

func TestFromAGitURL(t *testing.T) {
	u := newUser(t)
	u.run(t, scratch, "git", "clone", "--quiet", u.gitURL(), u.source)
	u.install(t)
	moved := u.repository + " moved"
	check(t, os.Rename(u.repository, moved))
	u.repository = moved

	t.Run("the tour runs", func(t *testing.T) { runTour(t, u) })
	t.Run("a newer archive keeps the user's files", func(t *testing.T) { upgrade(t, u) })
}

func TestArchiveHoldsNoTests(t *testing.T) {
	u := newUser(t)
	for _, name := range []string{"answers_test.go", "testdata/answers.cu", "testdata/deep/answers.go"} {
		write(t, filepath.Join(u.repository, "gpunb", "lab", name), "a solution")
	}
	u.commit(t)
	u.run(t, u.repository, "git", "tag", "v7.1.0")
	write(t, filepath.Join(u.repository, "uncommitted.txt"), "")
	mentions(t, u.run(t, u.repository, "make", "dist"), "without your changes", "build/gpunb-v7.1.0.tar.gz")

	listing := u.run(t, u.repository, "tar", "-tzf", "build/gpunb-v7.1.0.tar.gz")
	if found := regexp.MustCompile(`.*(_test\.go|/testdata/|/\.git/|uncommitted).*`).FindAllString(listing, 5); found != nil {
		t.Errorf("the archive holds %q", found)
	}
	for _, name := range []string{"LICENSE", "README.md", "docs/install.md", "Dockerfile", "colab.ipynb"} {
		mentions(t, listing, "gpunb-v7.1.0/"+name)
	}
}

func runTour(t *testing.T, u *user) {
	loadBlank(t, u.lesson(tour)).save(t, u.lesson(tour))
	u.with("GOPROXY=off").run(t, u.home, u.gpunb(), "run", u.lesson(tour))
	mentions(t, plainOutputs(t, u.lesson(tour)), "a + b", "1,024 elements equal", "in the simulator")
}

// upgrade installs a release in which the library and two lessons have changed. The user has run one of them.
func upgrade(t *testing.T, u *user) {
	mine := map[string]string{
		tour:                  read(t, u.lesson(tour)),
		"homework.ipynb":      "my notebook",
		"sort.json":           "my result",
		"recorded/mine.json":  "my recording",
		"results/sweep 2.csv": "my table",
	}
	for name, text := range mine {
		write(t, u.lesson(name), text)
	}
	for _, name := range []string{tour, vecAddLab} {
		path := filepath.Join(u.repository, "notebooks", name)
		write(t, path, read(t, path)+"\n")
	}
	write(t, filepath.Join(u.repository, "gpunb", "novelty", "novelty.go"), "package novelty\n")
	u.commit(t)
	newLab := read(t, filepath.Join(u.repository, "notebooks", vecAddLab))
	u.unpack(t, u.dist(t))

	mentions(t, u.install(t), "Kept your "+u.lesson(tour))
	for name, text := range mine {
		if read(t, u.lesson(name)) != text {
			t.Errorf("the user's %s has changed", name)
		}
	}
	if read(t, u.lesson(vecAddLab)) != newLab {
		t.Error("a lesson that the user had not touched is still the old one")
	}
	if !exists(u.installed("library", "gpunb", "novelty", "novelty.go")) {
		t.Error("the library is still the old one")
	}
	u.run(t, u.home, u.gpunb(), "doctor")
}

// runPlainProgram follows docs/install.md.
func runPlainProgram(t *testing.T, u *user) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "main.go"), read(t, "testdata/plain/main.go"))
	u.run(t, dir, "go", "mod", "init", "example.com/plain")
	u.run(t, dir, "go", "mod", "edit", "-replace", "github.com/gpunb/gpunb="+u.installed("library"))
	u.run(t, dir, "go", "mod", "tidy")
	u.with("CGO_ENABLED=0").run(t, dir, "go", "build", "-gcflags=all=-dwarf=false") // as a cell, for the build cache

	// The program needs nothing of the installation or of the user's, and finds no compiled kernel in a cache.
	run := func(t *testing.T, env ...string) string {
		printed := u.with("HOME="+t.TempDir()).with(env...).run(t, dir, "./plain")
		mentions(t, printed, "sorted -7 0 3 5", "sums -7 -7 -4 1")
		return printed
	}
	t.Run("with NVRTC", func(t *testing.T) {
		mentions(t, run(t, "GPUNB_HOME="+u.installed()), "tripled -21 0 9 15")
	})
	t.Run("with the wrong path to NVRTC", func(t *testing.T) {
		mentions(t, run(t, "GPUNB_NVRTC="+dir), "set it to that file or its folder, or unset it")
	})
	t.Run("without NVRTC", func(t *testing.T) {
		printed := run(t, "GPUNB_NVRTC=")
		if strings.Contains(printed, "tripled") {
			t.Skip("this machine has an NVRTC of its own")
		}
		mentions(t, printed, "NVRTC, the CUDA compiler, was not found: run `gpunb install`")
	})
}
