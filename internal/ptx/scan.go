package ptx

import (
	"fmt"
	"strconv"
	"strings"
)

// A token's kind is one of these, or else the punctuation mark itself.
const (
	end       = iota
	word      // ld, %r1, $L__BB0_1
	directive // .reg, and each of the modifiers in ld.shared::cta.f32
	number
	quoted
	shiftLeft
	shiftRight
)

// A scanner holds the current token. After a failure it gives only end, so that every loop over tokens stops.
type scanner struct {
	text       string
	kind       byte
	start, pos int // of the current token
	err        error
}

func (s *scanner) token() string { return s.text[s.start:s.pos] }

func (s *scanner) fail(format string, args ...any) { s.failAt(s.start, format, args...) }

func (s *scanner) failAt(offset int, format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf("PTX line %d: %s", 1+strings.Count(s.text[:offset], "\n"), fmt.Sprintf(format, args...))
	}
	s.kind, s.start, s.pos = end, len(s.text), len(s.text)
}

func (s *scanner) unexpected(wanted string) {
	if s.kind == end {
		s.fail("expected %s, but the text ends", wanted)
	} else {
		s.fail("expected %s, but found %.60q", wanted, s.token())
	}
}

func isDigit(c byte) bool { return c-'0' < 10 }

// Bytes outside ASCII come from identifiers in other alphabets.
func isWordByte(c byte) bool {
	return (c|0x20)-'a' < 26 || isDigit(c) || c == '_' || c == '$' || c >= 0x80
}

func (s *scanner) byteAt(i int) byte {
	if i < len(s.text) {
		return s.text[i]
	}
	return 0
}

func (s *scanner) wordEnd(i int) int {
	text := s.text
	for i < len(text) && isWordByte(text[i]) {
		i++
	}
	return i
}

func (s *scanner) next() {
	i := s.skipBlanks(s.pos)
	s.start = i
	if i == len(s.text) {
		s.kind, s.pos = end, i
		return
	}
	switch c := s.text[i]; {
	case isDigit(c):
		s.kind, s.pos = number, s.numberEnd(i)
	case isWordByte(c) || c == '%' && isWordByte(s.byteAt(i+1)):
		s.kind, s.pos = word, s.wordEnd(i+1)
	case c == '.' && isWordByte(s.byteAt(i+1)):
		s.kind, s.pos = directive, s.wordEnd(i+1)
		for s.byteAt(s.pos) == ':' && s.byteAt(s.pos+1) == ':' {
			s.pos = s.wordEnd(s.pos + 2)
		}
	case c == '"':
		s.scanString()
	case c == '<' && s.byteAt(i+1) == c:
		s.kind, s.pos = shiftLeft, i+2
	case c == '>' && s.byteAt(i+1) == c:
		s.kind, s.pos = shiftRight, i+2
	case c < ' ':
		s.fail("unexpected character %q", c)
	default:
		s.kind, s.pos = c, i+1
	}
}

func (s *scanner) skipBlanks(i int) int {
	text := s.text
	for i < len(text) {
		switch c := text[i]; {
		case c == ' ' || c-'\t' <= '\r'-'\t':
			i++
		case c != '/':
			return i
		case s.byteAt(i+1) == '/':
			length := strings.IndexByte(text[i:], '\n')
			if length < 0 {
				return len(text)
			}
			i += length
		case s.byteAt(i+1) == '*':
			length := strings.Index(text[i+2:], "*/")
			if length < 0 {
				s.failAt(i, "this comment never ends")
				return len(text)
			}
			i += length + 4
		default:
			return i
		}
	}
	return i
}

func (s *scanner) numberEnd(start int) int {
	i := s.wordEnd(start)
	if letter := s.byteAt(start+1) | 0x20; letter == 'x' || letter == 'f' || letter == 'd' {
		return i
	}
	if s.byteAt(i) == '.' {
		i = s.wordEnd(i + 1)
	}
	if sign := s.byteAt(i); s.text[i-1]|0x20 == 'e' && (sign == '-' || sign == '+') {
		i = s.wordEnd(i + 1)
	}
	return i
}

func (s *scanner) scanString() {
	for i := s.start + 1; i < len(s.text) && s.text[i] != '\n'; i++ {
		switch s.text[i] {
		case '\\':
			i++
		case '"':
			s.kind, s.pos = quoted, i+1
			return
		}
	}
	s.fail("this string never ends")
}

// accept moves past the current token if it is of the given kind.
func (s *scanner) accept(kind byte) bool {
	if s.kind != kind {
		return false
	}
	s.next()
	return true
}

func (s *scanner) acceptText(text string) bool { return s.token() == text && s.accept(s.kind) }

func (s *scanner) expect(mark byte) {
	if !s.accept(mark) {
		s.unexpected(strconv.Quote(string(rune(mark))))
	}
}

func (s *scanner) take(kind byte, wanted string) string {
	text := s.token()
	if !s.accept(kind) {
		s.unexpected(wanted)
		return ""
	}
	return text
}

func (s *scanner) name() string { return s.take(word, "a name") }

func (s *scanner) unquoted() string {
	text := s.take(quoted, "a string")
	if plain, err := strconv.Unquote(text); err == nil {
		return plain
	}
	return strings.Trim(text, `"`)
}

// skipPast moves past the next token of the given kind.
func (s *scanner) skipPast(mark byte) {
	for s.kind != mark && s.kind != end {
		s.next()
	}
	s.expect(mark)
}
