package gpunb_test

import (
	"encoding/base64"
	"image/png"
	"regexp"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

// The matrix has a diagonal in its upper half, and many nonzeros in the corner at the end of its last row.
func TestSparseShowsWhereItsNonZerosAre(t *testing.T) {
	const size, inCorner = 1 << 19, 300_000
	csr := csrMatrix[uint8]{cols: size, rowStarts: []int{0}}
	for row := range size {
		if row < size/2 {
			csr.colIndex = append(csr.colIndex, row)
		}
		for i := 0; row == size-1 && i < inCorner; i++ {
			csr.colIndex = append(csr.colIndex, i%100)
		}
		csr.rowStarts = append(csr.rowStarts, len(csr.colIndex))
	}
	csr.values = make([]uint8, len(csr.colIndex))
	m := csr.upload(gpunb.On(gpunb.CPU()))
	wantText(t, m.String(), "524,288 × 524,288 sparse uint8 with 562,144 nonzeros on cpu")
	html, text := m.Display()
	wantText(t, text, "row 524,287, with 300,000", "Empty rows   262,143", "a cell is 32,768 × 32,768 elements",
		"\n  · ● · · · · · · · · · · · · · ·\n", "\n  ● · · · · · · · · · · · · · · ·\n  a cell")
	wantText(t, html, "a cell is 8,192 × 8,192 elements; the fullest has 300,000 nonzeros")

	encoded := regexp.MustCompile(`base64,([^"]*)"`).FindStringSubmatch(html)[1]
	picture, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	if err != nil {
		t.Fatal(err)
	}
	cell := picture.Bounds().Dx() / 64
	for y := range 64 {
		for x := range 64 {
			_, _, _, opacity := picture.At(x*cell, y*cell).RGBA()
			if corner := x == 0 && y == 63; (opacity > 0) != (corner || x == y && y < 32) || (opacity == 0xffff) != corner {
				t.Errorf("the cell in row %d and column %d has opacity %d", y, x, opacity)
			}
		}
	}
}

func TestSparseIsNeverMoreThanFull(t *testing.T) {
	_, text := gpunb.NewSparse(1, 1, []int{0, 3}, []int{0, 0, 0}, []int{1, 2, 3}).Display()
	wantText(t, text, "3 (3 a row, so some share a place)")
}

func TestSparseOfAnyShapeShows(t *testing.T) {
	onCPU := gpunb.On(gpunb.CPU())
	for _, rows := range []int{0, 1, 16, 17, 65, 5000} {
		for _, cols := range []int{0, 1, 16, 17, 65, 1<<31 - 1} {
			csr, marks := csrMatrix[int]{cols: cols, rowStarts: make([]int, rows+1)}, 0
			if rows > 0 && cols > 0 {
				csr.rowStarts[rows], csr.colIndex, csr.values, marks = 1, []int{cols - 1}, []int{7}, 1
			}
			if _, text := csr.upload(onCPU).Display(); strings.Count(text, "●") != marks || strings.Count(text, "\n") > 22 {
				t.Errorf("%d × %d shows as\n%s", rows, cols, text)
			}
		}
	}
}
