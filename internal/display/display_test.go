package display

import (
	"encoding/base64"
	"image"
	"image/png"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"
	"pgregory.net/rapid"
)

func named(name string, slice any) Array {
	a := FromSlice(reflect.ValueOf(slice))
	a.Name = name
	return a
}

// counting is an array of any shape whose elements are their own indices. It adds what is read of it to read.
func counting(read *int, shape ...int) Array {
	a := Array{Where: "test", Elem: reflect.TypeFor[int](), Shape: shape}
	a.Read = func(dst reflect.Value, first int) {
		if dst.Len() == 0 || first < 0 || first+dst.Len() > a.Len() {
			panic("read outside the array")
		}
		*read += dst.Len()
		for i := range dst.Len() {
			dst.Index(i).SetInt(int64(first + i))
		}
	}
	return a
}

func elements(t rapid.TB, markup, tag string) []*html.Node {
	t.Helper()
	root, err := html.Parse(strings.NewReader(markup))
	if err != nil {
		t.Fatal(err)
	}
	var found []*html.Node
	for n := range root.Descendants() {
		if n.Type == html.ElementNode && (tag == "" || n.Data == tag) {
			found = append(found, n)
		}
	}
	return found
}

func attribute(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func textOf(n *html.Node) (text string) {
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			text += d.Data
		}
	}
	return text
}

func TestText(t *testing.T) {
	type point struct {
		X float32
		_ int8
		n int8
	}
	var read int
	for name, c := range map[string]struct {
		got  Block
		want string
	}{
		"special floats": {Strips(named("x", []float64{math.NaN(), math.Inf(-1), 0.123456, 1e-9, 1234.5678, 1e8})), `
     0     1       2      3       4          5
x  NaN  -Inf  0.1235  1e-09  1234.6  100000000  6 × float64 · Go slice`},
		"differing lengths": {Strips(named("a", []int{5, 6, 7}), named("b", [1]bool{true}), named("c", []int8(nil))), `
      0  1  2
a     5  6  7  3 × int · Go slice
b  true        1 × bool · Go array
c              empty: 0 × int8 · Go slice`},
		"a row for each field": {Strips(named("p", []point{{X: 0.5, n: 1}, {X: 2, n: -1}})), `
       0   1
p.X  0.5   2  2 × display.point · Go slice
p.n    1  -1`},
		"elements that print themselves": {Strips(named("", []time.Duration{time.Second})), `
 0
1s  1 × time.Duration · Go slice`},
		"ragged rows": {Strips(named("", [][]int{{1}, {2, 3}})), `
  0      1
[1]  [2 3]  2 × []int · Go slice`},
		"grid": {Grids(named("m", [][]int{{1, 2}, {30, 4}})), `
m  2 × 2 × int · Go slice
    0  1
0   1  2
1  30  4`},
		"planes": {Grids(counting(&read, 2, 5, 1, 1)), `
2 × 5 × 1 × 1 × int · test
[0, 0, :, :]
   0
0  0
[0, 1, :, :]
   0
0  1
[0, 2, :, :]
   0
0  2
… 6 more planes
[1, 4, :, :]
   0
0  9`},
		"differences": {Differences(named("got", []int{0, 1, 2, 3, 4, 9, 6, 7, 8, 9}), named("want", between(0, 10)), []int{5}), `
      …  3  4   5  6  7  …
 got  …  3  4  *9  6  7  …
want  …  3  4   5  6  7  …`},
		"card": {Card(Good, "Title", "more", Facts("a", "1\n2", "none", "", "long", "3"), Folded("hidden", Code("x"))), `
Title · more
  a     1
        2
  long  3`},
	} {
		if diff := cmp.Diff(c.want[1:], c.got.Text); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestStripsPutEveryValueUnderItsIndex(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lengths := rapid.SliceOfN(rapid.OneOf(rapid.IntRange(0, 70), rapid.IntRange(0, 1<<40)), 1, 5).Draw(t, "lengths")
		var read int
		var arrays []Array
		for _, n := range lengths {
			arrays = append(arrays, counting(&read, n))
		}
		rows := elements(t, Strips(arrays...).HTML, "tr")
		if read > 64*len(lengths) {
			t.Fatalf("read %d elements", read)
		}
		if slices.Max(lengths) == 0 {
			return
		}
		header := slices.Collect(rows[0].ChildNodes())
		for r, n := range lengths {
			var shown []int
			for c, cell := range slices.Collect(rows[1+r].ChildNodes())[1:len(header)] {
				label, value := textOf(header[1+c]), textOf(cell)
				i, err := strconv.Atoi(label)
				if err != nil {
					continue
				}
				want := ""
				if i < n {
					want, shown = label, append(shown, i)
				}
				if value != want {
					t.Fatalf("row %d has %q under index %d", r, value, i)
				}
			}
			if n > 0 && (shown[0] != 0 || shown[len(shown)-1] != n-1) || slices.Max(lengths) <= alwaysWhole && len(shown) != n {
				t.Fatalf("of %d elements, only %v are shown", n, shown)
			}
		}
	})
}

