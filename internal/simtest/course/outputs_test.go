package course_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"testing"
)

type float interface{ float32 | float64 }

// output is a result that is held to the card's.
type output struct {
	bytes []byte
	// differs describes the first element that is too far from the card's, or returns "".
	differs func(card []byte) string
}

// keep adds got to the outputs. An element whose bits are not the card's passes only if tolerated says so.
func keep[T any](c *trial, got []T, tolerated func(got, card T) bool) {
	encoded, err := binary.Append(nil, binary.LittleEndian, got)
	if err != nil || len(got) == 0 {
		c.Fatalf("cannot keep %d elements of %T: %v", len(got), got, err)
	}
	c.outputs = append(c.outputs, output{encoded, func(recorded []byte) string {
		card, size := make([]T, len(got)), len(encoded)/len(got)
		if _, err := binary.Decode(recorded, binary.LittleEndian, card); err != nil || len(recorded) != len(encoded) {
			return fmt.Sprintf("it has %d bytes, and the card gave %d", len(encoded), len(recorded))
		}
		for i := range got {
			if !bytes.Equal(encoded[i*size:][:size], recorded[i*size:][:size]) && !tolerated(got[i], card[i]) {
				return fmt.Sprintf("element %d of %d is %v, and the card gave %v", i, len(got), got[i], card[i])
			}
		}
		return ""
	}})
}

func (c *trial) compareWithCard(card [][]byte) {
	if len(card) != len(c.outputs) {
		c.Fatalf("the case has %d outputs, and the recording %d; run with -record on the card", len(c.outputs), len(card))
	}
	for i, out := range c.outputs {
		if difference := out.differs(card[i]); difference != "" {
			c.Errorf("output %d: %s", i+1, difference)
			if c.bound != exact {
				c.Logf("the bound is %g, for %s", c.bound.within, c.bound.reason)
			}
		}
	}
}

// equal holds got to a reference in Go, and keeps it as an output.
func equal[T comparable](c *trial, got, want []T) {
	c.Helper()
	matchReference(c, got, want, func(g, w T) bool { return g == w })
	keep(c, got, func(T, T) bool { return false })
}

// near is like equal for floats whose reference is rounded differently. The case's bound applies to them.
func near[F float](c *trial, got []F, want []float64) {
	c.Helper()
	within := 2e-5
	if binary.Size(F(0)) == 8 {
		within = 1e-13
	}
	nearWithin(c, got, want, within)
}

func nearWithin[F float](c *trial, got []F, want []float64, within float64) {
	c.Helper()
	matchReference(c, got, want, func(g F, w float64) bool { return isClose(float64(g), w, within) })
	keep(c, got, func(g, card F) bool { return c.bound != exact && isClose(float64(g), float64(card), c.bound.within) })
}

func isClose(got, want, within float64) bool { return math.Abs(got-want) <= within*(1+math.Abs(want)) }

func matchReference[G, W any](c *trial, got []G, want []W, matches func(G, W) bool) {
	c.Helper()
	if len(got) != len(want) {
		c.Fatalf("output %d has %d elements, and Go gives %d", len(c.outputs)+1, len(got), len(want))
	}
	for i := range got {
		if !matches(got[i], want[i]) {
			c.Errorf("output %d: element %d of %d is %v, and Go gives %v", len(c.outputs)+1, i, len(got), got[i], want[i])
			return
		}
	}
}

func TestOutputsAreHeldToTheCard(t *testing.T) {
	loose := bound{1e-6, "a test"}
	for _, tc := range []struct {
		bound  bound
		card   []float32
		passes bool
	}{
		{exact, []float32{0, 1}, true},
		{exact, []float32{0, math.Nextafter32(1, 2)}, false},
		{exact, []float32{float32(math.Copysign(0, -1)), 1}, false},
		{exact, []float32{0, 1, 2}, false},
		{loose, []float32{0, 1.000001}, true},
		{loose, []float32{0, 1.000003}, false},
		{loose, []float32{0, float32(math.NaN())}, false},
	} {
		c := &trial{T: t, testCase: testCase{bound: tc.bound}}
		near(c, []float32{0, 1}, []float64{0, 1})
		recorded, err := binary.Append(nil, binary.LittleEndian, tc.card)
		if err != nil {
			t.Fatal(err)
		}
		if difference := c.outputs[0].differs(recorded); (difference == "") != tc.passes {
			t.Errorf("[0 1] against %v within %g: the difference is %q, want a pass: %t", tc.card, tc.bound.within, difference, tc.passes)
		}
	}
}
