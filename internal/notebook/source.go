package notebook

import "strings"

// AsGo turns a cell into a Go file with the same line numbers.
func AsGo(cell string) string {
	var text strings.Builder
	text.WriteString("package main;")
	closing := ""
	for line := range strings.Lines(cell) {
		switch {
		case closing == "" && (strings.HasPrefix(line, "%%") || strings.HasPrefix(line, "%main")):
			line, closing = "func main() {\n", "\n}"
		case line[0] == '%' || line[0] == '!':
			line = "\n"
		}
		text.WriteString(line)
	}
	return text.String() + closing
}
