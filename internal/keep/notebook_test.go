package keep_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/keep/holder"
	"github.com/gpunb/gpunb/internal/keep/wire"
	"github.com/gpunb/gpunb/internal/nvrtc"
)

// The tests play a notebook without GoNB. This program is its kernel, its cells and the gpunb command,
// each in a process of its own, on the device that GPUNB_DEVICE selects.

const (
	cellVariable = "GPUNB_TEST_CELL"
	cellPassed   = 3 // a cell's exit status: package testing forbids an early 0
	pauseLine    = "paused"
	// patience ends a wait that would hang. It is no measure of speed.
	patience = time.Minute
)

func TestMain(m *testing.M) {
	switch {
	case len(os.Args) > 1 && os.Args[1] == wire.Verb:
		if holder.Run(context.Background(), os.Args[2:]) != nil {
			os.Exit(1)
		}
	case len(os.Args) > 1 && os.Args[1] == "kernel":
		_, _ = io.Copy(io.Discard, os.Stdin)
	default:
		m.Run()
	}
}

// script is a test's cells. A cell's process runs the test again, as far as that cell, and skips all else.
type script struct {
	testing.TB
	cells int
}

func inCell() bool { return os.Getenv(cellVariable) != "" }

// outside runs f in the test's own process alone.
func outside(f func()) {
	if !inCell() {
		f()
	}
}

type notebook struct {
	*script
	env    []string
	folder string
	kernel *exec.Cmd
}

func newNotebook(t testing.TB, env ...string) *notebook { return (&script{TB: t}).notebook(env...) }

func (s *script) notebook(env ...string) *notebook {
	n := &notebook{script: s}
	if inCell() {
		return n
	}
	self, err := os.Executable()
	n.must(err)
	n.folder, err = os.MkdirTemp("", "keep") // macOS has no room for a longer socket path
	n.must(err)
	home := s.TempDir()
	n.must(errors.Join(os.Mkdir(filepath.Join(home, "bin"), 0o755), os.Symlink(self, filepath.Join(home, "bin", "gpunb"))))
	n.kernel = exec.Command(self, "kernel")
	_, err = n.kernel.StdinPipe()
	n.must(errors.Join(err, n.kernel.Start()))
	n.env = []string{"GPUNB_HOME=" + home, "GONB_TMP_DIR=" + n.folder, "GPUNB_KERNEL_PID=" + strconv.Itoa(n.kernel.Process.Pid)}
	if library, err := nvrtc.Find(nvrtc.Target{}); err == nil {
		n.env = append(n.env, "GPUNB_NVRTC="+library.Path)
	}
	n.env = append(n.env, env...)
	s.Cleanup(func() {
		_ = n.kernel.Process.Kill()
		_ = n.kernel.Wait()
		n.awaitNoHolder()
		_ = os.Remove(filepath.Join(n.folder, "gpunb-ledger.v1")) // a killed holder leaves its ledger to GoNB
		n.must(os.Remove(n.folder))                               // which fails if a file is left
	})
	return n
}

func (s *script) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// cell is a running cell. In another cell's process it is nil, and its methods do nothing.
type cell struct {
	*script
	cmd     *exec.Cmd
	stdin   io.Closer
	stdout  *bufio.Reader
	stderr  strings.Builder
	printed string
}

// run runs a cell to its end, and returns what it printed.
func (n *notebook) run(body func(), env ...string) string {
	n.Helper()
	return n.start(body, env...).finish()
}

