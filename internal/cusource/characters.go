package cusource

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// normalize undoes what editors add to a file: byte order marks, other line endings and DOS's end mark.
// Bytes of other encodings, which are common in comments, become question marks.
func normalize(text string) string {
	text = strings.TrimSuffix(strings.TrimLeft(text, "\uFEFF"), "\x1a")
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	return strings.ToValidUTF8(text, "?")
}

type typesetCharacter struct{ name, plain string }

// plainForms holds what typesetting puts in place of the characters of code.
var plainForms = map[rune]typesetCharacter{
	'\u2018': {"a curly quote", "'"},
	'\u2019': {"a curly quote", "'"},
	'\u201C': {"a curly quote", `"`},
	'\u201D': {"a curly quote", `"`},
	'\u00A0': {"a non-breaking space", "a plain space"},
	'\u202F': {"a non-breaking space", "a plain space"},
	'\u2002': {"a wide space", "a plain space"},
	'\u2003': {"a wide space", "a plain space"},
	'\u3000': {"a wide space", "a plain space"},
	'\u2009': {"a thin space", "a plain space"},
	'\u200B': {"an invisible space", "nothing"},
	'\uFEFF': {"an invisible byte order mark", "nothing"},
	'\u00AD': {"a soft hyphen", "- or nothing"},
	'\u2010': {"a typeset hyphen", "-"},
	'\u2013': {"a dash", "-"},
	'\u2014': {"a dash", "- or --"},
	'\u2212': {"a typeset minus", "-"},
	'\u2217': {"a typeset asterisk", "*"},
	'\u00D7': {"a multiplication sign", "*"},
	'\u02C6': {"a circumflex accent", "^"},
	'\u2264': {"a typeset comparison", "<="},
	'\u2265': {"a typeset comparison", ">="},
	'\uFB00': {"a ligature", "ff"},
	'\uFB01': {"a ligature", "fi"},
	'\uFB02': {"a ligature", "fl"},
	'\uFB03': {"a ligature", "ffi"},
}

func describeForeign(character string) string {
	r, _ := utf8.DecodeRuneInString(character)
	if c, ok := plainForms[r]; ok {
		return fmt.Sprintf("%s (%U), as in text copied from a PDF or a web page, is not C++: replace it with %s",
			c.name, r, c.plain)
	}
	return fmt.Sprintf("the character %#U is not C++: remove it, or put it in a comment or a string", r)
}
