package main

import (
	"fmt"
	"math/bits"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gpunb/gpunb/internal/units"
)

// family is rows that share their data, which takes memory only while they run.
type family struct {
	name    string
	peer    string
	sizes   []int
	targets targets
	rows    func(*round) []row
}

// targets has the least speed over the peer's that we aim for, by size.
type targets map[int]float64

const (
	huge   = 1 << 28
	large  = 1 << 24
	medium = 6_214_149
	small  = 1 << 20
	tiny   = 10_000

	// launchFamily has a table of its own, so it comes last.
	launchFamily = "launch"
)

var families = listFamilies()

func listFamilies() []family {
	usual := []int{huge, large, medium, small, tiny}
	onePass, repeatableFloats := targets{huge: 1.05, large: 0.95, small: 1.1, tiny: 1.1}, targets{huge: 0.85, large: 0.85}
	all := []family{
		{"vecadd", mainPeer, usual, nil, elementwiseRows},
		{"scan/uint32", mainPeer, usual, onePass, uint32s.scanRows},
		{"scan/float32", mainPeer, usual, repeatableFloats, float32s.scanRows},
		{"segmented/uint32", mainPeer, usual, targets{huge: 0.95, large: 0.95}, uint32s.segmentedRows},
		{"segmented/float32", mainPeer, usual, repeatableFloats, float32s.segmentedRows},
		{"multiscan", mainPeer, usual, nil, multiScanRows},
		{"reduce/uint32", mainPeer, usual, targets{huge: 0.95, large: 0.95, small: 1.1, tiny: 1.1}, uint32s.reduceRows},
		{"reduce/float32", mainPeer, usual, repeatableFloats, float32s.reduceRows},
		{"compact/uint32", mainPeer, usual, onePass, uint32s.compactRows},
		{"compact/float32", mainPeer, usual, repeatableFloats, float32s.compactRows},
		{"split", mainPeer, usual, targets{huge: 1.05, small: 1.1, tiny: 1.1}, splitRows},
		{"histogram", mainPeer, usual, nil, histogramRows},
		{"convert", mainPeer, usual, nil, convertRows},

		{"sort/uint32", sortPeer, usual, targets{huge: 1.6, large: 1.3, medium: 1.3, tiny: 2}, uniform.sortRows},
		{"sort/uint64", sortPeer, usual, targets{huge: 2, large: 2}, uniform64.sortRows},
		{"sort/float32", sortPeer, usual, targets{huge: 1.2, medium: 1.2}, unitFloats.sortRows},
		{"sort/normal", sortPeer, usual, targets{huge: 1.2, medium: 1.2}, normalFloats.sortRows},
		{"pairs/uint32", sortPeer, usual, targets{huge: 1.15, medium: 1.15}, uniform.pairRows},
		{"pairs/999", sortPeer, usual, targets{huge: 1.7, medium: 1.7}, upTo999.pairRows},
		{"pairs/999bits", sortPeer, usual, nil, upTo999Hinted.pairRows},
	}
	every, keepUp := []int{huge, large, medium, small, 100_003, tiny, 1000}, targets{}
	for _, n := range every {
		keepUp[n] = 0.95
	}
	for _, in := range otherInputs {
		all = append(all, family{"sort/" + in.kernel, sortPeer, every, keepUp, in.sortRows})
	}
	for _, in := range otherInputs {
		all = append(all, family{"pairs/" + in.kernel, sortPeer, every, keepUp, in.pairRows})
	}
	all = append(all,
		family{"copy/up", mainPeer, []int{huge, medium}, targets{huge: 2.5}, uploadRows},
		family{"copy/down", mainPeer, []int{huge, medium}, targets{huge: 1.8}, downloadRows},
		family{cupyFamily, sortPeer, []int{huge, medium}, targets{huge: 2, medium: 2}, cupyRows})
	for _, kind := range matrixKinds {
		all = append(all, family{"spmv/" + strings.ReplaceAll(kind.name, " ", "-"), sparsePeer, []int{huge, large, small},
			targets{huge: 0.9, large: 0.9}, func(r *round) []row { return r.fastest(sparseRows(r, kind)) }})
	}
	return append(all, family{name: launchFamily, peer: mainPeer})
}

func familyNames() (names []string) {
	for _, f := range families {
		names = append(names, f.name)
	}
	return names
}

// matches reports whether a pattern, as in path.Match, fits the family's name or the part before its slash.
func (f family) matches(pattern string) bool {
	group, _, _ := strings.Cut(f.name, "/")
	whole, _ := path.Match(pattern, f.name) // a bad pattern has no match
	return whole || pattern == group
}

// choose narrows the families to two lists with commas, of patterns and of sizes. An empty list allows all.
func choose(only, sizeList string) ([]family, error) {
	chosen := slices.Clone(families)
	if only != "" {
		patterns := strings.Split(only, ",")
		for _, pattern := range patterns {
			if !slices.ContainsFunc(families, func(f family) bool { return f.matches(pattern) }) {
				return nil, fmt.Errorf("there is no family %q; choose from %s", pattern, strings.Join(familyNames(), ", "))
			}
		}
		chosen = slices.DeleteFunc(chosen, func(f family) bool { return !slices.ContainsFunc(patterns, f.matches) })
	}
	if sizeList == "" {
		return chosen, nil
	}
	var sizes []int
	for text := range strings.SplitSeq(sizeList, ",") {
		n := parseSize(text)
		if !slices.ContainsFunc(chosen, func(f family) bool { return slices.Contains(f.sizes, n) }) {
			return nil, fmt.Errorf("no chosen family has the size %q; write sizes as in 2^28,6214149", text)
		}
		sizes = append(sizes, n)
	}
	for i, f := range chosen {
		chosen[i].sizes = slices.DeleteFunc(slices.Clone(f.sizes), func(n int) bool { return !slices.Contains(sizes, n) })
	}
	return slices.DeleteFunc(chosen, func(f family) bool { return len(f.sizes) == 0 && f.name != launchFamily }), nil
}

// parseSize reads 1000, 1_000 or 2^10, and returns 0 for anything else.
func parseSize(text string) int {
	digits, isPower := strings.CutPrefix(text, "2^")
	n, err := strconv.ParseUint(digits, 0, 31)
	switch {
	case err != nil:
		return 0
	case isPower:
		return 1 << n
	}
	return int(n)
}

func sizeName(n int) string {
	if bits.OnesCount(uint(n)) == 1 {
		return fmt.Sprintf("2^%d", bits.TrailingZeros(uint(n)))
	}
	return units.Count(n)
}
