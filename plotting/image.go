package plotting

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gpunb/gpunb/internal/units"
)

const (
	// imageSide is the most dots along a side of an image. Each is then at least a pixel in a notebook.
	imageSide = 320
	// mostBoxes is the largest image that is drawn as boxes, which may hold their numbers.
	mostBoxes = 256
)

// Image charts a matrix in colours, with row 0 at the top. The matrix is a *gpunb.Array with a shape from Reshape, or a
// slice of rows, and gpunb.Label may name it. An array of one dimension is one row; with more than two, its planes lie one
// under another.
//
// A side of more than 320 elements is reduced. A dot then shows the mean of its elements, unless one of them stands out
// far more than is usual in this matrix: then it shows that one, so that a spike is not lost. A dot is red if it holds a
// NaN or an infinity, and a note counts those.
//
// Image reads the array once, with under 10 MiB of host memory, and does not keep it. It panics as [Line] does.
func Image(array any) *Chart {
	n := numbersOf("Image", array)[0]
	m := mosaicOf(n)
	total := totalOf(m.tiles)
	p := newBarePlot(n.caption(), "column", "row")
	chart := &Chart{plot: p, series: []string{n.summary(total)}, notes: n.notes(total, "Drawn in red")}
	scale := total.padded(0)
	if n.Len() > 0 {
		p.Add(m.picture(scale))
		chart.notes = append(chart.notes, m.notes(n.Shape)...)
	}
	if total.finite > 0 {
		p.Add(colourBarOf(evenTicks(scale.low, scale.high, 5, n.isWhole()), scale.share))
	}
	rows, columns := float64(max(m.rows, 1)), float64(max(m.columns, 1))
	setLinearAxis(&p.X, extent{-0.5, columns - 0.5}, true)
	setLinearAxis(&p.Y, extent{-0.5, rows - 0.5}, true)
	p.Y.Scale = plot.InvertedScale{Normalizer: p.Y.Scale}

	// Elements are square, unless that would make the picture a sliver.
	const tallest, shortest, narrowest = 300, 80, 200
	room := dataArea(p).Size()
	width := max(narrowest, min(room.X, tallest*vg.Length(columns/rows)))
	height := max(shortest, min(tallest, width*vg.Length(rows/columns)))
	chart.inset, chart.height = (room.X-width)/2, chartHeight-room.Y+height+2*margin
	p.X.Tick.Marker = plot.TickerFunc(func(low, high float64) []plot.Tick { return evenTicks(low, high, int(width/45), true) })
	p.Y.Tick.Marker = plot.TickerFunc(func(low, high float64) []plot.Tick { return evenTicks(low, high, min(7, int(height/20)), true) })
	return chart
}

// mosaic is a matrix cut into tiles. Those at its right and bottom may be smaller than the others.
type mosaic struct {
	rows, columns         int
	tileRows, tileColumns int
	across                int
	tiles                 []tally
}

func mosaicOf(n numbers) mosaic {
	if n.Len() == 0 {
		return mosaic{}
	}
	parts := func(length, each int) int { return (length + each - 1) / each }
	m := mosaic{columns: n.Shape[len(n.Shape)-1]}
	m.rows = n.Len() / m.columns
	m.tileRows, m.tileColumns = parts(m.rows, imageSide), parts(m.columns, imageSide)
	m.across = parts(m.columns, m.tileColumns)
	m.tiles = slices.Repeat([]tally{noTally}, parts(m.rows, m.tileRows)*m.across)
	n.each(func(first int, xs []float64) {
		for row, column := first/m.columns, first%m.columns; len(xs) > 0; row, column = row+1, 0 {
			for tile := column / m.tileColumns; tile < m.across && len(xs) > 0; tile++ {
				count := min(len(xs), min((tile+1)*m.tileColumns, m.columns)-column)
				m.tiles[row/m.tileRows*m.across+tile].add(xs[:count])
				column, xs = column+count, xs[count:]
			}
		}
	})
	return m
}

// values returns the number that stands for each tile: NaN, its mean, or its outlier.
func (m mosaic) values() []float64 {
	reach := func(t tally) float64 { return max(t.high/2-t.mean()/2, t.mean()/2-t.low/2) }
	reaches := make([]float64, 0, len(m.tiles))
	for _, t := range m.tiles {
		if t.finite > 0 {
			reaches = append(reaches, reach(t))
		}
	}
	slices.Sort(reaches)
	const unusual = 3 // times the median reach, which noise seldom passes
	values, overall := make([]float64, len(m.tiles)), totalOf(m.tiles).mean()
	for i, t := range m.tiles {
		switch {
		case t.nan+t.infinite > 0:
			values[i] = math.NaN()
		case reach(t)/unusual <= reaches[len(reaches)/2]:
			values[i] = t.mean()
		default:
			values[i] = t.outlier(overall)
		}
	}
	return values
}

// outlier returns the extreme that is further from the mean. Where the mean is about midway, as that of two elements is,
// it is the one further from the overall mean.
func (t tally) outlier(overall float64) float64 {
	centre := t.mean()
	if math.Abs(t.share(centre)-0.5) < 0.1 {
		centre = overall
	}
	if t.share(centre) > 0.5 {
		return t.low
	}
	return t.high
}

func (m mosaic) picture(scale extent) plot.Plotter {
	values := m.values()
	if m.rows*m.columns <= mostBoxes {
		table := make(patches, m.rows)
		for i, x := range values {
			label := describeNumber(x)
			if m.tiles[i].infinite > 0 {
				label = "Inf"
			}
			table[i/m.columns] = append(table[i/m.columns], patch{colour: heatColours[heatLevel(scale.share(x))], label: label})
		}
		return table
	}
	levels := make([]uint8, len(values))
	for i, x := range values {
		levels[i] = heatLevel(scale.share(x))
	}
	m.tiles = nil
	return layer(func(c draw.Canvas, p *plot.Plot) {
		// The axes may have been changed to show a part of the matrix, or more than all of it.
		across := extent{max(p.X.Min, -0.5), min(p.X.Max, float64(m.columns)-0.5)}
		down := extent{max(p.Y.Min, -0.5), min(p.Y.Max, float64(m.rows)-0.5)}
		if across.isEmpty() || down.isEmpty() {
			return
		}
		x, y := p.Transforms(&c)
		drawPixels(c, rectangle(x(across.low), y(down.high), x(across.high), y(down.low)), func(right, up float64) uint8 {
			row, column := min(int(down.at(1-up)+0.5), m.rows-1), min(int(across.at(right)+0.5), m.columns-1)
			return levels[row/m.tileRows*m.across+column/m.tileColumns]
		})
	})
}

func (m mosaic) notes(shape []int) []string {
	var notes []string
	switch {
	case len(shape) == 1:
		notes = append(notes, "The array has one dimension, so it is one row. Reshape gives it more.")
	case len(shape) > 2:
		notes = append(notes, fmt.Sprintf("Planes of %s lie one under another.", units.Plural(shape[len(shape)-2], "row")))
	}
	if m.tileRows*m.tileColumns > 1 {
		notes = append(notes, fmt.Sprintf("A dot is the mean of %s × %s elements, or the one among them that stands out.",
			units.Count(m.tileRows), units.Count(m.tileColumns)))
	}
	return notes
}
