package data_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/data"
)

func fuzzOptions() options { return options{data.On(gpunb.CPU()), data.Limit(1 << 20)} }

// scratchFile returns a function that fills one file again and again, which is quicker than a folder for each input.
func scratchFile(f *testing.F) func(t *testing.T, content string) string {
	path := filepath.Join(f.TempDir(), "file")
	return func(t *testing.T, content string) string {
		_ = os.Remove(path) // truncating would wait for the disk
		must(t, os.WriteFile(path, []byte(content), 0o600))
		return path
	}
}

// accepted fails the test on any error but a refusal.
func accepted(t *testing.T, err error) bool {
	t.Helper()
	if err != nil && !isRefusal(err) {
		t.Fatal(err)
	}
	return err == nil
}

// FuzzReadNPY checks that what converts to int16 has the same values and shape as complex128.
func FuzzReadNPY(f *testing.F) {
	paths, _ := filepath.Glob("testdata/npy/*")
	for _, path := range paths {
		f.Add(contentOf(f, path))
	}
	save := scratchFile(f)
	f.Fuzz(func(t *testing.T, content string) {
		path := save(t, content)
		wide, wideErr := data.ReadNPY[complex128](path, fuzzOptions()...)
		narrow, err := data.ReadNPY[int16](path, fuzzOptions()...)
		if wideOK := accepted(t, wideErr); accepted(t, err) && wideOK {
			same := func(n int16, w complex128) bool { return complex(float64(n), 0) == w }
			if !slices.EqualFunc(narrow.Download(), wide.Download(), same) || !slices.Equal(narrow.Shape(), wide.Shape()) {
				t.Errorf("%v as int16, but %v as complex128", narrow, wide)
			}
		}
	})
}

// FuzzReadCSV checks that a column of int32 is the same as float64, whose parser is another.
func FuzzReadCSV(f *testing.F) {
	for _, c := range csvCases {
		f.Add(c.content, "b", uint8(1))
	}
	for _, text := range oneTable {
		f.Add(text, "n", uint8(2))
	}
	save := scratchFile(f)
	f.Fuzz(func(t *testing.T, content, name string, index uint8) {
		path := save(t, content)
		_, err := data.ReadCSV[float32](path, name, append(fuzzOptions(), data.Missing(0), data.Lines(1+int(index), 0))...)
		accepted(t, err)
		_, err = data.ReadCSV[float32](path, name, fuzzOptions()...)
		accepted(t, err)
		whole, err := data.ReadCSV[int32](path, int(index%3), fuzzOptions()...)
		if accepted(t, err) {
			floats, err := data.ReadCSV[float64](path, int(index%3), fuzzOptions()...)
			must(t, err)
			if !slices.EqualFunc(whole.Download(), floats.Download(), func(n int32, x float64) bool { return float64(n) == x }) {
				t.Errorf("%v as int32, but %v as float64", whole, floats)
			}
		}
	})
}

// FuzzReadMatrixMarket checks that a matrix of int16 has the same row sums as int64, once those are wrapped.
func FuzzReadMatrixMarket(f *testing.F) {
	paths, _ := filepath.Glob("testdata/market/*.mtx")
	for _, path := range paths {
		f.Add(contentOf(f, path))
	}
	for _, c := range marketCases {
		f.Add(c.content)
	}
	save := scratchFile(f)
	f.Fuzz(func(t *testing.T, content string) {
		path := save(t, content)
		_, err := data.ReadMatrixMarket[float32](path, fuzzOptions()...)
		accepted(t, err)
		narrow, err := data.ReadMatrixMarket[int16](path, fuzzOptions()...)
		if !accepted(t, err) || narrow.Shape()[1] > 1000 {
			return
		}
		wide, err := data.ReadMatrixMarket[int64](path, data.On(gpunb.CPU()))
		must(t, err)
		must(t, gpunb.Compare(rowSums(narrow), gpunb.Convert[int16](rowSums(wide))).Err())
	})
}

func rowSums[T gpunb.Number](m *gpunb.Sparse[T]) *gpunb.Array[T] {
	return gpunb.SpMV(m, gpunb.Full(m.Shape()[1], T(1), gpunb.On(m.Device())))
}
