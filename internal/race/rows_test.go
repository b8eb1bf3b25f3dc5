package main

import (
	"math"
	"math/bits"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

// idlePeer holds each call to its declaration in the source, and then does nothing.
type idlePeer struct {
	t      *testing.T
	source string
}

func (p idlePeer) bind(name string, args ...uintptr) func() {
	declaration := regexp.MustCompile(`\nint ` + name + `\(([^{]*)\) {`).FindStringSubmatch(embedded(p.source))
	if declaration == nil || strings.Count(declaration[1], ",")+1 != len(args) {
		p.t.Errorf("the peer has no %s with %d parameters", name, len(args))
	}
	return func() {}
}

// Each row's checks must pass gpunb's result, and refuse a peer that does nothing after it.
func TestRows(t *testing.T) {
	nvrtctest.Require(t)
	for _, f := range families {
		if f.peer == sparsePeer || f.name == cupyFamily || f.name == launchFamily {
			continue
		}
		r := &round{peer: idlePeer{t, f.peer}, stream: gpunb.NewStream(), n: 10_000, samples: 1}
		inOrder := f.matches("*/sorted") || f.matches("*/equal")
		for _, row := range f.rows(r) {
			if _, err := alternate(r.samples, r.timed(row.ours)); err != nil {
				t.Errorf("%s: %v", row.name, err)
			}
			if _, err := alternate(r.samples, r.timed(row.theirs)); (err == nil) != inOrder {
				t.Errorf("%s: without running, %s gives %v", row.name, row.peerName, err)
			}
		}
		r.free()
	}
}

func TestInputsAreWhatTheirNamesSay(t *testing.T) {
	nvrtctest.Require(t)
	r := &round{n: 10_000}
	defer r.free()
	share := func(keys []uint32, is func(key uint32) bool) float64 {
		return float64(len(slices.DeleteFunc(slices.Clone(keys), func(key uint32) bool { return !is(key) }))) / float64(len(keys))
	}
	distinct := func(keys []uint32) int { return len(slices.Compact(slices.Sorted(slices.Values(keys)))) }
	near := func(got, want float64) bool { return math.Abs(got-want) < want/5 }
	holds := map[string]func(keys []uint32) bool{
		"zipf": func(keys []uint32) bool {
			return near(share(keys, func(k uint32) bool { return k == 1 }), 1./32) && near(share(keys, func(k uint32) bool { return k < 1<<16 }), 0.5)
		},
		"few":    func(keys []uint32) bool { return distinct(keys) == 16 },
		"equal":  func(keys []uint32) bool { return distinct(keys) == 1 },
		"sorted": func(keys []uint32) bool { return slices.IsSorted(keys) && bits.Len32(keys[r.n-1]) == 32 },
		"reversed": func(keys []uint32) bool {
			slices.Reverse(keys)
			return slices.IsSorted(keys) && distinct(keys) == r.n
		},
		"entropy": func(keys []uint32) bool { return near(share(keys, func(k uint32) bool { return k>>31 == 1 }), 1./16) },
		"bucket": func(keys []uint32) bool {
			bucket := slices.Sorted(slices.Values(keys))[r.n/2] >> 16
			return near(share(keys, func(k uint32) bool { return k>>16 != bucket }), 0.1) && distinct(keys) > r.n/2
		},
	}
	for _, in := range otherInputs {
		if keys := in.keys(r).Download(); !holds[in.kernel](keys) {
			t.Errorf("%s starts with %v", in.name, keys[:8])
		}
	}
	var sum, squares float64
	for _, x := range normalFloats.keys(r).Download() {
		sum, squares = sum+float64(x), squares+float64(x*x)
	}
	if mean, variance := sum/float64(r.n), squares/float64(r.n); math.Abs(mean) > 0.05 || !near(variance, 1) {
		t.Errorf("normal keys have mean %v and variance %v", mean, variance)
	}
}
