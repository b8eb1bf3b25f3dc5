package data_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/data"
)

type options = []data.Option

func file(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func contentOf(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func zipped(content string) string {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return packed.String()
}

// npy makes a file of version 1.0, whose header may be false.
func npy(descr, shape, elements string) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': %s, }\n", descr, shape)
	return "\x93NUMPY\x01\x00" + string([]byte{byte(len(header)), byte(len(header) >> 8)}) + header + elements
}

// outcome is an array's elements as text, or the error.
func outcome[T any](a *gpunb.Array[T], err error) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(a.Download())
}

// expect checks an outcome against values in brackets, or else against parts of a message with " … " between them.
func expect(t *testing.T, got, want string) {
	t.Helper()
	if strings.HasPrefix(want, "[") {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		return
	}
	for part := range strings.SplitSeq(want, " … ") {
		if !strings.HasPrefix(got, "gpunb: ") || !strings.Contains(got, part) {
			t.Errorf("got %s, want an error with %s", got, part)
		}
	}
}

func isRefusal(err error) bool {
	return errors.Is(err, gpunb.ErrArgument) && !strings.Contains(err.Error(), "\n") && !strings.Contains(err.Error(), "%!(")
}

// dense returns a matrix's rows, by multiplying it with each unit vector.
func dense[T gpunb.Number](m *gpunb.Sparse[T]) [][]T {
	rows := make([][]T, m.Shape()[0])
	for col := range m.Shape()[1] {
		unit := make([]T, m.Shape()[1])
		unit[col] = 1
		for row, x := range gpunb.SpMV(m, gpunb.Upload(unit, gpunb.On(m.Device()))).Download() {
			rows[row] = append(rows[row], x+0) // which makes 0 of -0
		}
	}
	return rows
}
