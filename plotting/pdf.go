package plotting

import (
	"image"
	"image/color"

	"gonum.org/v1/plot/vg"
)

// mendedPDF corrects gonum's PDF canvas, which darkens translucent colours and draws images upside down.
type mendedPDF struct{ vg.Canvas }

// straightColour gives its channels without multiplying them by its opacity, as a PDF wants them.
type straightColour color.NRGBA64

// RGBA implements [color.Color].
func (c straightColour) RGBA() (r, g, b, a uint32) {
	return uint32(c.R), uint32(c.G), uint32(c.B), uint32(c.A)
}

// SetColor implements [vg.Canvas].
func (m mendedPDF) SetColor(colour color.Color) {
	if colour != nil {
		colour = straightColour(color.NRGBA64Model.Convert(colour).(color.NRGBA64))
	}
	m.Canvas.SetColor(colour)
}

// DrawImage implements [vg.Canvas].
func (m mendedPDF) DrawImage(box vg.Rectangle, picture image.Image) {
	m.SetColor(color.Black) // or the image takes the opacity of the last shape
	m.Push()
	defer m.Pop()
	m.Translate(vg.Point{Y: box.Min.Y + box.Max.Y})
	m.Scale(1, -1)
	m.Canvas.DrawImage(box, picture)
}
