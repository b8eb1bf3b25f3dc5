package data_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/data"
)

// fromNumPy names a file that testdata/generate.py wrote.
func fromNumPy(name string) string { return filepath.Join("testdata", "npy", name+".npy") }

// likeNumPy reads a file in both byte orders, and writes it again byte for byte.
func likeNumPy[T data.Element](t *testing.T, name, want string) {
	t.Helper()
	a, err := data.ReadNPY[T](fromNumPy(name))
	must(t, err)
	expect(t, outcome(a, nil), want)
	if len(name) <= 3 && name[1:] != "1" {
		expect(t, outcome(data.ReadNPY[T](fromNumPy(name+"-big"))), want)
	}
	path := filepath.Join(t.TempDir(), "a.npy")
	must(t, data.WriteNPY(path, a))
	if got, want := contentOf(t, path), contentOf(t, fromNumPy(name)); got != want {
		t.Errorf("wrote %q, and NumPy %q", got, want)
	}
}

func TestEveryDtypeAsNumPyHasIt(t *testing.T) {
	type metres float32
	likeNumPy[bool](t, "b1", "[true false true]")
	likeNumPy[int8](t, "i1", "[-128 -2 127]")
	likeNumPy[int16](t, "i2", "[-32768 -2 32767]")
	likeNumPy[int32](t, "i4", "[-2147483648 -2 2147483647]")
	likeNumPy[int](t, "i8", "[-9223372036854775808 -2 9223372036854775807]")
	likeNumPy[uint8](t, "u1", "[0 2 255]")
	likeNumPy[uint16](t, "u2", "[0 2 65535]")
	likeNumPy[uint32](t, "u4", "[0 2 4294967295]")
	likeNumPy[uint64](t, "u8", "[0 2 18446744073709551615]")
	likeNumPy[metres](t, "f4", "[-1.5 5.9604645e-08 65504 -Inf NaN]")
	likeNumPy[float64](t, "f8", "[-1.5 5.960464477539063e-08 65504 -Inf NaN]")
	likeNumPy[complex64](t, "c8", "[(1-2i) (0+0.5i)]")
	likeNumPy[complex128](t, "c16", "[(1-2i) (0+0.5i)]")
	likeNumPy[int32](t, "empty", "[]")
	likeNumPy[int32](t, "cube", fmt.Sprint(gpunb.Iota[int32](24).Download()))
	for _, name := range []string{"f2", "f2-big", "f8-big"} {
		expect(t, outcome(data.ReadNPY[float32](fromNumPy(name))), "[-1.5 5.9604645e-08 65504 -Inf NaN]")
	}
}

func TestNPYShapesOrdersAndVersions(t *testing.T) {
	check := func(name, shape, values string) {
		a, err := data.ReadNPY[int32](fromNumPy(name))
		must(t, err)
		expect(t, fmt.Sprint(a.Shape(), a.Download()), shape+" "+values)
	}
	for _, name := range []string{"cube", "cube-fortran", "cube-v2", "cube-v3", "cube-gzip"} {
		check(name, "[2 3 4]", fmt.Sprint(gpunb.Iota[int32](24).Download()))
	}
	check("scalar", "[1]", "[7]")
	check("empty", "[2 0 3]", "[]")
}

func TestNPYFiles(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"Python 2", npy("|u1", "(1L, 2L)", "\x01\x02"), "[1 2]"},
		{"another writer", "\x93NUMPY\x01\x00\x31\x00" + `{"shape":(1,),"fortran_order":False,"descr":"u1"}` + "\x05", "[5]"},
		{"any byte is true", npy("|b1", "(2,)", "\x07\x00"), "[1 0]"},
		{"object", contentOf(t, fromNumPy("object")), "the object dtype"},
		{"string", contentOf(t, fromNumPy("string")), `a string dtype, "U2"`},
		{"bytes", contentOf(t, fromNumPy("bytes")), "a string dtype"},
		{"structured", contentOf(t, fromNumPy("structured")), "a structured dtype"},
		{"datetime", contentOf(t, fromNumPy("datetime")), "a datetime dtype … astype('int64')"},
		{"long double", contentOf(t, fromNumPy("longdouble")), "long double"},
		{"npz", contentOf(t, "testdata/npy/archive.npz"), ".npz … unzip"},
		{"text", "1,2,3\n", "ReadCSV"},
		{"empty", "", "is empty"},
		{"version", "\x93NUMPY\x04\x00\x00\x00\x00\x00", "version 4.0"},
		{"negative extent", npy("|u1", "(-1,)", ""), "lacks a valid"},
		{"vast and empty", npy("|u1", "(0, 9999999999, 9999999999)", ""), "no array can have its shape"},
		{"short", npy("<u2", "(2,)", "abc"), "takes 4 bytes, but 3 follow"},
		{"two arrays", npy("|u1", "(1,)", "ab"), "goes on for 1 byte after"},
		{"short gzip", zipped(npy("|u1", "(1,)", "a"))[:30], "gzip data is damaged"},
	} {
		t.Run(c.name, func(t *testing.T) { expect(t, outcome(data.ReadNPY[uint8](file(t, c.content))), c.want) })
	}
}