// start runs a cell until it pauses or ends.
func (n *notebook) start(body func(), env ...string) *cell {
	n.cells++
	if inCell() {
		if os.Getenv(cellVariable) == strconv.Itoa(n.cells) {
			if body(); n.Failed() {
				n.FailNow()
			}
			os.Exit(cellPassed)
		}
		return nil
	}
	pattern := "^" + strings.ReplaceAll(n.Name(), "/", "$/^") + "$"
	args := []string{"-test.run=" + pattern}
	if _, ok := n.TB.(*testing.B); ok {
		args = []string{"-test.run=^$", "-test.bench=" + pattern}
	}
	c := &cell{script: n.script, cmd: exec.CommandContext(n.Context(), os.Args[0], args...)}
	c.cmd.Env = append(append(append(os.Environ(), n.env...), env...), fmt.Sprint(cellVariable, "=", n.cells))
	c.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	c.cmd.Stderr = &c.stderr
	stdout, err := c.cmd.StdoutPipe()
	n.must(err)
	c.stdin, err = c.cmd.StdinPipe()
	n.must(errors.Join(err, c.cmd.Start()))
	c.stdout = bufio.NewReader(stdout)
	for {
		line, err := c.stdout.ReadString('\n')
		if line == pauseLine+"\n" {
			return c
		}
		if c.printed += line; err != nil {
			return c
		}
	}
}

// pause makes a cell wait for finish.
func pause() {
	fmt.Println(pauseLine)
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func (c *cell) finish() string {
	if c == nil {
		return ""
	}
	c.Helper()
	if printed := c.wait(); c.cmd.ProcessState.ExitCode() != cellPassed {
		c.Fatalf("a cell ended with %v:\n%.4000s", c.cmd.ProcessState, printed)
	}
	return c.printed
}

func (c *cell) wait() string {
	_ = c.stdin.Close()
	rest, _ := io.ReadAll(c.stdout)
	_ = c.cmd.Wait()
	c.printed += string(rest) + c.stderr.String()
	return c.printed
}

// diesOf sends a signal to the cell's process group, unless it is 0, and checks how the cell ends.
func (c *cell) diesOf(signal syscall.Signal, phrase string) {
	if c == nil {
		return
	}
	c.Helper()
	if signal != 0 {
		c.must(syscall.Kill(-c.cmd.Process.Pid, signal))
		_, _ = c.stdout.Peek(1) // closing its input first could let it finish
	}
	if end := c.wait() + c.cmd.ProcessState.String(); !strings.Contains(end, phrase) {
		c.Fatalf("the cell's end lacks %q:\n%.4000s", phrase, end)
	}
}

// holder returns the holder's process id, or 0 if there is none.
func (n *notebook) holder() int {
	conn, err := net.DialUnix("unix", nil, wire.Address(n.folder))
	if err != nil {
		return 0
	}
	defer conn.Close()
	var reply wire.Reply
	if wire.Send(conn, wire.Request{Op: wire.List}, nil) == nil {
		_, _ = wire.Receive(conn, &reply)
	}
	return reply.Holder
}

func (n *notebook) killHolder() {
	pid := n.holder()
	if pid == 0 {
		n.Fatal("there is no holder")
	}
	n.must(syscall.Kill(pid, syscall.SIGKILL))
	n.awaitNoHolder()
}

func (n *notebook) awaitNoHolder() {
	n.await("the holder to end", func() bool { return n.holder() == 0 })
}

func (s *script) await(what string, done func() bool) {
	s.Helper()
	for start := time.Now(); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > patience {
			s.Fatalf("gave up waiting for %s", what)
		}
	}
}

// wantError checks that f panics with an error of the given kind, whose first line holds each phrase.
func wantError(t testing.TB, kind error, f func(), phrases ...string) {
	t.Helper()
	err := gpunb.Try(f)
	if !errors.Is(err, kind) {
		t.Fatalf("got error %v, want one of kind %q", err, kind)
	}
	firstLine, _, _ := strings.Cut(err.Error(), "\n")
	wantText(t, firstLine, phrases...)
}

func wantText(t testing.TB, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from:\n%s", phrase, text)
		}
	}
}

func want[T any](t testing.TB, a *gpunb.Array[T], elements string) {
	t.Helper()
	if got := fmt.Sprint(a.Download()); got != elements {
		t.Errorf("got %s, want %s", got, elements)
	}
}

func needGPU(t testing.TB) {
	outside(func() {
		if why := gpunb.Info().NoGPU; why != nil {
			t.Skip("this needs a GPU: ", why)
		}
	})
}
