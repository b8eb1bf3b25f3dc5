package translate

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"strconv"
	"strings"
)

// maxPrinted is the most values that CUDA's printf takes.
const maxPrinted = 32

// A verb is one of a format's, such as %-8.3f.
type verb struct {
	flags, width, precision string // the precision has its dot
	letter                  byte
}

func (v verb) String() string { return "%" + v.flags + v.width + v.precision + string(v.letter) }

// cutVerb reads a verb from just after its percent sign.
func cutVerb(format string) (v verb, rest string) {
	take := func(set string) string {
		rest := strings.TrimLeft(format, set)
		taken := format[:len(format)-len(rest)]
		format = rest
		return taken
	}
	v = verb{flags: take("+-# 0"), width: take("0123456789"), precision: take(".0123456789")}
	if format == "" {
		return v, ""
	}
	v.letter = format[0]
	return v, format[1:]
}

func (f *function) printf(e *ast.CallExpr) code {
	if e.Ellipsis.IsValid() {
		f.refuse(e.Ellipsis, "Printf cannot take a slice of arguments in a kernel: list them")
	}
	pos, args := e.Args[0].Pos(), e.Args[1:]
	format := constant.StringVal(f.constantOf(e.Args[0], "the format of Printf must be a constant string"))
	var out strings.Builder
	var values []code
	for {
		text, rest, found := strings.Cut(format, "%")
		if out.WriteString(text); !found {
			break
		}
		var v verb
		switch v, format = cutVerb(rest); {
		case v.letter == '%':
			out.WriteString("%%")
		case v.letter == 0 || v.letter == '*' || v.letter == '[':
			f.refuse(pos, "Printf in a kernel takes only whole verbs with plain numbers in them, such as %%8.3f, and %%%% for a percent sign")
		case len(args) == 0:
			f.refuse(pos, "Printf has no argument for %s: add one", v)
		default:
			spec, printed := f.printed(v, args[0])
			out.WriteString(spec)
			values, args = append(values, printed...), args[1:]
		}
	}
	if len(args) > 0 {
		f.refuse(args[0].Pos(), "the format has no verb for this argument: add %%v to it")
	}
	if len(values) > maxPrinted {
		f.refuse(pos, "Printf in a kernel takes %d values at most: call it twice", maxPrinted)
	}
	if strings.Contains(out.String(), "\x00") {
		f.refuse(pos, "Printf in a kernel cannot print a zero byte: leave it out")
	}
	return call(f.typeOf(e), "printf", append([]code{word(quote(out.String()))}, values...)...)
}

// printed returns the piece of C's format for an argument, and the values that it takes.
func (f *function) printed(v verb, arg ast.Expr) (string, []code) {
	if value := f.Info.Types[arg].Value; value != nil && value.Kind() == constant.String {
		return strings.ReplaceAll(fmt.Sprintf(v.String(), constant.StringVal(value)), "%", "%%"), nil
	}
	c := f.expr(arg)
	if v.letter == 'v' { // With %v, these two flags are about structs.
		v.flags = strings.NewReplacer("+", "", "#", "").Replace(v.flags)
	}
	takes := func(info types.BasicInfo, letters string) bool {
		return is(c.typ, info) && strings.IndexByte(letters, v.letter) >= 0
	}
	switch {
	case takes(types.IsBoolean, "vt"):
		return v.padding() + "s", []code{word(c.at(primary) + ` ? "true" : "false"`)}
	case takes(types.IsInteger, "c"):
		return v.padding() + "s", []code{member(nil, call(nil, "go::character", c), "text")}
	case takes(types.IsInteger, "vdboxX"):
		return printedInteger(v, c.exact())
	case takes(types.IsFloat, "veEfFgG"):
		return floatSpec(v, c.typ), []code{c}
	case takes(types.IsComplex, "veEfFgG"):
		c, part := f.settled("number", c), partOf(c.typ)
		first := floatSpec(v, part)
		v.flags += "+"
		return "(" + first + floatSpec(v, part) + "i)", []code{member(part, c, "real"), member(part, c, "imag")}
	}
	panic(f.refusal(arg.Pos(), "Printf in a kernel cannot print %s with %s: give it single numbers and booleans, with %%v, %%d, %%x, %%b, %%f, %%g or the like",
		f.goName(c.typ), v))
}

// padding starts a C verb for text.
func (v verb) padding() string {
	if strings.Contains(v.flags, "-") {
		return "%-" + v.width
	}
	return "%" + v.width
}

func printedInteger(v verb, c code) (string, []code) {
	has := func(flag string) bool { return strings.Contains(v.flags, flag) }
	size := ""
	if sizeOf(c.typ) == 8 {
		size = "ll"
	}
	start := "%" + v.flags + v.width + v.precision + size
	decimal, unadorned := v.letter == 'v' || v.letter == 'd', !strings.ContainsAny(v.flags, "+ #")
	switch {
	case decimal && isSigned(c.typ) && !has("#"):
		return start + "d", []code{c}
	case decimal && unadorned:
		return start + "u", []code{c}
	case v.letter != 'b' && unadorned && c.bounds().isNatural():
		return start + string(v.letter), []code{c}
	}
	// C has no binary, and no sign for the other bases.
	base, mark := map[byte]int64{'b': 2, 'o': 8, 'd': 10, 'v': 10, 'x': 16, 'X': 16}[v.letter], ""
	if has("#") && !decimal {
		mark = strings.TrimSuffix("0"+string(v.letter), "o")
	}
	sign := ""
	if has("+") {
		sign = "+"
	} else if has(" ") {
		sign = " "
	}
	digits, _ := strconv.Atoi(strings.TrimPrefix(v.precision, "."))
	width := 0
	if has("0") && !has("-") && v.precision == "" {
		width, _ = strconv.Atoi(v.width)
	}
	text := call(nil, fmt.Sprintf("go::digits<%d, %d, %d>", base, digits, width), c, word(quote(sign)), word(quote(mark)), word(fmt.Sprint(v.letter == 'X')))
	return v.padding() + "s", []code{member(nil, text, "text")}
}

// floatSpec returns C's verb. Where Go prints the fewest digits that tell a number from all others, C prints those that its type is good for.
func floatSpec(v verb, t types.Type) string {
	if v.letter == 'v' {
		v.letter = 'g'
	}
	if v.precision == "" && (v.letter == 'g' || v.letter == 'G') {
		if v.precision = ".15"; sizeOf(t) == 4 {
			v.precision = ".7"
		}
	}
	return v.String()
}
