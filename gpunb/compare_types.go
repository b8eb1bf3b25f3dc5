package gpunb

import (
	"reflect"
	"slices"
	"strings"

	"github.com/gpunb/gpunb/internal/cvalue"
	"github.com/gpunb/gpunb/internal/display"
)

// unfoldToMatch turns fixed arrays in the elements of one side into dimensions, until its elements are as
// small as the other side's: a [2][2]float32 is two pairs beside structs of two floats, and 2 × 2 beside floats.
func unfoldToMatch(got, want display.Array) (g, w display.Array) {
	for {
		switch excess := len(scalarFields(got.Elem, 0)) - len(scalarFields(want.Elem, 0)); {
		case excess >= 0 && arrayDepth(got.Elem) > arrayDepth(want.Elem) && (excess > 0 || got.Elem.Len() == 1):
			got = unfold(got)
		case excess <= 0 && arrayDepth(want.Elem) > arrayDepth(got.Elem) && (excess < 0 || want.Elem.Len() == 1):
			want = unfold(want)
		default:
			return got, want
		}
	}
}

func arrayDepth(t reflect.Type) int {
	if t.Kind() != reflect.Array {
		return 0
	}
	return 1 + arrayDepth(t.Elem())
}

// unfold makes a last dimension of a's elements, which are fixed arrays.
func unfold(a display.Array) display.Array {
	inner, width := a, a.Elem.Len()
	inner.Elem, inner.Shape = a.Elem.Elem(), append(slices.Clone(a.Shape), width)
	inner.Read = func(dst reflect.Value, first int) {
		skipped := first % width
		rows := a.Buffer((skipped + dst.Len() + width - 1) / width)
		a.Read(rows, first/width)
		copy(cvalue.Bytes(dst), cvalue.Bytes(rows)[skipped*int(inner.Elem.Size()):])
	}
	return inner
}

// misplacedField names a field that both types have, but not in the same place, or returns "".
// Scalars are paired by position, which would then compare it with a different field.
func misplacedField(got, want reflect.Type) string {
	gotFields, wantFields := scalarFields(got, 0), scalarFields(want, 0)
	// A name may recur in nested structs, so one side may use it in more places than the other.
	onlyInGot, onlyInWant := map[string]bool{}, map[string]bool{}
	for i := range min(len(gotFields), len(wantFields)) {
		g, w := gotFields[i].names, wantFields[i].names
		for _, name := range slices.Concat(g, w) {
			same := func(other string) bool { return strings.EqualFold(name, other) }
			key := strings.ToLower(name)
			onlyInGot[key] = onlyInGot[key] || !slices.ContainsFunc(w, same)
			onlyInWant[key] = onlyInWant[key] || !slices.ContainsFunc(g, same)
			if onlyInGot[key] && onlyInWant[key] {
				return name
			}
		}
	}
	return ""
}
