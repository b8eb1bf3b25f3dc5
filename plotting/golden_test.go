package plotting

import (
	"encoding/base64"
	"flag"
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the pictures in testdata")

// checkGolden compares the chart as it is saved, notes included, with testdata/name.svg.
//
// Pixels differ between processors, so the picture is kept as SVG, which a browser shows and a diff explains.
func checkGolden(t *testing.T, name string, chart *Chart) {
	t.Helper()
	svg, err := encodeSVG(chart.withNotes())
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join("testdata", name+".svg")
	if *update {
		if err := os.WriteFile(path, svg, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if difference := firstDifference(withPixelSums(t, svg), withPixelSums(t, want)); difference != "" {
		t.Errorf("%s: %s\nIf the change is meant, run this test with -update and look at the picture.", path, difference)
	}
}

var embeddedPNG = regexp.MustCompile(`base64,[^"]*`)

// withPixelSums puts a checksum of its pixels in place of each image, since releases of Go compress them differently.
func withPixelSums(t *testing.T, svg []byte) string {
	return embeddedPNG.ReplaceAllStringFunc(string(svg), func(text string) string {
		picture, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(text[len("base64,"):])))
		if err != nil {
			t.Fatal(err)
		}
		return fmt.Sprint(crc32.ChecksumIEEE(picture.(*image.Paletted).Pix))
	})
}

var (
	svgNumber   = regexp.MustCompile(`-?\d+(\.\d+)?(e[-+]\d+)?`)
	styleOrText = regexp.MustCompile(`(style=|>).*`)
)

// firstDifference allows coordinates the last digit that fused multiplication can change. Text must be the same.
func firstDifference(got, want string) string {
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if !sameLine(gotLines[i], wantLines[i]) {
			return fmt.Sprintf("line %d is\n%.300s\nwant\n%.300s", i+1, gotLines[i], wantLines[i])
		}
	}
	if len(gotLines) != len(wantLines) {
		return fmt.Sprintf("got %d lines, want %d", len(gotLines), len(wantLines))
	}
	return ""
}

func sameLine(got, want string) bool {
	if styleOrText.FindString(got) != styleOrText.FindString(want) ||
		svgNumber.ReplaceAllString(got, "0") != svgNumber.ReplaceAllString(want, "0") {
		return false
	}
	wantNumbers := svgNumber.FindAllString(want, -1)
	for i, number := range svgNumber.FindAllString(got, -1) {
		x, _ := strconv.ParseFloat(number, 64)
		y, _ := strconv.ParseFloat(wantNumbers[i], 64)
		if math.Abs(x-y) > 0.11 {
			return false
		}
	}
	return true
}

func TestGoldenPicturesAllowOnlyRounding(t *testing.T) {
	const picture = "<text x=\"12.345\" y=\"0\"\n\tstyle=\"fill:#0072B2\">1.5 ms</text>\n<path d=\"M7.5,0\" style=\"fill:none\" />"
	for _, change := range []struct {
		from, to string
		same     bool
	}{
		{"12.345", "12.346", true}, {"M7.5", "M7.4999", true}, {`y="0"`, `y="-1.4e-14"`, true},
		{"12.345", "12.845", false}, {"1.5 ms", "1.6 ms", false}, {"B2", "B3", false}, {"</text>", "</text>\n<g>", false},
	} {
		if same := firstDifference(strings.Replace(picture, change.from, change.to, 1), picture) == ""; same != change.same {
			t.Errorf("with %q for %q the pictures are the same: %v", change.to, change.from, same)
		}
	}
}
