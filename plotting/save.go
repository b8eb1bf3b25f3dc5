package plotting

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/gpunb/gpunb/internal/userfile"
)

// Save writes the chart to a file, in the format that the path ends with: .png, .svg or .pdf. The picture is the size at
// which it is shown, 7.5 inches wide, and has its notes at the foot. A PNG has 192 pixels to the inch.
//
// The file is replaced in one step, so on an error an older one is left as it was.
//
// The font has Latin, Greek and Cyrillic letters. Any other is left to the viewer's fonts in an SVG; in a PNG or a PDF it
// is drawn as a box that holds its Unicode number.
func (c *Chart) Save(path string) error {
	c.valid("Save")
	encode := map[string]encoder{".png": encodePNG, ".svg": encodeSVG, ".pdf": encodePDF}[strings.ToLower(filepath.Ext(path))]
	if encode == nil {
		return fmt.Errorf("plotting: cannot save a chart as %q; end the name with .png, .svg or .pdf", path)
	}
	data, err := encode(c.withNotes())
	if err != nil {
		return fmt.Errorf("plotting: cannot draw the chart for %q: %w", path, err)
	}
	if err := userfile.Write(path, data); err != nil {
		return fmt.Errorf("plotting: cannot save the chart as %q: %w", path, err)
	}
	return nil
}

// withNotes returns the height and the drawing of the chart with its notes under it.
func (c *Chart) withNotes() (vg.Length, func(draw.Canvas)) {
	const lineHeight = smallSize + 3
	var lines []string
	for _, note := range c.notes {
		lines = append(lines, wrapLines(textStyle(smallSize), note, innerWidth)...)
	}
	height := c.fullHeight()
	if lines != nil {
		height += vg.Length(len(lines))*lineHeight + margin/2
	}
	return height, func(canvas draw.Canvas) {
		c.draw(canvas)
		for i, line := range lines {
			at := vg.Point{X: margin, Y: height - c.fullHeight() - vg.Length(i)*lineHeight - smallSize/2}
			write(canvas, smallSize, quietGrey, text.XLeft, at, line)
		}
	}
}

// encoder returns the file for a drawing that is chartWidth wide.
type encoder func(height vg.Length, drawing func(draw.Canvas)) ([]byte, error)

func encodeSVG(height vg.Length, drawing func(draw.Canvas)) ([]byte, error) {
	page := vgsvg.New(chartWidth, height)
	data, err := paint(page, page, drawing)
	return portableSVG(string(data)), err
}

func encodePNG(height vg.Length, drawing func(draw.Canvas)) ([]byte, error) {
	page := vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(chartWidth, height), vgimg.UseDPI(2*96))}
	return paint(page, letterer{Canvas: page, encode: inFont}, drawing)
}

func encodePDF(height vg.Length, drawing func(draw.Canvas)) ([]byte, error) {
	page := vgpdf.New(chartWidth, height)
	return paint(page, letterer{Canvas: mendedPDF{page}, encode: inCodePage}, drawing)
}

// paint draws on the page through canvas, which is the page or wraps it.
func paint(page vg.CanvasWriterTo, canvas vg.Canvas, drawing func(draw.Canvas)) (data []byte, err error) {
	defer func() {
		// gonum/plot panics on data that it cannot place.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	width, height := page.Size()
	drawing(draw.NewCanvas(canvas, width, height))
	var encoded bytes.Buffer
	_, err = page.WriteTo(&encoded)
	return encoded.Bytes(), err
}

// portableSVG names stand-ins with the same metrics for gonum's fonts, which few browsers have,
// and drops the characters that XML forbids, since one of them in a label would blank the image.
func portableSVG(svg string) []byte {
	svg = strings.NewReplacer(
		`style="font-family:Liberation Sans;`, `style="font-family:Liberation Sans,Arial,Helvetica,sans-serif;`,
		`style="font-family:Liberation Serif;`, `style="font-family:Liberation Serif,Times New Roman,serif;`,
		`style="font-family:Liberation Mono;`, `style="font-family:Liberation Mono,Courier New,monospace;`,
		`xlink:href="data:image/jpg;`, `xlink:href="data:image/png;`, // which is what gonum put there
	).Replace(svg)
	return bytes.Map(func(r rune) rune {
		if r < ' ' && r != '\n' && r != '\t' || r == 0xFFFE || r == 0xFFFF {
			return -1
		}
		return r
	}, []byte(svg))
}
