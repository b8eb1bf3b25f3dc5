package cusource

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	punctuation tokenKind = iota
	identifier
	number
	literal // a string or a character
	foreign // a character that C++ has no use for
)

type token struct {
	kind        tokenKind
	firstInLine bool
	text        string
	// start and end are its offsets. A token that a macro made has those of the macro's whole invocation.
	start, end int
}

func (t token) is(texts ...string) bool { return slices.Contains(texts, t.text) }

// at returns tokens[i], or an empty token past either end, which spares its callers their bounds checks.
func at(tokens []token, i int) token {
	if i < 0 || i >= len(tokens) {
		return token{}
	}
	return tokens[i]
}

func contains(tokens []token, texts ...string) bool { return index(tokens, texts...) >= 0 }

func index(tokens []token, texts ...string) int {
	return slices.IndexFunc(tokens, func(t token) bool { return t.is(texts...) })
}

func join(tokens []token) string {
	var text strings.Builder
	for _, t := range tokens {
		text.WriteString(t.text)
	}
	return text.String()
}

// lex splits text into tokens. It accepts anything: an unfinished literal ends with its line.
func lex(text string) []token {
	tokens := make([]token, 0, len(text)/6)
	firstInLine := true
	for i := 0; i < len(text); {
		if size := blankLength(text[i:]); size > 0 {
			firstInLine = firstInLine || text[i] == '\n'
			i += size
			continue
		}
		kind, size := nextToken(text[i:])
		tokens = append(tokens, token{kind, firstInLine, text[i : i+size], i, i + size})
		firstInLine = false
		i += size
	}
	return tokens
}

// blankLength returns the length of the space, line continuation or comment that text starts with.
func blankLength(text string) int {
	switch {
	case strings.IndexByte(" \t\n\v\f", text[0]) >= 0:
		return 1
	case strings.HasPrefix(text, "\\\n"):
		return 2
	case strings.HasPrefix(text, "/*"):
		return lengthThrough(text, 2, "*/")
	case strings.HasPrefix(text, "//"):
		for i := 2; i < len(text); i++ {
			if text[i] == '\n' && text[i-1] != '\\' {
				return i
			}
		}
		return len(text)
	}
	return 0
}

func lengthThrough(text string, from int, end string) int {
	if i := strings.Index(text[from:], end); i >= 0 {
		return from + i + len(end)
	}
	return len(text)
}

// ">>" is not here, since it may close two template argument lists.
var longOperators = []string{"...", "::", "##", "->", "&&", "||", "==", "!=", "<=", ">=", "<<"}

func nextToken(text string) (tokenKind, int) {
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case isDigit(text[0]), r == '.' && len(text) > 1 && isDigit(text[1]):
		return number, numberLength(text)
	case r == '"', r == '\'':
		return literal, quotedLength(text)
	case isNameCharacter(r):
		size = len(text) - len(strings.TrimLeftFunc(text, isNameCharacter))
		if strings.HasPrefix(text[size:], `"`) && slices.Contains([]string{"R", "LR", "uR", "UR", "u8R"}, text[:size]) {
			delimiter, _, _ := strings.Cut(text[size+1:], "(")
			return literal, lengthThrough(text, size+1, ")"+delimiter+`"`)
		}
		return identifier, size
	case r >= utf8.RuneSelf, unicode.IsControl(r):
		return foreign, size
	}
	for _, operator := range longOperators {
		if strings.HasPrefix(text, operator) {
			return punctuation, len(operator)
		}
	}
	return punctuation, 1
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNameCharacter(r rune) bool {
	_, typeset := plainForms[r]
	return r == '_' || r == '$' || !typeset && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

func numberLength(text string) int {
	for i := 1; i < len(text); i++ {
		c := text[i]
		exponentSign := (c == '+' || c == '-') && strings.IndexByte("eEpP", text[i-1]) >= 0
		if !exponentSign && c != '.' && c != '\'' && (c >= utf8.RuneSelf || !isNameCharacter(rune(c))) {
			return i
		}
	}
	return len(text)
}

func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '\n':
			return i
		case text[0]:
			return i + 1
		}
	}
	return len(text)
}

var closers = map[string]string{"(": ")", "[": "]", "{": "}"}

// groupEnd returns the index after the bracket that closes tokens[open], or len(tokens) if none does.
func groupEnd(tokens []token, open int) (end int, closed bool) {
	opener, closer, depth := tokens[open].text, closers[tokens[open].text], 0
	for i := open; i < len(tokens); i++ {
		switch tokens[i].text {
		case opener:
			depth++
		case closer:
			if depth--; depth == 0 {
				return i + 1, true
			}
		}
	}
	return len(tokens), false
}

// angleEnd returns the index after the template arguments that tokens[open] starts, or open+1 if it starts none.
func angleEnd(tokens []token, open int) int {
	depth := 1
	for i := open + 1; i < len(tokens) && !tokens[i].is(";", "{", "}", ")"); i++ {
		switch t := tokens[i]; {
		case t.is("(", "["):
			end, _ := groupEnd(tokens, i)
			i = end - 1
		case t.is("<") && tokens[i-1].kind == identifier:
			depth++
		case t.is(">"):
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return open + 1
}

// skip returns the index after tokens[i], or after the brackets or template arguments that it opens.
func skip(tokens []token, i int) int {
	switch {
	case tokens[i].is("(", "[", "{"):
		end, _ := groupEnd(tokens, i)
		return end
	case tokens[i].is("<") && at(tokens, i-1).kind == identifier:
		return angleEnd(tokens, i)
	}
	return i + 1
}

// splitList splits a list of parameters or declarators at its own commas.
func splitList(tokens []token) (items [][]token) {
	start := 0
	for i := 0; i < len(tokens); i = skip(tokens, i) {
		if tokens[i].is(",") {
			items, start = append(items, tokens[start:i]), i+1
		}
	}
	if start < len(tokens) {
		items = append(items, tokens[start:])
	}
	return items
}
