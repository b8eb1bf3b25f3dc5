package plotting

import (
	"fmt"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// letterer draws the text that its canvas would garble. gonum's PDF reads a string's bytes as Windows-1252, so that even
// "µs" goes wrong, and its PNG shows every letter that the font lacks as the same box.
type letterer struct {
	vg.Canvas
	// encode returns what the canvas must be given to draw a letter, or nothing if it cannot draw it.
	encode func(face font.Face, letter rune) string
}

func inFont(face font.Face, letter rune) string {
	if index, err := face.Face.GlyphIndex(nil, letter); err != nil || index == 0 {
		return ""
	}
	return string(letter)
}

func inCodePage(_ font.Face, letter rune) string {
	switch {
	case letter == '…':
		return "\x85"
	case ' ' <= letter && letter <= '~', 0xA0 <= letter && letter <= 0xFF:
		return string([]byte{byte(letter)})
	}
	return ""
}

// FillString implements [vg.Canvas].
func (l letterer) FillString(face font.Face, at vg.Point, line string) {
	var run, encoded string
	flush := func() {
		if run != "" {
			l.Canvas.FillString(face, at, encoded)
			at.X += face.Width(run)
			run, encoded = "", ""
		}
	}
	for _, letter := range line {
		if code := l.encode(face, letter); code != "" {
			run, encoded = run+string(letter), encoded+code
			continue
		}
		flush()
		width := face.Width(string(letter))
		if inFont(face, letter) != "" {
			l.Fill(outlineOf(face, at, letter))
		} else {
			l.numberBox(face, at, width, letter)
		}
		at.X += width
	}
	flush()
}

// numberBox stands in for a letter with its number, in two rows of hexadecimal digits.
func (l letterer) numberBox(face font.Face, at vg.Point, width vg.Length, letter rune) {
	digits, size := fmt.Sprintf("%04X", letter), face.Font.Size
	l.Push()
	defer l.Pop()
	l.SetLineWidth(size / 30)
	l.SetLineDash(nil, 0)
	l.Stroke(rectangle(at.X+0.04*width, at.Y-0.1*size, at.X+0.96*width, at.Y+0.8*size).Path())
	half := len(digits) / 2
	face.Font.Size = size * 0.85 / vg.Length(len(digits)-half)
	for i, row := range []string{digits[half:], digits[:half]} {
		l.Canvas.FillString(face, at.Add(vg.Point{X: (width - face.Width(row)) / 2, Y: vg.Length(i) * 0.4 * size}), row)
	}
}

// outlineOf returns the shape of a letter that the font has.
func outlineOf(face font.Face, at vg.Point, letter rune) vg.Path {
	em := fixed.Int26_6(face.Face.UnitsPerEm())
	index, _ := face.Face.GlyphIndex(nil, letter)
	segments, err := face.Face.LoadGlyph(nil, index, em, nil)
	if err != nil {
		panic(fmt.Errorf("the font has no outline for %q: %w", letter, err))
	}
	var path vg.Path
	var pen vg.Point
	for _, segment := range segments {
		var p [3]vg.Point
		for i, arg := range segment.Args {
			p[i] = at.Add(vg.Point{X: vg.Length(arg.X), Y: -vg.Length(arg.Y)}.Scale(face.Font.Size / vg.Length(em)))
		}
		switch segment.Op {
		case sfnt.SegmentOpMoveTo:
			path.Move(p[0])
		case sfnt.SegmentOpLineTo:
			path.Line(p[0])
		case sfnt.SegmentOpQuadTo: // PDF has only cubic curves
			control := p[0].Scale(2.0 / 3)
			path.CubeTo(pen.Scale(1.0/3).Add(control), p[1].Scale(1.0/3).Add(control), p[1])
		case sfnt.SegmentOpCubeTo:
			path.CubeTo(p[0], p[1], p[2])
		}
		pen = path[len(path)-1].Pos
	}
	return path
}
