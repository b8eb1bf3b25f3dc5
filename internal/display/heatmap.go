package display

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"reflect"
)

const (
	// levels is the number of colours for finite values. The palette's next entry is for NaN and infinities.
	levels = 64
	// longestUnsampled is the longest side at which a heat map shows every element.
	longestUnsampled = 256
	// longestRowRead is the longest row that is read whole, because one copy is quicker than a copy for each sample.
	longestRowRead = 8192
)

// heatMap draws the matrix in about side pixels, with a legend. Its text states the range.
func (m matrix) heatMap(side int) Block {
	// Browsers blur an image that they enlarge, so it is made at the size at which it is seen.
	longer := max(m.rows, m.columns)
	w, h := max(side*m.columns/longer, side/4), max(side*m.rows/longer, side/4)
	down, across := min(m.rows, h/2), min(m.columns, w/2)
	if longer <= min(side, longestUnsampled) {
		down, across = m.rows, m.columns
		w, h = w/across*across, h/down*down // every element gets the same number of pixels
	}
	samples := m.sample(down, across)
	s, allFinite := newScale(), true
	for _, row := range samples {
		for _, x := range row {
			s.include(x)
			allFinite = allFinite && isFinite(x)
		}
	}
	picture := paint(w, h, func(x, y int) uint8 {
		if value := samples[y*down/h][x*across/w]; isFinite(value) {
			return uint8(s.position(value)*(levels-1) + 0.5)
		}
		return levels
	})

	var legend, remark string
	text := "no finite values"
	if s.low <= s.high {
		low, high := briefFloat(s.low, 64), briefFloat(s.high, 64)
		text = "values from " + low + " to " + high
		bar := paint(levels, 8, func(x, _ int) uint8 { return uint8(x) })
		legend = span(muted, low) + " " + imageTag("image/png", bar, "to", "margin:0") + " " + span(muted, high)
	}
	if down < m.rows || across < m.columns {
		remark = fmt.Sprintf("in a sample of %d × %d", down, across)
		text += " " + remark
	}
	if !allFinite {
		legend += " " + span("font-size:11px;padding:0 4px;background-color:"+Bad.tint(0.7), "NaN or Inf")
		text += "; some are NaN or Inf"
	}
	return Block{
		imageTag("image/png", picture, "heat map: "+text, "display:block;margin:2px 0") + "<div>" + legend + " " + span(muted, remark) + "</div>",
		text,
	}
}

// sample returns evenly spaced elements, in the given numbers of rows and columns.
func (m matrix) sample(down, across int) [][]float64 {
	columns := spaced(m.columns, across)
	wholeRow := m.Buffer(min(m.columns, longestRowRead))
	var samples [][]float64
	for _, r := range spaced(m.rows, down) {
		var values []reflect.Value
		if start := m.offset + r*m.columns; m.columns > longestRowRead {
			values = m.gather(start, columns)
		} else {
			m.Read(wholeRow, start)
			for _, c := range columns {
				values = append(values, wholeRow.Index(c))
			}
		}
		row := make([]float64, len(values))
		for at, v := range values {
			row[at], _ = magnitude(v)
		}
		samples = append(samples, row)
	}
	return samples
}

// spaced returns count indices below n. They include the last, where a missing bounds check shows.
func spaced(n, count int) []int {
	indices := make([]int, count)
	for at := range indices {
		indices[at] = at * (n - 1) / max(count-1, 1)
	}
	return indices
}

func paint(w, h int, level func(x, y int) uint8) []byte {
	picture := image.NewPaletted(image.Rect(0, 0, w, h), HeatPalette())
	for y := range h {
		for x := range w {
			picture.SetColorIndex(x, y, level(x, y))
		}
	}
	return encodePNG(picture)
}

func encodePNG(picture image.Image) []byte {
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, picture) // cannot fail: the image is not empty, and a buffer takes every write
	return encoded.Bytes()
}

// HeatPalette runs from indigo through teal to yellow. It brightens steadily, so it reads without colour vision.
// Its last entry is a red for NaN and infinities.
func HeatPalette() color.Palette {
	stops := [...][3]float64{{50, 20, 100}, {50, 90, 150}, {30, 150, 145}, {105, 200, 100}, {250, 230, 60}}
	var palette color.Palette
	for level := range levels {
		along := float64(level*(len(stops)-1)) / (levels - 1)
		from := min(int(along), len(stops)-2)
		mix := func(channel int) uint8 {
			return uint8(stops[from][channel] + (along-float64(from))*(stops[from+1][channel]-stops[from][channel]))
		}
		palette = append(palette, color.RGBA{mix(0), mix(1), mix(2), 255})
	}
	return append(palette, color.RGBA{235, 60, 70, 255})
}