func TestLossNamesBothTypes(t *testing.T) {
	expect(t, outcome(data.ReadNPY[int32](fromNumPy("f8"))),
		"holds float64, and int32 cannot hold its element 0, which is -1.5; write ReadNPY[float64], and then gpunb.Convert[int32]")
	expect(t, outcome(data.ReadNPY[int32](fromNumPy("f2"))), "holds float16 … ReadNPY[float32]")
	expect(t, outcome(data.ReadNPY[float64](fromNumPy("c8"))), "which is (1-2i); write ReadNPY[complex64]")
	expect(t, outcome(data.ReadNPY[bool](fromNumPy("u1"))), "bool cannot hold its element 1, which is 2")
	expect(t, outcome(data.ReadNPY[complex64](fromNumPy("i1"))), "[(-128+0i) (-2+0i) (127+0i)]")
}

func exactly[T gpunb.Number](x T) *big.Float {
	switch half := 0.5; {
	case T(half) != 0:
		return big.NewFloat(float64(x))
	case x < 0:
		return new(big.Float).SetInt64(int64(x))
	}
	return new(big.Float).SetUint64(uint64(x))
}

func convertsIfExact[To, From gpunb.Number](t *testing.T, path string, x From) {
	t.Helper()
	a, err := data.ReadNPY[To](path)
	if fits := exactly(To(x)).Cmp(exactly(x)) == 0; fits != (err == nil) || fits && a.Download()[0] != To(x) {
		t.Errorf("%T %[1]v as %T: %s", x, To(0), outcome(a, err))
	}
}

func convertEach[From gpunb.Number](t *testing.T, values ...From) {
	for _, x := range values {
		path := filepath.Join(t.TempDir(), "a.npy")
		must(t, data.WriteNPY(path, gpunb.Upload([]From{x})))
		convertsIfExact[int8](t, path, x)
		convertsIfExact[uint8](t, path, x)
		convertsIfExact[int32](t, path, x)
		convertsIfExact[int64](t, path, x)
		convertsIfExact[uint64](t, path, x)
		convertsIfExact[float32](t, path, x)
		convertsIfExact[float64](t, path, x)
	}
}

func TestNPYConvertsJustWhenNothingIsLost(t *testing.T) {
	convertEach[int16](t, -129, -128, -1, 0, 127, 128, 255, 256)
	convertEach[int64](t, math.MinInt64, math.MaxInt64, 1<<24, 1<<24+1, 1<<53, -(1<<53 + 1))
	convertEach[uint64](t, 1<<63, math.MaxUint64)
	convertEach(t, 0.1, 0.5, -1, 1e300, 1e-300, 0x1p63, -0x1p63, 0x1p64, math.Inf(1), math.Copysign(0, -1))
}

func TestLargeArraysPassInPieces(t *testing.T) {
	const rows, cols = 601, 499
	a := gpunb.Iota[int32](rows*cols).Reshape(rows, cols)
	for _, name := range []string{"a.npy", "a.npy.gz"} {
		path := filepath.Join(t.TempDir(), name)
		must(t, data.WriteNPY(path, a))
		if packed := strings.HasPrefix(contentOf(t, path), "\x1f\x8b"); packed != (name == "a.npy.gz") {
			t.Errorf("%s is compressed: %v", name, packed)
		}
		back, err := data.ReadNPY[int](path)
		must(t, err)
		must(t, gpunb.Compare(back, a).Err())
	}

	path := filepath.Join(t.TempDir(), "a.npy")
	must(t, data.WriteNPY(path, a))
	fortran, err := data.ReadNPY[int32](file(t, strings.Replace(contentOf(t, path), "False", "True ", 1)))
	must(t, err)
	for i, x := range fortran.Download() {
		if want := i%cols*rows + i/cols; int(x) != want {
			t.Fatalf("element %d is %d, want %d", i, x, want)
		}
	}
}

func TestWriteReplacesInOneStep(t *testing.T) {
	dir := t.TempDir()
	path, link, old := filepath.Join(dir, "a.npy"), filepath.Join(dir, "link"), filepath.Join(dir, "old")
	must(t, os.WriteFile(path, []byte("old"), 0o600))
	must(t, os.Symlink(path, link))
	must(t, os.Link(path, old))

	freed := gpunb.Iota[int](3)
	freed.Free()
	if err := gpunb.Try(func() { _ = data.WriteNPY(path, freed) }); !errors.Is(err, gpunb.ErrFreed) || contentOf(t, path) != "old" {
		t.Errorf("a freed array gave %v, and left %q", err, contentOf(t, path))
	}

	must(t, data.WriteNPY(link, gpunb.Iota[int](5).Slice(1, 4)))
	expect(t, outcome(data.ReadNPY[int](path)), "[1 2 3]")
	info, err := os.Stat(path)
	must(t, err)
	names, err := fs.Glob(os.DirFS(dir), "*")
	must(t, err)
	if contentOf(t, old) != "old" || info.Mode() != 0o600 || !slices.Equal(names, []string{"a.npy", "link", "old"}) {
		t.Errorf("the old file has %q, the new one mode %v, and the folder %v", contentOf(t, old), info.Mode(), names)
	}
}
