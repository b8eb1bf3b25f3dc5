package install_test

import (
	"archive/zip"
	"bufio"
	"bytes"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/notebooktest"
)

func TestMain(m *testing.M) { notebooktest.Main(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(text), 0o755))
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func with(cmd *exec.Cmd, env ...string) *exec.Cmd {
	cmd.Env = append(cmd.Env, env...)
	return cmd
}

// exits runs cmd, requires a status, and returns what it printed.
func exits(t *testing.T, status int, cmd *exec.Cmd) string {
	t.Helper()
	printed, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		t.Fatalf("%v: %v, want status %d\n%s", cmd.Args[1:], err, status, printed)
	}
	return string(printed)
}

func mentions(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in:\n%s", want, text)
		}
	}
}

func omits(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, bad := range unwanted {
		if strings.Contains(text, bad) {
			t.Errorf("do not want %q in:\n%s", bad, text)
		}
	}
}

// running is a command whose output a test follows.
type running struct {
	*exec.Cmd
	output  io.ByteReader
	printed []byte
}

func start(t *testing.T, cmd *exec.Cmd) *running {
	t.Helper()
	output, err := cmd.StdoutPipe()
	check(t, err)
	cmd.Stderr = cmd.Stdout
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has ended, which stops it
	return &running{Cmd: cmd, output: bufio.NewReader(output)}
}

// await reads until the output matches pattern, and returns the pattern's last group.
func (r *running) await(t *testing.T, pattern string) string {
	t.Helper()
	wanted := regexp.MustCompile(pattern)
	for {
		if match := wanted.FindSubmatch(r.printed); match != nil {
			return string(match[len(match)-1])
		}
		next, err := r.output.ReadByte()
		if err != nil {
			t.Fatalf("the command ended before it printed %s:\n%s", pattern, r.printed)
		}
		r.printed = append(r.printed, next)
	}
}

// interrupt presses Ctrl-C, and returns the command's status.
func (r *running) interrupt(t *testing.T) int {
	t.Helper()
	check(t, r.Process.Signal(os.Interrupt))
	_ = r.Wait() // its status is the result
	return r.ProcessState.ExitCode()
}

// moduleProxy returns settings under which Go can fetch one module, of one file, and nothing else.
func moduleProxy(t *testing.T, module, version, source string) []string {
	t.Helper()
	goMod := "module " + module + "\n"
	var archive bytes.Buffer
	files := zip.NewWriter(&archive)
	for name, text := range map[string]string{"go.mod": goMod, "source.go": source} {
		file, err := files.Create(module + "@" + version + "/" + name)
		check(t, err)
		_, err = io.WriteString(file, text)
		check(t, err)
	}
	check(t, files.Close())

	root := t.TempDir()
	for name, text := range map[string]string{
		"list":            version + "\n",
		version + ".info": `{"Version": "` + version + `"}`,
		version + ".mod":  goMod,
		version + ".zip":  archive.String(),
	} {
		write(t, filepath.Join(root, module, "@v", name), text)
	}
	proxy := url.URL{Scheme: "file", Path: root}
	return []string{"GOPROXY=" + strings.ReplaceAll(proxy.String(), ",", "%2C"), "GOSUMDB=off", "GOFLAGS=-modcacherw"}
}

// onlyOnPath returns a PATH that holds the named programs of this machine and no others, and its folder.
func onlyOnPath(t *testing.T, programs ...string) (setting, dir string) {
	t.Helper()
	dir = t.TempDir()
	for _, name := range programs {
		program, err := exec.LookPath(name)
		check(t, err)
		check(t, os.Symlink(program, filepath.Join(dir, name)))
	}
	return "PATH=" + dir, dir
}
