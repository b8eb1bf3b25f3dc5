// Package proc runs the programs that the installer depends on, and explains their failures.
package proc

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	gracePeriod = 10 * time.Second // between asking a program to stop and killing it
	linesShown  = 25               // of a failed program's output
)

// Command returns a command that is asked to stop, and then killed, when ctx ends.
// It inherits the environment, with the NAME=value pairs of env on top.
func Command(ctx context.Context, env []string, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(os.Environ(), env...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = gracePeriod
	return cmd
}

// Output runs cmd and returns its standard output, trimmed. An error ends with the last lines that cmd printed.
func Output(cmd *exec.Cmd) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("%s: %w%s", filepath.Base(cmd.Path), err, tail(stdout.String()+stderr.String()))
	}
	return strings.TrimSpace(stdout.String()), nil
}

// Run is Output for a command whose output matters only if it fails.
func Run(cmd *exec.Cmd) error {
	_, err := Output(cmd)
	return err
}

func tail(output string) string {
	output = strings.TrimSpace(output)
	if output == "" {
		return ""
	}
	lines := strings.Split(output, "\n")
	return "\n    " + strings.Join(lines[max(0, len(lines)-linesShown):], "\n    ")
}
