// Package notebooktest runs notebooks for tests, through the real gpunb command, Jupyter and GoNB.
//
// A package that uses it calls Main from its TestMain, and its tests share one installation in a temporary folder.
package notebooktest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gpunb/gpunb/internal/nvrtc"
)

// scratch holds the command and the shared installation.
var scratch string

// Main runs a package's tests, and then removes the shared installation.
func Main(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "gpunb-test"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// Site is the folders of one user of gpunb. Their names hold spaces, so that every test covers that.
type Site struct {
	Home        string // GPUNB_HOME
	JupyterData string // JUPYTER_DATA_DIR
	Lessons     string
	Checkout    string // a copy of this project
	env         []string
}

// NewSite returns a site with a checkout and nothing installed. It skips the test if there is no nbclient.
func NewSite(t testing.TB) *Site {
	t.Helper()
	requireJupyter(t)
	site, err := newSite(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return site
}

// Shared returns the installation that a package's tests share, which they must not change.
// Its checkout is gone. It skips the test if there is no nbclient.
func Shared(t testing.TB) *Site {
	t.Helper()
	requireJupyter(t)
	site, err := sharedSite()
	if err != nil {
		t.Fatal(err)
	}
	return site
}

// Command returns the gpunb command with args, to be run for this site from outside any checkout.
func (s *Site) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(scratch, "gpunb"), args...)
	cmd.Dir = scratch
	cmd.Env = append(os.Environ(), s.env...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 30 * time.Second
	return cmd
}

// Install returns the command that installs the site's checkout.
func (s *Site) Install(ctx context.Context) *exec.Cmd {
	cmd := s.Command(ctx, "install", "-lessons", s.Lessons)
	cmd.Dir = s.Checkout
	return cmd
}

func requireJupyter(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out tests that install gpunb")
	}
	if _, err := exec.LookPath("jupyter-execute"); err != nil {
		t.Skip(`jupyter-execute is not on PATH; "make test" provides it`)
	}
}

var sharedSite = sync.OnceValues(func() (*Site, error) {
	site, err := newSite(scratch)
	if err != nil {
		return nil, err
	}
	if output, err := site.Install(context.Background()).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("gpunb install: %w\n%s", err, output)
	}
	return site, os.RemoveAll(site.Checkout)
})

func newSite(dir string) (*Site, error) {
	root, err := buildCommand()
	if err != nil {
		return nil, err
	}
	site := &Site{
		Home:        filepath.Join(dir, "gpunb home"),
		JupyterData: filepath.Join(dir, "jupyter data"),
		Lessons:     filepath.Join(dir, "my lessons"),
		Checkout:    filepath.Join(dir, "a checkout"),
	}
	// The site uses the NVRTC that the tests do, or else none: naming a path keeps it from fetching one.
	compiler := filepath.Join(dir, "no nvrtc")
	if library, err := nvrtc.Find(nvrtc.Target{}); err == nil {
		compiler = library.Path
	}
	site.env = []string{
		"GPUNB_HOME=" + site.Home,
		"GPUNB_CACHE=" + filepath.Join(dir, "kernel cache"),
		"GPUNB_NVRTC=" + compiler,
		"JUPYTER_DATA_DIR=" + site.JupyterData,
		"JUPYTER_CONFIG_DIR=" + filepath.Join(dir, "jupyter config"),
	}
	return site, copyProject(site.Checkout, root)
}

// buildCommand builds the gpunb command, and returns the root of the project.
var buildCommand = sync.OnceValues(func() (string, error) {
	if scratch == "" {
		return "", errors.New("the package's TestMain must call notebooktest.Main")
	}
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", err
	}
	build := exec.Command("go", "build", "-ldflags=-s", "-o", filepath.Join(scratch, "gpunb"), "./install/gpunb")
	build.Dir = filepath.Dir(strings.TrimSpace(string(goMod)))
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the command: %w\n%s", err, output)
	}
	return build.Dir, nil
})

// copyProject leaves out what git ignores. Reading the files here also lets go test see when a cached result is stale.
func copyProject(dst, root string) error {
	return fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && (path == "build" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(dst, path), 0o755)
		case !entry.Type().IsRegular():
			return nil
		}
		data, err := os.ReadFile(filepath.Join(root, path))
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dst, path), data, 0o644)
	})
}
