package sim

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gpunb/gpunb/internal/sim/code"
)

const (
	maxPrinted = 32 << 20
	maxWidth   = 4096
)

// print carries out printf for each lane in turn. It returns the number of arguments, as a GPU's does.
func (w *warp) print(p *path, in *code.Instruction) {
	w.takeTurn()
	formats, lists, results := w.register(p.frame, in.Src[0]), w.register(p.frame, in.Src[1]), w.register(p.frame, in.Dst[0])
	for rest := p.mask; rest != 0; rest &= rest - 1 {
		lane := firstLane(rest)
		if formats[lane] == 0 || w.printed.Len() > maxPrinted {
			results[lane] = math.MaxUint64
			continue
		}
		f := formatter{out: &w.printed, list: w.bytesAt(lists[lane], lane), text: func(address uint64) []byte { return w.bytesAt(address, lane) }}
		f.format(cString(f.text(formats[lane])))
		if results[lane] = uint64(f.used); w.printed.Len() > maxPrinted {
			w.printed.WriteString("\n(the rest of what the kernel printed was cut)\n")
		}
	}
}

// formatter is C's printf.
type formatter struct {
	out          *strings.Builder
	list         []byte // the arguments, each aligned to its size
	offset, used int
	text         func(address uint64) []byte
}

// next returns an argument. One that is missing is 0.
func (f *formatter) next(size int) uint64 {
	var word [8]byte
	start := (f.offset + size - 1) &^ (size - 1)
	copy(word[:size], f.list[min(start, len(f.list)):])
	f.offset, f.used = start+size, f.used+1
	return binary.LittleEndian.Uint64(word[:])
}

// conversion is a % with what follows it.
type conversion struct {
	flags            string
	width, precision int // the precision is -1 if there is none
	length           string
	letter           byte
}

func (f *formatter) format(format string) {
	span := func(set string) string {
		rest := strings.TrimLeft(format, set)
		taken := format[:len(format)-len(rest)]
		format = rest
		return taken
	}
	number := func() int {
		if strings.HasPrefix(format, "*") {
			format = format[1:]
			return max(-maxWidth, min(int(int32(f.next(4))), maxWidth))
		}
		n, _ := strconv.Atoi(span("0123456789")) // no digits mean 0
		return min(n, maxWidth)
	}
	for f.out.Len() <= maxPrinted {
		plain, start, found := strings.Cut(format, "%")
		if f.out.WriteString(plain); !found {
			return
		}
		format = start
		c := conversion{flags: span("-+ #0"), precision: -1}
		if c.width = number(); c.width < 0 {
			c.flags, c.width = c.flags+"-", -c.width
		}
		if span(".") != "" {
			c.precision = max(number(), -1)
		}
		if c.length = span("hlLzjt"); format != "" {
			c.letter, format = format[0], format[1:]
		}
		if !f.convert(c) {
			f.out.WriteString("%" + start[:len(start)-len(format)])
		}
	}
}

func (c conversion) has(flag string) bool { return strings.Contains(c.flags, flag) }

func (f *formatter) convert(c conversion) (known bool) {
	var prefix, body string
	padsWithZeros := false
	switch c.letter {
	case '%':
		body = "%"
	case 'c':
		body = string([]byte{byte(f.next(4))})
	case 's':
		body = "(null)"
		if text := f.text(f.next(8)); text != nil {
			body = cString(text)
		}
		if c.precision >= 0 {
			body = body[:min(len(body), c.precision)]
		}
	case 'p':
		if body = fmt.Sprintf("%#x", f.next(8)); body == "0x0" {
			body = "(nil)"
		}
	case 'd', 'i', 'u', 'o', 'x', 'X':
		prefix, body = f.integer(c)
		padsWithZeros = c.precision < 0
	case 'f', 'F', 'e', 'E', 'g', 'G', 'a', 'A':
		value := math.Float64frombits(f.next(8))
		prefix, body = c.sign(math.Signbit(value)), c.float(math.Abs(value))
		padsWithZeros = !math.IsInf(value, 0) && !math.IsNaN(value)
	default:
		return false
	}
	if 'A' <= c.letter && c.letter <= 'Z' {
		prefix, body = strings.ToUpper(prefix), strings.ToUpper(body)
	}
	switch room := max(0, c.width-len(prefix)-len(body)); {
	case c.has("-"):
		body += strings.Repeat(" ", room)
	case c.has("0") && padsWithZeros:
		prefix += strings.Repeat("0", room)
	default:
		prefix = strings.Repeat(" ", room) + prefix
	}
	f.out.WriteString(prefix + body)
	return true
}

func (c conversion) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case c.has("+"):
		return "+"
	case c.has(" "):
		return " "
	}
	return ""
}

func (f *formatter) integer(c conversion) (prefix, digits string) {
	size, base := 8, 10
	switch c.length {
	case "", "h", "hh":
		size = 4 >> len(c.length)
	}
	value := f.next(max(size, 4)) << (64 - 8*size) >> (64 - 8*size)
	switch c.letter {
	case 'd', 'i':
		value = signExtend(value, size)
		if prefix = c.sign(int64(value) < 0); int64(value) < 0 {
			value = -value
		}
	case 'o':
		base = 8
	case 'x', 'X':
		if base = 16; c.has("#") && value != 0 {
			prefix = "0x"
		}
	}
	if value != 0 || c.precision != 0 {
		digits = strconv.FormatUint(value, base)
	}
	digits = strings.Repeat("0", max(0, c.precision-len(digits))) + digits
	if base == 8 && c.has("#") && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	return prefix, digits
}

// float writes a value that is not negative.
func (c conversion) float(value float64) string {
	letter, precision, flag := c.letter|0x20, c.precision, ""
	switch {
	case math.IsNaN(value):
		return "nan"
	case math.IsInf(value, 0):
		return "inf"
	case letter == 'a': // C's exponent has no leading zero
		text := strconv.FormatFloat(value, 'x', precision, 64)
		return strings.NewReplacer("p+0", "p+", "p-0", "p-").Replace(text)
	case precision < 0:
		precision = 6
	}
	if c.has("#") {
		flag = "#"
	}
	if letter != 'g' {
		return fmt.Sprintf("%"+flag+".*"+string(letter), precision, value)
	}
	precision = max(precision, 1)
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(value, 'e', precision-1, 64), "e")
	if power, _ := strconv.Atoi(exponent); -4 <= power && power < precision {
		digits, exponent = strconv.FormatFloat(value, 'f', precision-1-power, 64), ""
	} else {
		exponent = "e" + exponent
	}
	if flag == "" && strings.Contains(digits, ".") {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	return digits + exponent
}