func TestGridsReadLittleAndShowTheLastElement(t *testing.T) {
	for _, shape := range [][]int{{1, 1}, {16, 16}, {33, 9}, {1 << 30, 3}, {2, 1 << 30}, {1 << 20, 1 << 20}, {50, 60, 70}} {
		var read int
		a := counting(&read, shape...)
		if text := Grids(a).Text; !strings.Contains(text+"\n", " "+strconv.Itoa(a.Len()-1)+"\n") || read > 40_000 {
			t.Errorf("shape %v: read %d elements and drew\n%s", shape, read, text)
		}
	}
}

func TestHeatMapPlacesLowHighAndNaN(t *testing.T) {
	rows := make([][]float64, 300)
	for r := range rows {
		rows[r] = make([]float64, 600)
	}
	rows[0][0], rows[0][599], rows[299][599] = -math.MaxFloat64, math.MaxFloat64, math.NaN()
	drawn := Grids(named("", rows))
	source := strings.TrimPrefix(attribute(elements(t, drawn.HTML, "img")[0], "src"), "data:image/png;base64,")
	decoded, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(source)))
	if err != nil {
		t.Fatal(err)
	}
	picture := decoded.(*image.Paletted)
	right, bottom := picture.Rect.Dx()-1, picture.Rect.Dy()-1
	got := []uint8{picture.ColorIndexAt(0, 0), picture.ColorIndexAt(0, bottom), picture.ColorIndexAt(right, 0), picture.ColorIndexAt(right, bottom)}
	if want := []uint8{0, levels / 2, levels - 1, levels}; !slices.Equal(got, want) {
		t.Errorf("the corners have colours %v, want %v", got, want)
	}
	if ratio := float64(right) / float64(bottom); math.Abs(ratio-2) > 0.1 {
		t.Errorf("a 300 × 600 matrix is drawn %.2f times as wide as high", ratio)
	}
	if !strings.Contains(drawn.Text, "in a sample of") || !strings.Contains(drawn.Text, "NaN or Inf") {
		t.Errorf("the text does not admit to sampling and NaN:\n%s", drawn.Text)
	}
}

func TestShadeDeepensWithSize(t *testing.T) {
	var shades []string
	for _, cell := range elements(t, Strips(named("", []float64{-8, 0, 4, 8, math.NaN()})).HTML, "td") {
		if _, shade, ok := strings.Cut(attribute(cell, "style"), "background-color:"); ok {
			shades = append(shades, shade)
		}
	}
	want := []string{Notice.tint(0.56), Neutral.tint(0.06), Neutral.tint(0.31), Neutral.tint(0.56), Bad.tint(0.5)}
	if !slices.Equal(shades, want) {
		t.Errorf("got shades %v, want %v", shades, want)
	}
}

// hostileText would run as a script, or be typeset by MathJax, if it were not escaped.
const hostileText = `"><script>$x$</script><i onclick='`

// requireInert checks that markup shows hostileText as text.
func requireInert(t *testing.T, markup string) {
	t.Helper()
	body := elements(t, markup, "body")[0]
	if !strings.Contains(attribute(body.FirstChild, "class"), "mathjax_ignore") || body.FirstChild != body.LastChild {
		t.Errorf("this is not hidden from MathJax: %s", markup)
	}
	if !strings.Contains(markup, html.EscapeString(hostileText)) {
		t.Errorf("this has lost the text: %s", markup)
	}
	for _, n := range elements(t, markup, "") {
		if slices.Contains([]string{"script", "i", "style"}, n.Data) || attribute(n, "onclick") != "" {
			t.Errorf("this has a <%s> element: %s", n.Data, markup)
		}
	}
}

func TestUserTextStaysText(t *testing.T) {
	const text = hostileText
	words := Array{Name: text, Where: text, Elem: reflect.TypeFor[string](), Shape: []int{1, 1}}
	words.Read = func(dst reflect.Value, _ int) { dst.Index(0).SetString(text + text) }
	table := Table{Header: []Cell{{Text: text, Detail: text}}, Rows: [][]Cell{{{Text: text, Bar: 1}}}}
	for _, markup := range []string{
		Caption(text).HTML, Note(text).HTML, Code(text).HTML, Value(text, text).HTML, Folded(text, Block{}).HTML,
		Card(Bad, text, text).HTML, table.Block().HTML, Strips(words).HTML, Grids(words).HTML,
		Differences(words, words, []int{0}).HTML, Picture("image/png", nil, text, 1),
	} {
		requireInert(t, markup)
	}
}
