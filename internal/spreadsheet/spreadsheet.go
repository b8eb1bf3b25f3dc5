// Package spreadsheet writes CSV that a spreadsheet reads as it was meant.
package spreadsheet

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// File joins lines whose fields are already quoted.
func File(lines []string) []byte {
	text := strings.Join(lines, "\r\n") + "\r\n"
	if utf8.RuneCountInString(text) < len(text) {
		text = "\ufeff" + text // without it, Excel takes the file for the machine's old code page
	}
	return []byte(text)
}

var numberOrDate = regexp.MustCompile(`(?i)^([\d.,/:+%$€£()e -]|[ap]m|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|` +
	`aug(ust)?|sep(tember)?|oct(ober)?|nov(ember)?|dec(ember)?)*$`)

// Text puts an apostrophe before text that a spreadsheet would take for a formula, a number, a date or a truth value,
// since quotes alone do not stop that. Text that starts with an apostrophe gets one too, so a reader can always drop one.
func Text(text string) string {
	if text == "" {
		return ""
	}
	text = strings.ToValidUTF8(text, "\ufffd")
	first, _ := utf8.DecodeRuneInString(text)
	formula := strings.ContainsRune("=+-@＝＋－＠'", first) || unicode.IsSpace(first) || unicode.IsControl(first)
	numeric := strings.ContainsAny(text, "0123456789") && numberOrDate.MatchString(text)
	if formula || numeric || strings.EqualFold(text, "true") || strings.EqualFold(text, "false") {
		text = "'" + text
	}
	return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
}
