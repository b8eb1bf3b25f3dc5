package plotting

import (
	"image/color"
	"sort"
	"strings"
	"unicode"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gpunb/gpunb/internal/display"
)

// Sizes of text, in points.
const legendSize, tickSize, smallSize vg.Length = 10, 9.5, 8.5

func setText(style *text.Style, size vg.Length) {
	style.Font = font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
	style.Color = inkGrey
	style.Handler = text.Plain{Fonts: font.DefaultCache} // whatever the default is, a name is not LaTeX
}

func textStyle(size vg.Length) text.Style {
	var style text.Style
	setText(&style, size)
	return style
}

// write draws one line of text whose capitals are centred on the height of the point.
func write(c draw.Canvas, size vg.Length, colour color.Color, align text.XAlignment, at vg.Point, line string) {
	if line == "" {
		return
	}
	style := textStyle(size)
	at.X += vg.Length(align) * widthOf(style, line)
	at.Y -= 0.35 * size
	c.SetColor(colour)
	c.FillString(font.DefaultCache.Lookup(style.Font, size), at, line)
}

// oneLine turns each run of spaces, line breaks and control characters in a name into one space.
func oneLine(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(name, "\uFFFD"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " ")
}

// brief makes a name fit for a note or a summary.
func brief(name string) string { return display.Clip(oneLine(name), 60) }

// inSentence puts a name of several words in quotes, so that it stands apart from those around it.
func inSentence(name string) string {
	if name = brief(name); strings.Contains(name, " ") {
		return `"` + name + `"`
	}
	return name
}

// widthOf measures a line. The font has no East Asian characters; a browser draws them from another, and wider.
func widthOf(style text.Style, line string) vg.Length {
	const firstWide = 0x2E80
	width := style.Width(line)
	for _, r := range line {
		if r >= firstWide {
			width += style.Font.Size / 4
		}
	}
	return width
}

// fit puts a name on one line, and cuts it with an ellipsis if it is wider than room. It is empty if nothing fits.
func fit(style text.Style, name string, room vg.Length) string {
	const longest = 300 // more than any chart has room for
	name = display.Clip(oneLine(name), longest)
	if widthOf(style, name) <= room {
		return name
	}
	letters := []rune(name)
	kept := sort.Search(len(letters), func(i int) bool { return widthOf(style, string(letters[:i+1])+"…") > room })
	if kept == 0 {
		return ""
	}
	return string(letters[:kept]) + "…"
}

// wrapLines breaks a paragraph between words into lines no wider than room.
func wrapLines(style text.Style, paragraph string, room vg.Length) []string {
	var lines []string
	for word := range strings.FieldsSeq(paragraph) {
		if last := len(lines) - 1; last >= 0 && widthOf(style, lines[last]+" "+word) <= room {
			lines[last] += " " + word
		} else {
			lines = append(lines, fit(style, word, room))
		}
	}
	return lines
}

// axisLabeller writes an axis's label, and claims no room along the axis. gonum/plot would keep room for it around the
// mean of the axis's ends, which on a logarithmic axis is near one end, and so shrink the data.
type axisLabeller struct{ text.Plain }

// Box implements [text.Handler].
func (l axisLabeller) Box(line string, f font.Font) (width, height, depth vg.Length) {
	width, height, depth = l.Plain.Box(line, f)
	if line != " " { // by which gonum measures the gap beside the ticks
		width = 0
	}
	return width, height, depth
}

// Draw implements [text.Handler].
func (l axisLabeller) Draw(c vg.Canvas, line string, style text.Style, at vg.Point) {
	style.Handler = l.Plain
	l.Plain.Draw(c, line, style, at)
}
