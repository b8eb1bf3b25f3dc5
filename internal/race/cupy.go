package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gpunb/gpunb/gpunb"
)

const cupyFamily = "cupy"

// python is a running cupy_sort.py, which waits while gpunb has its turn.
type python struct {
	process  *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Scanner
	errors   strings.Builder
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// startPython starts the script, to work in dir until the round ends.
func startPython(r *round, dir string) *python {
	p := &python{process: exec.Command("python3", "-c", embedded("cupy_sort.py"), dir)}
	p.process.Stderr = &p.errors
	p.requests, p.answers = must(p.process.StdinPipe()), bufio.NewScanner(must(p.process.StdoutPipe()))
	if err := p.process.Start(); err != nil {
		panic(err)
	}
	r.frees = append(r.frees, func() { _ = p.stop() }) // its answers are all in
	return p
}

func (p *python) stop() error { return cmp.Or(p.requests.Close(), p.process.Wait()) }

func (p *python) ask(request string) string {
	if _, err := fmt.Fprintln(p.requests, request); err != nil || !p.answers.Scan() {
		err = p.stop()
		panic(fmt.Errorf("this needs python3 with CuPy: %w: %s", err, p.errors.String()))
	}
	return p.answers.Text()
}

// sliceSort is gpunb's way from a slice of keys to another of sorted ones.
func sliceSort(xs, want []uint32) side {
	out := make([]uint32, len(xs))
	return fills(out, want, func() {
		a := gpunb.Upload(xs)
		gpunb.Sort(a)
		a.CopyTo(out)
		a.Free()
	})
}

func cupyRows(r *round) []row {
	dir := must(os.MkdirTemp("", "gpunb-race"))
	r.frees = append(r.frees, func() { os.RemoveAll(dir) })
	p := startPython(r, dir) // now, so that it imports CuPy while the keys are made
	keys, _ := uniform.sortedKeys(r)
	xs, want := keys.unsorted.Download(), keys.want.Download()
	if err := cmp.Or(os.WriteFile(filepath.Join(dir, "keys"), bytesOf(xs), 0o600),
		os.WriteFile(filepath.Join(dir, "want"), bytesOf(want), 0o600)); err != nil {
		panic(err)
	}
	version := p.ask("load")
	theirs := side{
		reset: func() {},
		run:   func() { r.reported = must(time.ParseDuration(p.ask("sort"))) },
		check: func() error {
			if wrong := p.ask("check"); wrong != "0" {
				return fmt.Errorf("%s keys are wrong", wrong)
			}
			return nil
		},
	}
	size := r.n * wordBytes
	return []row{{"Slice in, sorted slice out", "CuPy " + version, 1, traffic{2 * size, size, size}, sliceSort(xs, want), theirs}}
}
