package translate

import (
	"go/ast"
	"go/constant"
	"go/types"
	"strings"
)

func (f *function) builtin(e *ast.CallExpr, name string) code {
	switch name {
	case "make", "new", "append":
		if t := f.typeOf(e); !isReference(t) {
			f.typeName(t, e.Pos())
		}
		f.refuse(e.Pos(), "a kernel cannot allocate memory with %s: declare a variable, such as var a [16]float32, use jit.Shared, or pass a slice as a parameter", name)
	case "print", "println":
		f.refuse(e.Pos(), "a kernel cannot call %s: print with its Thread, as in t.Printf(\"%%v\\n\", x)", name)
	case "recover":
		f.refuse(e.Pos(), "a kernel cannot recover, since a panic ends the launch: test for the case beforehand")
	case "panic":
		return f.panicCall(e)
	}
	args, t := f.values(e.Args), f.typeOf(e)
	switch name {
	case "len", "cap":
		if !isKind[*types.Slice](args[0].typ) {
			f.discard(args[0])
		}
		return measure(args[0], name)
	case "min", "max":
		result := args[0]
		for _, arg := range args[1:] {
			result = extreme(t, name, result, arg)
		}
		return result
	case "copy":
		f.storesTo(nil, elem(args[0].typ))
		return call(t, "go::copy", args...).spanning(lengths())
	case "clear":
		f.storesTo(nil, elem(args[0].typ))
		f.noteZero(elem(args[0].typ))
		return call(t, "go::clear", args...)
	case "real", "imag":
		return member(t, args[0], name)
	case "complex":
		return code{text: basicName(t) + "{" + list(args) + "}", typ: t}
	}
	panic(f.refusal(e.Pos(), typeError))
}

// extreme returns the "min" or the "max" of two numbers.
func extreme(t types.Type, name string, a, b code) code {
	if is(t, types.IsFloat) {
		return call(t, "go::"+name, a, b)
	}
	pick := least
	if name == "max" {
		pick = greatest
	}
	x, y := a.bounds(), b.bounds()
	return truncated(call(t, name, a.exact(), b.exact())).spanning(span{pick(x.lo, y.lo), pick(x.hi, y.hi)})
}

// panicCall is a check even where others are dropped: the user asked for it, and the code after it must not run.
func (f *function) panicCall(e *ast.CallExpr) code {
	const onlyConstants = "a kernel can panic only with a constant string: print the values with t.Printf first"
	value := f.constantOf(e.Args[0], onlyConstants)
	if value.Kind() != constant.String {
		f.refuse(e.Args[0].Pos(), onlyConstants)
	}
	message := strings.ReplaceAll(constant.StringVal(value), "%", "%%")
	return call(f.typeOf(e), "go::panic", word(f.check(e.Pos(), "", message)))
}
