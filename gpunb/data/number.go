package data

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/width"
)

// These errors end a sentence that starts with a value.
var (
	errNotANumber = errors.New("is not a number")
	errFraction   = errors.New("is not a whole number; read it as float64")
)

// spelling is how a number is written.
type spelling struct {
	// mark is the decimal mark that it shows: '.' for 1.5 or 1,234,567, ',' for 1,5, and 0 for 15.
	mark byte
	// unsure says that mark may as well stand between thousands, as in 1,234.
	unsure bool
	// grouped says that something else stands between thousands.
	grouped bool
}

func otherMark(mark byte) byte { return '.' + ',' - mark }

// tidy trims a cell, and puts ASCII for wide digits and the signs of typesetting.
func tidy(cell string) string {
	for i := range len(cell) {
		if cell[i] >= utf8.RuneSelf {
			return typeset.Replace(strings.TrimSpace(width.Fold.String(asUTF8(cell))))
		}
	}
	return strings.TrimSpace(cell)
}

// An apostrophe stands for all that can only be a thousands separator.
var typeset = strings.NewReplacer("\u2212", "-", "\u00a0", "'", "\u202f", "'", "\u2009", "'", "\u2019", "'")

func digitsAt(s string) (n int) {
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return n
}

func withoutSign(s string) string {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[1:]
	}
	return s
}

func isInfOrNaN(s string) bool {
	s = withoutSign(s)
	return strings.EqualFold(s, "nan") || strings.EqualFold(s, "inf") || strings.EqualFold(s, "infinity")
}

// spell reports whether a tidy cell is a number in digits, and how it is written.
func spell(s string) (sp spelling, ok bool) {
	s = withoutSign(s)
	digits := digitsAt(s)
	mayGroup := 1 <= digits && digits <= 3 && s[0] != '0'
	s = s[digits:]
	if mayGroup && len(s) > 3 && strings.IndexByte(".,' ", s[0]) >= 0 {
		between, rest, groups := s[0], s, 0
		for ; rest != "" && rest[0] == between && digitsAt(rest[1:]) == 3; groups++ {
			rest = rest[4:]
		}
		switch isMark := between == '.' || between == ','; {
		case groups == 0:
		case !isMark:
			s, sp.grouped = rest, true
		case groups == 1 && rest == "":
			return spelling{mark: between, unsure: true}, true
		case groups > 1 || rest[0] == otherMark(between):
			s, sp = rest, spelling{mark: otherMark(between), grouped: true}
		}
	}
	if s != "" && (s[0] == '.' || s[0] == ',') {
		fraction := digitsAt(s[1:])
		if sp.mark == otherMark(s[0]) || s[0] == ',' && (fraction == 0 || digits == 0) {
			return sp, false
		}
		sp.mark, digits, s = s[0], digits+fraction, s[1+fraction:]
	}
	if s != "" && (s[0] == 'e' || s[0] == 'E') {
		exponent := withoutSign(s[1:])
		return sp, digits > 0 && exponent != "" && digitsAt(exponent) == len(exponent)
	}
	return sp, digits > 0 && s == ""
}

func isNumber(cell string) bool {
	cell = tidy(cell)
	_, ok := spell(cell)
	return ok || isInfOrNaN(cell)
}

// numbers reads values that share a decimal mark.
type numbers struct {
	want dtype
	// mark is 0 until an option or a value settles it. Until then, likely serves for a value that is unsure.
	mark, likely byte
	// pointIsDecimal says that a lone point needs no proof.
	pointIsDecimal bool
	scratch        []byte
}

