//go:build gorgonia

package gpunb_test

import (
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	_ "github.com/gpunb/gpunb/gpunb/gorgonia" // with the tag, all tests of this package go through cu
)

func TestConformanceGoesThroughCu(t *testing.T) {
	needGPU(t)
	wantText(t, gpunb.Info().String(), "gorgonia.org/cu")
}
