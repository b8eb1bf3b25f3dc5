package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

// idlePeer holds each call to its declaration in the source, and then does nothing.
type idlePeer struct {
	t      *testing.T
	source []byte
}

func (p idlePeer) bind(name string, args ...uintptr) func() {
	declaration := regexp.MustCompile(`\nint ` + name + `\(([^{]*)\) {`).FindSubmatch(p.source)
	if declaration == nil || strings.Count(string(declaration[1]), ",")+1 != len(args) {
		p.t.Errorf("the peer has no %s with %d parameters", name, len(args))
	}
	return func() {}
}

// Each row's checks must pass gpunb's result, and refuse a peer that does nothing after it.
func TestRows(t *testing.T) {
	for _, family := range families {
		r := &round{peer: idlePeer{t, peerSource}, stream: gpunb.NewStream(), n: 10_000, samples: 2}
		for _, row := range family.rows(r) {
			if _, err := alternate(r.samples, r.timed(row.ours)); err != nil {
				t.Errorf("%s: %v", row.name, err)
			}
			if _, err := alternate(r.samples, r.timed(row.theirs)); err == nil {
				t.Errorf("%s passes without running", row.peerName)
			}
		}
		r.free()
	}
}

func TestUnknownFamilyIsRefused(t *testing.T) {
	if _, err := choose("scan,srot"); err == nil || !strings.Contains(err.Error(), `"srot"`) {
		t.Errorf("the error is %v", err)
	}
}