// parse stores a tidy cell in dst, and returns roughly its value.
func (n *numbers) parse(dst []byte, cell string) (float64, error) {
	sp, ok := spell(cell)
	switch {
	case !ok && isInfOrNaN(cell):
		return n.want.parse(dst, cell)
	case !ok:
		return 0, errNotANumber
	case sp.mark == 0:
	case !sp.unsure && n.mark == otherMark(sp.mark):
		return 0, fmt.Errorf("does not fit the %s of other values or of an option; write all numbers alike, or pass data.%s",
			markNames[n.mark], markOptions[sp.mark])
	case !sp.unsure || n.mark == 0 && sp.mark == '.' && n.pointIsDecimal:
		n.mark = sp.mark
	case n.mark == 0 && n.likely != 0:
		n.mark = n.likely
	case n.mark == 0:
		return 0, fmt.Errorf("can be read in two ways; pass data.%s for %s, or data.%s for a number with three decimals",
			markOptions[otherMark(sp.mark)], strings.Replace(cell, string(sp.mark), "", 1), markOptions[sp.mark])
	}
	if sp.grouped || sp.mark == ',' || sp.mark != 0 && n.mark == ',' {
		cell = n.plain(cell)
	}
	return n.want.parse(dst, cell)
}

var (
	markNames   = map[byte]string{'.': "decimal point", ',': "decimal comma"}
	markOptions = map[byte]string{'.': "DecimalPoint", ',': "DecimalComma"}
)

// plain returns a number as Go writes it. The result lasts until the next call.
func (n *numbers) plain(cell string) string {
	n.scratch = n.scratch[:0]
	for i := range len(cell) {
		switch c := cell[i]; c {
		case n.mark:
			n.scratch = append(n.scratch, '.')
		case '.', ',', '\'', ' ':
		default:
			n.scratch = append(n.scratch, c)
		}
	}
	return unsafe.String(&n.scratch[0], len(n.scratch))
}

// parse stores a well-formed number, with a decimal point and no separators, and returns roughly its value.
func (d dtype) parse(dst []byte, text string) (float64, error) {
	if d.class == floating {
		if last := text[len(text)-1]; last == 'n' || last == 'N' {
			text = "NaN" // C writes -nan too
		}
		x, err := strconv.ParseFloat(text, 8*d.size)
		if err != nil {
			return 0, d.outOfRange()
		}
		storeFloat(dst[:d.size], x)
		return x, nil
	}
	magnitude, err := parseWhole(withoutSign(text))
	negative := text[0] == '-'
	if errors.Is(err, errFraction) {
		return 0, err
	} else if err != nil || !d.storeInteger(dst, integer{negative, magnitude}) {
		return 0, d.outOfRange()
	}
	if negative {
		return -float64(magnitude), nil
	}
	return float64(magnitude), nil
}

func (d dtype) outOfRange() error {
	switch {
	case d == dtype{floating, 8}:
		return errors.New("is out of the range of float64")
	case d.class == floating || d == dtype{signed, 8}:
		return fmt.Errorf("is out of the range of %v; read it as float64", d)
	}
	return fmt.Errorf("is out of the range of %v; read it as int64 or float64", d)
}

// parseWhole reads 12, 12.0 or 1.2e1 without rounding.
func parseWhole(text string) (uint64, error) {
	if digitsAt(text) == len(text) {
		return strconv.ParseUint(text, 10, 64)
	}
	if isInfOrNaN(text) {
		return 0, errFraction
	}
	shift := int64(0)
	if e := strings.IndexAny(text, "eE"); e >= 0 {
		shift, _ = strconv.ParseInt(text[e+1:], 10, 48) // an exponent out of range becomes the nearest, which serves as well
		text = text[:e]
	}
	whole, fraction, _ := strings.Cut(text, ".")
	digits := strings.TrimRight(whole+fraction, "0")
	shift += int64(len(whole) - len(digits))
	if digits == "" {
		return 0, nil
	} else if shift < 0 {
		return 0, errFraction
	}
	n, err := strconv.ParseUint(digits, 10, 64)
	for ; shift > 0 && err == nil; shift-- {
		if n > math.MaxUint64/10 {
			return 0, strconv.ErrRange
		}
		n *= 10
	}
	return n, err
}
