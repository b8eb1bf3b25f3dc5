package parallel

import (
	"slices"
	"testing"
)

func TestEachGivesEveryItemToItsPartOnce(t *testing.T) {
	for _, parts := range []int{1, 2, 3, 7, 40} {
		for range 200 {
			const n = 21
			visits := make([]int, n)
			Each(n, parts, func(part, lo, hi int) {
				if lo != n*part/parts {
					t.Errorf("part %d of %d starts at %d", part, parts, lo)
				}
				for i := lo; i < hi; i++ {
					visits[i]++
				}
			})
			if !slices.Equal(visits, slices.Repeat([]int{1}, n)) {
				t.Fatalf("%d parts made the visits %v", parts, visits)
			}
		}
	}
}
