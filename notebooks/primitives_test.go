package notebooks_test

import (
	"math"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

const primitivesLesson = "04_primitives.ipynb"

// A picture's text gives each output with the inputs that reach it.
var primitivesShows = []shown{
	{"func plainCompact", 1, 0, []string{"kept 3 7 5 2"}},
	{"type picture", 2, 0, []string{"Compact: 3←( 3 ) 7←( 7 ) 5←( 5 ) 2←( 2 )", "Backward: 2←( 2 ) 5←( 5 )"}},
	{"func plainGather", 2, 0, []string{"6←( 6 ) 5←( 5 ) 5←( 5 )", "4←( 4 ) 2←( 2 ) 0←( ) 6←( 6 )", "index[1] is 8"}},
	{"func plainHistogram", 2, 0, []string{"2←( 1 2 ) 3←( 3 4 5 ) 2←( 7 6 )", "ArgSort: 1←( 1 ) 2←( 2 )"}},
	{"inFloats", 2, 0, []string{"VecSub 1 -1 2 5 1 5 -2 2", "VecDiv 1 0 2 3 1 2 0 1", "then VecDiv 1.5 0.5 2 3.5 1.25"}},
	{"func fold", 3, 0, []string{"round 3: 37←( 14 23 )", "Reduce: 37", "the plain loop gives 1087937"}},
	{"func plainScan", 3, 0, []string{"Scan: 3←( 3 ) 4←( 3 1 )", "Exclusive: 0←( ) 3←( 3 )", "8←( 2 6 ) 6←( 6 )"}},
	{"func plainSegmentedScan", 3, 0, []string{"8←( 3 1 4 ) 7←( 7 ) 5←( 5 )", "Backward: 8←( 3 1 4 )", "15←( 3 1 4 7 ) 5←( 5 )"}},
	{"func plainSpMV", 1, 0, []string{"33←( 2×3 3×9 ) 20←( 5×4 ) 0←( )"}},
	{"func encode", 2, 0, []string{"toEnd 3 2 1 2 1 1 5 4 3 2 1 2 1 3 2 1", "values 7 2 5 0 7 4", "lengths 3 2 1 5 2 3"}},
	{"func decode", 1, 0, []string{"starts 0 3 5 6 11 13", "run 0 0 0 1 1 2 3 3 3 3 3 4 4 5 5 5"}},
	{"func mandelbrot", 3, 0, []string{"1,048,576 elements equal"}},
	{"func web", 1, 0, []string{"499159 links", "in bins of 100 99566 221 62"}},
	{"func linkMatrix", 0, 0, []string{"4.99 a row", "with 3,441"}},
	{"func pageRank", 1, 0, []string{"the ranks add up to 100000", "links to it 3441 2767 2211 2184 2280 414 2649"}},
	{"change this line", 0, 1, []string{"want 17 12 23 18"}},
}

func TestPrimitivesLessonOutputs(t *testing.T) {
	cells := lesson(t, primitivesLesson).Cells
	wantShown(t, cells, primitivesShows)
	for source, arrows := range map[string]int{
		"type picture": 4 + 4, "func plainGather": 8 + 7, "func plainHistogram": 7 + 8, "func fold": 8 + 4 + 2,
		"func plainScan": 0, "func plainSegmentedScan": 0, "func plainSpMV": 0, // these have rows instead
	} {
		wantIn(t, cellWith(t, cells, source).HTML, "image/svg+xml")
		wantArrows(t, cellWith(t, cells, source), arrows)
	}
	wantIn(t, cellWith(t, cells, "func pageRank").Plain, gpunb.Default().Name())

	_, after, _ := strings.Cut(cellWith(t, cells, "func fold").Plain, "Reduce gives ")
	if sum, _, _ := strings.Cut(after, ","); math.Abs(parseNumber(t, sum)-1e6) > 1000 {
		t.Errorf("the lesson says that Reduce is accurate, but it gives %s for a million", sum)
	}
}
