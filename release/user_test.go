// Package release_test follows each route to gpunb as a user would, through make, git, the command and a browser.
// It is a module of its own, so that its dependencies reach neither a cell nor the installer.
package release_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience ends a step that hangs. It is no measure of speed.
const patience = 8 * time.Minute

// scratch holds the folders of one test at a time. Every test uses the same paths, since Go's build cache goes by path.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "gpunb-release"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// user starts with an empty home folder, and shares only Jupyter, NVRTC and Go's caches with the machine.
type user struct {
	home       string
	repository string // the project's files as they are now, committed
	source     string // where the user unpacks or clones
	env        []string
}

var personalSetting = regexp.MustCompile(`^(GPUNB_|JUPYTER|IPYTHON|XDG_|GIT_(DIR|WORK_TREE|INDEX_FILE)=|MAKE|MFLAGS=)`)

func newUser(t *testing.T) *user {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out tests that install gpunb")
	}
	if _, err := exec.LookPath("jupyter-execute"); err != nil {
		t.Skip(`jupyter-execute is not on PATH; "make test" provides it`)
	}
	check(t, os.RemoveAll(scratch))
	u := &user{
		home:       filepath.Join(scratch, "a home"),
		repository: filepath.Join(scratch, "repository"),
		source:     filepath.Join(scratch, "source"),
		env:        slices.DeleteFunc(os.Environ(), personalSetting.MatchString),
	}
	check(t, os.MkdirAll(u.home, 0o755))
	u.env = append(u.env, "HOME="+u.home, "GPUNB_DEVICE=cpu", "GPUNB_NVRTC="+sharedNVRTC())
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOENV"} {
		u.env = append(u.env, name+"="+goEnv(t, name))
	}

	files := output(t, exec.Command("git", "-C", "..", "ls-files", "-z", "--cached", "--others", "--exclude-standard"))
	for name := range strings.SplitSeq(strings.TrimSuffix(files, "\x00"), "\x00") {
		if path := filepath.Join("..", name); exists(path) {
			write(t, filepath.Join(u.repository, name), read(t, path))
		}
	}
	u.run(t, u.repository, "git", "init", "--quiet")
	u.commit(t)
	return u
}

// sharedNVRTC returns the NVRTC that was named or that "make test" fetched. With neither, the installer finds its own.
func sharedNVRTC() string {
	fetched := filepath.Join(os.Getenv("GPUNB_HOME"), "nvrtc")
	if os.Getenv("GPUNB_NVRTC") == "" && exists(fetched) {
		return fetched
	}
	return os.Getenv("GPUNB_NVRTC")
}

func (u *user) installed(parts ...string) string {
	return filepath.Join(u.home, ".local", "share", "gpunb", filepath.Join(parts...))
}

func (u *user) gpunb() string { return u.installed("bin", "gpunb") }

func (u *user) lesson(name string) string { return filepath.Join(u.home, "gpunb-lessons", name) }

func (u *user) gitURL() string { return "file://" + u.repository }

func (u *user) commit(t *testing.T) {
	t.Helper()
	u.run(t, u.repository, "git", "add", "--all")
	u.run(t, u.repository, "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "gc.auto=0",
		"commit", "--quiet", "-m", "Release")
}

// dist builds the archive, and removes the repository.
func (u *user) dist(t *testing.T) string {
	t.Helper()
	built := strings.TrimSpace(u.run(t, u.repository, "make", "dist"))
	archive := filepath.Join(scratch, filepath.Base(built))
	check(t, os.Rename(filepath.Join(u.repository, built), archive))
	check(t, os.RemoveAll(u.repository))
	return archive
}

func (u *user) unpack(t *testing.T, archive string) {
	t.Helper()
	u.run(t, scratch, "tar", "-xzf", archive)
	check(t, os.Rename(strings.TrimSuffix(archive, ".tar.gz"), u.source))
}

// install installs the source, and removes it.
func (u *user) install(t *testing.T) string {
	t.Helper()
	printed := u.run(t, u.source, "make", "install")
	check(t, os.RemoveAll(u.source))
	return printed
}

// with returns the same user with further NAME=value settings.
func (u *user) with(env ...string) *user {
	changed := *u
	changed.env = slices.Concat(u.env, env)
	return &changed
}

func (u *user) command(t *testing.T, dir, program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = dir, u.env
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 30 * time.Second
	return cmd
}

func (u *user) run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	return output(t, u.command(t, dir, program, args...))
}

// output requires that cmd succeeds, and returns what it printed.
func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	printed, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd.Args, err, printed)
	}
	return string(printed)
}

func goEnv(t *testing.T, name string) string {
	t.Helper()
	return strings.TrimSpace(output(t, exec.Command("go", "env", name)))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(text), 0o755))
}

// mentions takes any run of white space for one space, so that phrases need not match a table's columns.
func mentions(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), phrase) {
			t.Errorf("want %q in:\n%.3000s", phrase, text)
		}
	}
}
