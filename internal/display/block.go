// Package display renders values as HTML with a plain-text twin. It knows nothing of devices or notebooks.
//
// The HTML has to survive the sanitiser that Jupyter applies to untrusted notebooks and to suit any theme.
// So it uses inline styles only, inherits the colour of its text, and tints backgrounds with translucent colours.
package display

import (
	"encoding/base64"
	"fmt"
	"html"
	"strings"
)

// Block is one piece of output in both forms. Text has no final newline.
type Block struct{ HTML, Text string }

// Tone is what a card or a cell means to the reader.
type Tone uint8

// The tones.
const (
	Neutral Tone = iota
	Good
	Notice
	Bad
)

// tint returns the tone's colour with the given opacity, as CSS.
func (t Tone) tint(opacity float64) string {
	rgb := [...]string{Neutral: "66,146,230", Good: "0,168,120", Notice: "240,150,20", Bad: "235,60,70"}[t]
	return fmt.Sprintf("rgba(%s,%.2f)", rgb, opacity)
}

const (
	monospace = "font-family:Menlo,Consolas,monospace;font-size:12px;"
	muted     = "opacity:0.7;font-size:11px;font-weight:normal;"
	hairline  = "1px solid rgba(128,128,128,0.3)"

	// Jupyter stripes, stretches and centres tables unless they say otherwise.
	openTable = `<table style="border-collapse:collapse;border:none;margin:0;width:auto;table-layout:auto;color:inherit">`
	openRow   = `<tr style="background-color:transparent;border:none">`
)

// escape makes any string safe as the text or the attribute of an element.
func escape(s string) string { return html.EscapeString(strings.ToValidUTF8(s, "\uFFFD")) }

// frame wraps a block's HTML. The classes keep MathJax 2 and 3 from reading a "$" as mathematics.
func frame(inner string) string {
	return `<div class="tex2jax_ignore mathjax_ignore" style="margin:6px 0;overflow:auto;font-size:13px;line-height:1.4">` +
		inner + `</div>`
}

func span(style, text string) string {
	if text == "" {
		return ""
	}
	return `<span style="` + style + `">` + escape(text) + `</span>`
}

// Stack puts blocks under each other, leaving out empty ones.
func Stack(blocks ...Block) Block {
	var markup, text []string
	for _, b := range blocks {
		if b != (Block{}) {
			markup, text = append(markup, b.HTML), append(text, b.Text)
		}
	}
	return Block{strings.Join(markup, ""), strings.Join(text, "\n")}
}

// Caption is a line that introduces what follows.
func Caption(text string) Block {
	return Block{frame(span("font-weight:600;white-space:pre-wrap", text)), text}
}

// Paragraph is ordinary text.
func Paragraph(text string) Block { return Block{frame(span("white-space:pre-wrap", text)), text} }

// Beside is Stack with the blocks side by side, as far as the page has room.
func Beside(blocks ...Block) Block {
	var markup strings.Builder
	for _, b := range blocks {
		markup.WriteString(`<div style="display:inline-block;vertical-align:top;margin-right:24px">` + b.HTML + "</div>")
	}
	return Block{markup.String(), Stack(blocks...).Text}
}

// Note is a remark in small print.
func Note(text string) Block {
	if text == "" {
		return Block{}
	}
	return Block{frame(span(muted+"white-space:pre-wrap", text)), text}
}

// Code is text in a fixed-width font, with its line breaks.
func Code(text string) Block {
	return Block{frame(span(monospace+"white-space:pre-wrap", text)), text}
}

// Value is one value, after its name if it has one.
func Value(name, value string) Block {
	if name == "" {
		return Code(value)
	}
	return Block{
		frame(span("font-weight:600;margin-right:10px", name) + " " + span(monospace+"white-space:pre-wrap", value)),
		name + ": " + value,
	}
}

// Folded hides body until the reader opens it. The text twin leaves it out.
func Folded(summary string, body Block) Block {
	return Block{HTML: frame(`<details><summary style="cursor:pointer;font-size:12px">` + escape(summary) + `</summary>` +
		`<div style="max-height:400px;overflow:auto">` + body.HTML + `</div></details>`)}
}

// Card sets blocks apart under a title.
func Card(tone Tone, title, subtitle string, body ...Block) Block {
	heading := title
	if subtitle != "" {
		heading += " · " + subtitle
	}
	lines := []string{heading}
	var markup strings.Builder
	for _, b := range body {
		markup.WriteString(b.HTML)
		if b.Text != "" {
			lines = append(lines, "  "+strings.ReplaceAll(b.Text, "\n", "\n  "))
		}
	}
	return Block{
		frame(`<div style="display:inline-block;box-sizing:border-box;max-width:100%;padding:7px 14px;border-radius:4px;` +
			`border-left:4px solid ` + tone.tint(1) + `;background-color:` + tone.tint(0.08) + `">` +
			`<div>` + span("font-weight:600;font-size:14px;margin-right:8px", title) + " " + span("opacity:0.75", subtitle) + `</div>` +
			markup.String() + `</div>`),
		trimLines(lines),
	}
}

// Picture returns the HTML for an image that is width pixels wide, or as wide as a narrower page.
func Picture(mimeType string, data []byte, description string, width int) string {
	return frame(imageTag(mimeType, data, description, fmt.Sprintf("width:%dpx;max-width:100%%;border-radius:6px", width)))
}

func imageTag(mimeType string, data []byte, description, style string) string {
	return `<img alt="` + escape(description) + `" style="` + style + `" src="data:` + mimeType + `;base64,` +
		base64.StdEncoding.EncodeToString(data) + `">`
}

// trimLines joins lines and drops the spaces that end any of them.
func trimLines(lines []string) string {
	lines = strings.Split(strings.Join(lines, "\n"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.Join(lines, "\n")
}
