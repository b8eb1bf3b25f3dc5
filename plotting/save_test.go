package plotting

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/recorder"
)

func saved(t *testing.T, chart *Chart, name string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := chart.Save(path); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestSaveWritesTheFormatOfTheName(t *testing.T) {
	chart := Timeline([]Span{{Lane: strings.Join(awkwardNames, " "), Name: awkwardNames[3] + awkwardNames[4], End: ms}})
	for name, mark := range map[string]string{"a.svg": "<svg", "a.PDF": "%PDF"} {
		if !bytes.Contains(saved(t, chart, name), []byte(mark)) {
			t.Errorf("%s lacks %q", name, mark)
		}
	}
	picture, err := png.Decode(bytes.NewReader(saved(t, chart, "a.png")))
	if err != nil {
		t.Fatal(err)
	}
	if size := picture.Bounds().Size(); size.X != 1440 || size.Y != int(chart.height.Dots(192)+0.5) {
		t.Errorf("a chart of height %v has %v pixels", chart.height, size)
	}
}

func TestASavedChartKeepsItsNotes(t *testing.T) {
	if svg := saved(t, chartOf(), "a.svg"); !bytes.Contains(svg, []byte("There are no timings to draw.")) {
		t.Errorf("got %s", svg)
	}
}

func TestAFailedSaveLeavesTheOldFile(t *testing.T) {
	for name, chart := range map[string]*Chart{"a.svg": undrawable(), "a.pdf": undrawable(), "a.txt": chartOf()} {
		folder := t.TempDir()
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
			t.Fatal(err)
		}
		err := chart.Save(path)
		data, _ := os.ReadFile(path)
		if files, _ := os.ReadDir(folder); err == nil || !strings.Contains(err.Error(), name) || string(data) != "old" || len(files) != 1 {
			t.Errorf("error %v left %q, among %v", err, data, files)
		}
	}
	if err := chartOf().Save(filepath.Join(t.TempDir(), "missing", "a.svg")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestSaveWritesThroughALinkAndKeepsTheMode(t *testing.T) {
	target, link := filepath.Join(t.TempDir(), "target"), filepath.Join(t.TempDir(), "link.svg")
	if err := errors.Join(os.WriteFile(target, nil, 0o600), os.Symlink(target, link), chartOf().Save(link)); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(target); err != nil || info.Size() == 0 || info.Mode() != 0o600 {
		t.Errorf("got %+v, %v", info, err)
	}
}

func TestLettersThatAFormatLacksAreStillDrawn(t *testing.T) {
	for _, test := range []struct {
		encode   func(font.Face, rune) string
		strings  []string
		outlines int
	}{
		{inCodePage, []string{"1 \xb5s\x85", "92", "63"}, 1},
		{inFont, []string{"1 µs…Ж", "92", "63"}, 0},
	} {
		var page recorder.Canvas
		letterer{&page, test.encode}.FillString(font.DefaultCache.Lookup(textStyle(10).Font, 10), vg.Point{}, "1 µs…Ж排")
		var texts []string
		outlines := 0
		for _, action := range page.Actions {
			switch action := action.(type) {
			case *recorder.FillString:
				texts = append(texts, action.String)
			case *recorder.Fill:
				outlines++
			}
		}
		if !slices.Equal(texts, test.strings) || outlines != test.outlines {
			t.Errorf("got %q and %d outlines, want %q and %d", texts, outlines, test.strings, test.outlines)
		}
	}
}

func TestAPDFGetsPlainColoursAndAnUprightImage(t *testing.T) {
	var page recorder.Canvas
	pdf := mendedPDF{&page}
	pdf.SetColor(veil(color.RGBA{0, 100, 200, 255}, 0.2))
	if _, g, b, a := page.Actions[0].(*recorder.SetColor).Color.RGBA(); g>>8 != 100 || b>>8 != 200 || a>>8 != 51 {
		t.Errorf("got green %d, blue %d and opacity %d", g>>8, b>>8, a>>8)
	}
	pdf.DrawImage(rectangle(0, 10, 5, 30), image.NewGray(image.Rect(0, 0, 1, 1)))
	move, flip := page.Actions[3].(*recorder.Translate), page.Actions[4].(*recorder.Scale)
	if top := move.Point.Y + 10*vg.Length(flip.Y); top != 30 {
		t.Errorf("the image's first row, which a PDF draws at height 10, goes to %v", top)
	}
}

func TestAnImageIsSavedWithRowZeroAtTheTop(t *testing.T) {
	rows := slices.Collect(slices.Chunk(append(slices.Repeat([]int{1}, 200), make([]int, 200)...), 20))
	picture, err := png.Decode(bytes.NewReader(saved(t, Image(rows), "a.png")))
	if err != nil {
		t.Fatal(err)
	}
	size := picture.Bounds().Size()
	if top, bottom := picture.At(size.X/2, size.Y/4), picture.At(size.X/2, size.Y*3/4); top != heatColours[heatLevel(1)] || bottom != heatColours[0] {
		t.Errorf("got %v over %v", top, bottom)
	}
}
