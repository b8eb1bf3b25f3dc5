package data

import (
	"math"
	"slices"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/hook"
	"github.com/gpunb/gpunb/internal/units"
)

const defaultLimit = 1 << 30

// Option changes how a file is read. A call panics on an option that it has no use for, or that is given twice.
type Option struct {
	name  string
	apply func(r *request)
}

var (
	// DecimalPoint says that 1.234 has a fraction, and that 1,234 is a whole number.
	DecimalPoint = decimalOption("DecimalPoint", '.')
	// DecimalComma says that 1,234 has a fraction, and that 1.234 is a whole number.
	DecimalComma = decimalOption("DecimalComma", ',')
)

func decimalOption(name string, mark byte) Option {
	return Option{name, func(r *request) {
		if r.decimalMark != 0 {
			r.misuse("DecimalPoint and DecimalComma are both given; a file has one of them")
		}
		r.decimalMark = mark
	}}
}

// On puts the result on d, and not on the default device.
func On(d *gpunb.Device) Option {
	return Option{"On", func(r *request) {
		if d == nil {
			r.misuse("the device of On is nil; give it gpunb.CPU() or one of gpunb.GPUs()")
		}
		r.device = d
	}}
}

// Limit sets the most bytes that a result may take, and that a gzip file may expand to. The default is 1 GiB.
// A line of text may have 1/1024 of the limit, and at least 1 MiB.
func Limit(bytes int) Option {
	return Option{"Limit", func(r *request) {
		if bytes <= 0 {
			r.misuse("Limit is %d; it counts bytes, and must be positive", bytes)
		}
		r.limit = min(bytes, math.MaxInt/4) // leaves room for sums
	}}
}

// Separator says what stands between the cells of a CSV file. A space stands for any run of spaces, and '\n' says that
// each line is one cell.
func Separator(between rune) Option {
	return Option{"Separator", func(r *request) {
		if between != '\n' && !canSeparate(between) {
			r.misuse("%q cannot separate cells; give Separator a mark such as ',' or ';'", between)
		}
		r.separator = between
	}}
}

func canSeparate(c rune) bool {
	return c == '\t' || unicode.IsGraphic(c) && c != '"' && c != utf8.RuneError && !unicode.IsDigit(c)
}

// Lines says that the values of a CSV file are on lines first to last, as an editor counts them, from 1. A column's name
// is looked for above them. A last of 0 means the end of the file; with any other, no row is suspected of being a total.
func Lines(first, last int) Option {
	return Option{"Lines", func(r *request) {
		if first < 1 || last != 0 && last < first {
			r.misuse("Lines(%d, %d) holds no line; lines count from 1, and a last of 0 means the end of the file", first, last)
		}
		r.firstLine, r.lastLine = first, last
	}}
}

// Missing gives a value, such as 0 or math.NaN(), to the cells of a CSV column that are empty or hold NA, NaN, null or
// the like. The call panics if its type cannot hold that value.
func Missing(value float64) Option {
	return Option{"Missing", func(r *request) {
		text := strconv.FormatFloat(value, 'f', -1, 64)
		r.fill = make([]byte, r.want.size)
		if _, err := r.want.parse(r.fill, text); err != nil {
			r.misuse("the value of Missing, %v, %v", value, err)
		}
	}}
}

// request is one call, with its options.
type request struct {
	op, path string
	want     dtype

	device              *gpunb.Device
	limit               int
	decimalMark         byte
	separator           rune
	firstLine, lastLine int
	fill                []byte
}

func newRequest(op, path string, want dtype, options []Option, allowed ...string) *request {
	r := &request{op: op, path: path, want: want, limit: defaultLimit}
	var given []string
	for _, option := range options {
		switch {
		case option.apply == nil:
			r.misuse("an option is the zero Option; it takes %s", inWords(allowed))
		case !slices.Contains(allowed, option.name):
			r.misuse("it has no use for %s; it takes %s", option.name, inWords(allowed))
		case slices.Contains(given, option.name):
			r.misuse("%s is given twice", option.name)
		}
		given = append(given, option.name)
		option.apply(r)
	}
	if r.device == nil {
		r.device = gpunb.Default()
	}
	return r
}

func (r *request) misuse(format string, args ...any) {
	hook.Gpunb.PanicWith(r.op, fault.New(fault.ErrArgument, format, args...))
}

// checkLimit takes a float, which a header's product cannot wrap around.
func (r *request) checkLimit(what string, bytes float64) error {
	switch {
	case bytes <= float64(r.limit):
		return nil
	case bytes > 1<<50:
		return refusal("%s would take %.3g bytes, which no machine has; the file is damaged", what, bytes)
	}
	return refusal("%s would take %s, and the limit is %s; if that is right, pass data.Limit(%d<<20)",
		what, units.Bytes(int(bytes)), units.Bytes(r.limit), int(math.Ceil(bytes/(1<<20))))
}
