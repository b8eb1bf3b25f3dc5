package course_test

import (
	"math"
	"slices"

	"github.com/gpunb/gpunb/gpunb"
)

const (
	imageW, imageH = 26, 22
	pixels         = imageW * imageH
)

var overImage = gpunb.Threads2D(imageW, imageH, 8, 8)

var imageCases = []testCase{
	{"grey", exact, func(c *trial) {
		in, out := c.bytes(3*pixels), make([]byte, pixels)
		c.launch(overImage, in, out, imageW, imageH)
		equal(c, out, table(pixels, func(i int) byte {
			// Each product and sum is exact in a float64, so rounding it to a float32 is a fused operation.
			fma := func(a float32, b byte, c float32) float32 { return float32(float64(a)*float64(b) + float64(c)) }
			return byte(fma(0.299, in[3*i], fma(0.587, in[3*i+1], fma(0.114, in[3*i+2], 0))))
		}))
	}},
	{"boxBlur", exact, func(c *trial) {
		in, out := table(pixels, func(int) [4]byte { return [4]byte(c.bytes(4)) }), make([][4]byte, pixels)
		c.launch(overImage, in, out, imageW, imageH, 1)
		equal(c, out, table2D(imageW, imageH, func(x, y int) [4]byte {
			around := window(in, x, y)
			return [4]byte(table(4, func(channel int) byte { return byte(sumOf(9, func(k int) int { return int(around[k][channel]) }) / 9) }))
		}))
	}},
	{"sobel", exact, windowFilter(func(around []byte) byte {
		p := convert[float64](around)
		gx, gy := p[2]+2*p[5]+p[8]-p[0]-2*p[3]-p[6], p[6]+2*p[7]+p[8]-p[0]-2*p[1]-p[2]
		return byte(min(math.Sqrt(gx*gx+gy*gy)/2, 255))
	})},
	{"median", exact, windowFilter(func(around []byte) byte { return slices.Sorted(slices.Values(around))[4] })},
	{"dilateTiled", exact, windowFilter(slices.Max[[]byte])},
	{"swapRedAndBlue", exact, func(c *trial) {
		image := c.bytes(3 * pixels)
		want := table2D(3, pixels, func(channel, i int) byte { return image[3*i+2-channel] })
		c.launch(overImage, image, imageW, imageH)
		equal(c, image, want)
	}},
	{"bilinearZoom", exact, func(c *trial) {
		in, out := c.bytes(pixels/4), make([]byte, pixels)
		c.launch(overImage, in, out, imageW, imageH)
		blocky := table2D(imageW, imageH, func(x, y int) int { return int(in[y/2*imageW/2+x/2]) })
		equal(c, out, table2D(imageW, imageH, func(x, y int) byte {
			p := window(blocky, x, y)
			return byte((p[0] + p[2] + p[6] + p[8] + 2*(p[1]+p[3]+p[5]+p[7]) + 4*p[4] + 8) / 16)
		}))
	}},
	{"mandelbrot", exact, func(c *trial) {
		out := make([]byte, pixels)
		c.launch(overImage, out, imageW, imageH, 0.0973, 60)
		equal(c, out, table2D(imageW, imageH, func(x, y int) (count byte) {
			for z := 0i; count < 60 && real(z)*real(z)+imag(z)*imag(z) <= 4; count++ {
				z = z*z + complex(-2+float64(x)*0.0973, -1+float64(y)*0.0973)
			}
			return count
		}))
	}},
}

// window returns the 3 × 3 pixels around one.
func window[Pixel any](image []Pixel, x, y int) []Pixel {
	return table2D(3, 3, func(dx, dy int) Pixel {
		return image[min(max(y+dy-1, 0), imageH-1)*imageW+min(max(x+dx-1, 0), imageW-1)]
	})
}

func windowFilter(filter func(around []byte) byte) func(*trial) {
	return func(c *trial) {
		in, out := c.bytes(pixels), make([]byte, pixels)
		c.launch(overImage, in, out, imageW, imageH)
		equal(c, out, table2D(imageW, imageH, func(x, y int) byte { return filter(window(in, x, y)) }))
	}
}
