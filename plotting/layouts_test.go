package plotting

import (
	"math"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb/task"
)

func TestFieldsAndPaddingFillTheStructsOnce(t *testing.T) {
	l := task.LayoutOf[particle]()
	covered, padded := make([]int, 3*l.Size), 0
	for _, c := range arrayOfStructs(l, 3).cells {
		for i := range c.size {
			covered[c.address+i]++
		}
		if c.field == padding {
			padded += c.size
		}
	}
	for address, times := range covered {
		if times != 1 {
			t.Errorf("byte %d is drawn %d times", address, times)
		}
	}
	if want := 3 * (l.Size - 1 - 8 - 2 - 4 - 4); padded != want {
		t.Errorf("got %d bytes of padding, want %d", padded, want)
	}
}

func TestALargeLayoutIsCutWithANote(t *testing.T) {
	for _, l := range []task.Layout{task.LayoutOf[[1024]byte](), {Size: 1 << 40, Fields: []task.Field{{Size: 1 << 39}}}} {
		if markup, text := Layouts(l).Display(); !strings.Contains(text, "only 20 of") || len(markup) > largestSVG {
			t.Errorf("got %d bytes and\n%s", len(markup), text)
		}
	}
}

func TestAnImpossibleLayoutIsRefused(t *testing.T) {
	for _, fields := range [][]task.Field{nil, {{}}, {{Offset: -1, Size: 1}}, {{Offset: 6, Size: 4}}, {{Offset: math.MaxInt, Size: 4}}} {
		wantRefusal(t, func() { Layouts(task.Layout{Size: 8, Fields: fields}) }, "task.LayoutOf")
	}
}
