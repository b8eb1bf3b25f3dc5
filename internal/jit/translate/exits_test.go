package translate_test

import (
	"regexp"
	"slices"
	"testing"

	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

func TestOnlyDoubtfulExitsAreHidden(t *testing.T) {
	const declarations = `package main
		import "github.com/gpunb/gpunb/gpunb/jit"
		func odd(n int) bool { return n&1 == 1 }
		func down(i, j int) int { if i == j { return i }; return up(i-1, j) }
		func up(i, j int) int { return down(i, j+1) }
		func k(t jit.Thread, a []int, i, j, n int, ok bool) {`
	hidden := regexp.MustCompile(`go::opaque\(((?:[^()]|\([^()]*\))*)\)`)
	for body, want := range map[string][]string{
		"for i := t.Global(); i < len(a); i += t.GlobalSize() { a[i]++ }": nil,
		"for ok && i < n && j < min(n, 9) { i, j = i+1, j+2 }":            nil,
		"for ; j > 0 && a[j-1] > n; j-- { a[j] = a[j-1] }":                nil,
		"for s := a; len(s) > 0; s = s[1:] { s[0]++ }":                    nil,
		"for i := range n { if i > 2 && ok { continue }; a[i]++ }":        nil,
		"for i := range n { m := i + j; if m >= n || i > 9 { return } }":  nil,
		"for range n { for j > 0 { if j == 3 { break }; j >>= 1 } }":      nil,
		"if i < n && j < n { goto end }; a[0]++; end:":                    nil,

		"for i < n && (i < 2 || j < 2) { i++; j++ }":                {"i < 2 || j < 2"},
		"for { if i > 2 && j > 2 { break }; i++; j++ }":             {"i > 2 && j > 2"},
		"for m := range n { if m > 2 && m < j { break } }":          {"m > 2 && m < j"},
		"for { if i > 2 { if j > 2 { return } }; i++; j++ }":        {"i > 2", "j > 2"},
		"for { if i > 2 { a[0]++ } else if j > 2 { break }; i++ }":  {"i > 2", "j > 2"},
		"for ; ; i++ { if i < 2 { continue }; if j > 2 { break } }": {"i < 2", "j > 2"},
		"for range n { for range n { if j > 2 { return }; j++ } }":  {"j > 2"},
		"for { switch i { case 1: return }; i++ }":                  {"i"},
		"for !ok { ok = i > 2 && j > 2; i++; j++ }":                 {"!ok"},
		"for i < n { if j++; j > 2 { i = j } }":                     {"i < n"},
		"for i < n { m := min(j, 3); i = m; j++ }":                  {"i < n"},
		"set := func() { if ok { i = j } }; for i < n { set() }":    {"i < n"},
		"p := &i; for i < n { if ok { *p = j } }":                   {"i < n"},
		"for odd(i) { i++ }":                                        {"odd(i)"},
		"again: if i++; i < n { goto again }":                       {"i < n"},
		"a[0] = down(i, j)":                                         {"i == j"},
	} {
		cuda := translated(t, declarations+body+"\n}", "k", true).CUDA
		var got []string
		for _, match := range hidden.FindAllStringSubmatch(cuda, -1) {
			got = append(got, match[1])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: %q is hidden, want %q in\n%s", body, got, want, cuda)
		}
	}
}

// The assembler's fault shows only on a GPU, but it needs two 16-bit values in one register, which a dot product asks for.
func TestWeightedSumsPackNoHalves(t *testing.T) {
	nvrtctest.Require(t)
	out := translated(t, `package main
		import "github.com/gpunb/gpunb/gpunb/jit"
		func k(t jit.Thread, a []uint64) {
			x, y, u, v := int16(a[0]), int16(a[1]), uint16(a[2]), uint16(a[3])
			a[4], a[5] = 13*uint64(x)+3*uint64(y), uint64(5*int32(u)+7*int32(v))
		}`, "k", true)
	program, err := compiler.Compile(compiler.Request{Source: out.Lined})
	check(t, err)
	if packed := regexp.MustCompile(`mov\.b32.*\{%rs.*|dp2a.*`).FindAllString(program.PTX, -1); packed != nil {
		t.Errorf("the PTX has %q for\n%s", packed, out.CUDA)
	}
}
