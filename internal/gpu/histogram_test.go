package gpu

import (
	"testing"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/primitive"
)

func TestHistogramSharesFitEveryCard(t *testing.T) {
	for _, card := range []driver.Properties{t4, a100, l4, h100} {
		for _, size := range []int{1, 2, 4, 8} {
			for _, n := range []int{1, 1 << 24, 1 << 41} {
				for bins := 1; bins <= primitive.MaxBins; bins += bins/8 + 1 {
					s := chooseHistogram(&card, n, size, bins)
					share := s.batchesEach * s.threads * histogramLoads * packBytes / size
					if s.sharedBytes > card.MaxSharedPerBlock || share > 1<<31 || s.blocks*share < n || s.blocks >= 1<<31 {
						t.Fatalf("sm_%d, %d elements of %d bytes in %d bins: %+v", card.Arch, n, size, bins, s)
					}
				}
			}
		}
	}
}

func TestHistogramsCompileAndFit(t *testing.T) {
	compileAndFit(t, func(set Primitives, c *device.Call) {
		for i, a := range everyWidth(t) {
			bins := []int{256, 1 << 20, c.Device.Driver.Properties().MaxSharedPerBlock / 4, 10}[i]
			job := primitive.Histogram{Out: arrayOf[int](t, bins), In: a}
			if a.Type.IsInteger() {
				job.Whole = primitive.NewWholeBins(a.Type, bins, primitive.Signed(0), primitive.Signed(100<<(40*i)))
			} else {
				job.Edges = primitive.NewEdgeBins(a.Type, bins, 0, 1)
			}
			set.Histogram(c, job)
		}
	})
}
