package data_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/data"
)

const (
	banner    = "%%MatrixMarket matrix "
	general   = banner + "coordinate real general\n"
	symmetric = banner + "coordinate real symmetric\n"
	skew      = banner + "coordinate integer skew-symmetric\n"
)

func readMatrix[T gpunb.Number](path string, with ...data.Option) string {
	m, err := data.ReadMatrixMarket[T](path, with...)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(dense(m))
}

func TestMatricesAsSciPyReadsThem(t *testing.T) {
	paths, _ := filepath.Glob("testdata/market/*.mtx")
	if len(paths) != 15 {
		t.Fatalf("found %v", paths)
	}
	for _, path := range paths {
		want, err := data.ReadNPY[float64](strings.TrimSuffix(path, "mtx") + "npy")
		must(t, err)
		m, err := data.ReadMatrixMarket[float64](path)
		must(t, err)
		if got := slices.Concat(dense(m)...); !slices.Equal(m.Shape(), want.Shape()) || !slices.Equal(got, want.Download()) {
			t.Errorf("%s: got %v, want %v", path, got, want.Download())
		}
	}
}

func TestOneMatrixHoweverItIsSaved(t *testing.T) {
	for layout, text := range map[string]string{
		"clean":      general + "2 3 3\n1 1 1500\n1 3 -0.25\n2 2 7\n",
		"unsorted":   general + "2 3 3\n2 2 7\n1 3 -0.25\n1 1 1500\n",
		"duplicates": general + "2 3 4\n2 2 3\n1 1 1500\n1 3 -0.25\n2 2 4\n",
		"comments":   "Our matrix\n\n" + general + "% by Zoë\n%\n\n2 3 3\n1 1 1500 % first\n\n% more\n1 3 -0.25\n2 2 7\n",
		"Fortran":    general + "   2   3   3\n   1   1  0.15D+04\n   1   3 -.25d0\n   2   2  7.\n",
		"tabs":       general + "2\t3\t3 \n1\t1\t1500\n1\u00a03\u00a0-0.25\n2\t2\t7\n",
		"commas":     general + "2 3 3\n1 1 1500,0\n1 3 -0,25\n2 2 7,000\n",
		"one %":      general[1:] + "2 3 3\n1 1 1500\n1 3 -0.25\n2 2 7\n",
		"array":      banner + "array real general\n2 3\n1500\n0\n0\n7\n-0.25\n0\n",
	} {
		for form, content := range savedForms(t, text) {
			if got := readMatrix[float32](file(t, content)); got != "[[1500 0 -0.25] [0 7 0]]" {
				t.Errorf("%s, %s: %s", layout, form, got)
			}
		}
	}
}

var marketCases = []struct{ name, content, want string }{
	{"no entries", general + "2 1 0\n", "[[0] [0]]"},
	{"no rows", general + "0 0 0\n", "[]"},
	{"upper half", symmetric + "2 2 2\n1 2 5\n2 2 1\n", "[[0 5] [5 1]]"},
	{"either half", skew + "3 3 2\n1 2 5\n3 1 1\n", "[[0 5 -1] [-5 0 0] [1 0 0]]"},
	{"both halves", symmetric + "2 2 2\n1 2 5\n2 1 5\n", "both (2, 1) and (1, 2) … general"},
	{"skew diagonal", skew + "2 2 1\n1 1 5\n", "line 3 … diagonal"},
	{"no opposite", skew + "2 2 1\n2 1 -128\n", `the opposite of "-128" is out of the range of int8`},
	{"not square", symmetric + "2 3 0\n", "square"},
	{"complex", banner + "coordinate complex general\n1 1 0\n", "complex"},
	{"hermitian", banner + "coordinate complex hermitian\n1 1 0\n", "hermitian"},
	{"vector", "%%MatrixMarket vector coordinate real general\n", `"vector"`},
	{"array pattern", banner + "array pattern general\n", "cannot be a pattern"},
	{"no banner", "1 1 1\n1 1 1\n", "lacks the first line"},
	{"short banner", banner + "coordinate real\n", "4 words"},
	{"no size", general, "ends before"},
	{"bad size", general + "2 2\n", "line 2 … rows, columns and entries"},
	{"negative size", general + "2 -2 0\n", "rows, columns and entries"},
	{"too wide", general + "1 2147483648 0\n", "2147483647"},
	{"too few", general + "2 2 2\n1 1 1\n", "line 2 claims 2 entries, but the file ends after 1"},
	{"too many", general + "2 2 1\n1 1 1\n2 2 1\n", "line 4 … after the 1 entry"},
	{"from 0", general + "2 2 1\n0 1 1\n", "line 3 … count from 1"},
	{"outside", general + "2 2 1\n1 3 1\n", "column 3 is outside"},
	{"bad index", general + "2 2 1\n1.5 1 1\n", "whole numbers"},
	{"no value", general + "2 2 1\n1 1\n", "a row, a column and a value"},
	{"value in a pattern", banner + "coordinate pattern general\n2 2 1\n1 1 5\n", "a row and a column"},
	{"fraction", general + "1 1 1\n1 1 1.5\n", `line 3: "1.5" is not a whole number`},
	{"overflow", general + "1 1 1\n1 1 2D2\n", "out of the range of int8"},
	{"two ways", general + "1 1 1\n1 1 1,000\n", "DecimalComma"},
	{"tar", zipped(strings.Repeat("\x00", 257) + "ustar\x0000"), "tar archive"},
}

func TestMarketCases(t *testing.T) {
	for _, c := range marketCases {
		t.Run(c.name, func(t *testing.T) { expect(t, readMatrix[int8](file(t, c.content)), c.want) })
	}
	expect(t, readMatrix[int8](file(t, general+"1 1 1\n1 1 1,000\n"), data.DecimalComma), "[[1]]")
	expect(t, readMatrix[uint8](file(t, skew+"2 2 1\n2 1 1\n")), "the opposite")
}

func TestArrayFileKeepsNoZeros(t *testing.T) {
	m, err := data.ReadMatrixMarket[int](file(t, banner+"array integer general\n2 2\n0\n3\n0\n0\n"))
	must(t, err)
	if m.NonZeros() != 1 {
		t.Errorf("it has %d entries", m.NonZeros())
	}
}
