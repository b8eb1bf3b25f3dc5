package translate

import (
	"go/types"
	"strings"
)

// A precedence says how loosely C++ binds an expression.
type precedence int

const (
	primary precedence = iota
	prefixed
	product
	sum
	bitwise // C++ has several levels here, which few readers know, so these always get parentheses
	comparison
	conjunction
	disjunction
)

// Code is a C++ expression. Unless it is a bare number, its C++ type is exactly that of its Go type.
type code struct {
	text string
	prec precedence
	typ  types.Type
	span span
	// bare marks an integer literal that C++ takes for an int.
	bare bool
	// stable code is cheap, cannot fail, and has the same value whenever it is evaluated.
	stable bool

	// operator and right are set if the text is `x operator right`, so that `x operator= right` can be made of it.
	operator, right string
	// data and length are set for a slice that is a plain pointer or C array, with a length that is also its capacity.
	data   string
	length *code
	// parts are set for several results that need no call.
	parts []code
}

// at returns the text, in parentheses if it binds more loosely than p.
func (c code) at(p precedence) string {
	if c.prec > p {
		return "(" + c.text + ")"
	}
	return c.text
}

// exact gives a bare number its type, for where C++ would not.
func (c code) exact() code {
	if !c.bare {
		return c
	}
	c.bare = false
	if isNarrow(c.typ) {
		c.text, c.prec = "("+basicName(c.typ)+")"+c.text, prefixed
	} else {
		c.text += integerSuffix(c.typ)
	}
	return c
}

func list(values []code) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.text
	}
	return strings.Join(texts, ", ")
}

func call(t types.Type, name string, args ...code) code {
	return code{text: name + "(" + list(args) + ")", typ: t}
}

// word is an argument that needs no type.
func word(text string) code { return code{text: text} }

func prefix(t types.Type, operator string, c code) code {
	text := c.at(prefixed)
	if operator == "-" && text[0] == '-' {
		text = "(" + text + ")"
	}
	return code{text: operator + text, prec: prefixed, typ: t}
}

func cast(t types.Type, c code) code { return prefix(t, "("+basicName(t)+")", c) }

func member(t types.Type, c code, name string) code {
	return code{text: c.at(primary) + "." + name, typ: t, stable: c.stable}
}

func infix(t types.Type, a code, operator string, b code) code {
	p := precedenceOf(operator)
	left, right := p, p-1
	switch p {
	case bitwise:
		left, right = prefixed, prefixed
	case comparison:
		left, right = sum, sum
	case disjunction:
		if right = comparison; a.prec == conjunction {
			left = comparison
		}
	}
	return code{text: a.at(left) + " " + operator + " " + b.at(right), prec: p, typ: t, operator: operator, right: b.text}
}

func precedenceOf(operator string) precedence {
	switch operator {
	case "*", "/", "%":
		return product
	case "+", "-":
		return sum
	case "&", "|", "^", "<<", ">>":
		return bitwise
	case "&&":
		return conjunction
	case "||":
		return disjunction
	}
	return comparison
}

func not(c code) code { return prefix(boolType, "!", c) }

// view returns the slice of length elements at data.
func view(t types.Type, data string, length code) code {
	c := call(t, "go::view", word(data), length)
	c.data, c.length, c.stable = data, &length, true
	return c
}
