package compiler

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// decodeDescription reads the mangled name of a gpunb_probe<List<...>>: a kernel's parameters, or a
// variable's element and size.
func decodeDescription(symbol string) (types []Type, size int, err error) {
	tree, err := demangle.ToAST(symbol)
	if err != nil {
		return nil, 0, fmt.Errorf("%s: %w", symbol, err)
	}
	list := templateArgs(tree)
	if len(list) != 1 {
		return nil, 0, fmt.Errorf("%s is not a probe", symbol)
	}
	for _, item := range templateArgs(list[0]) {
		if args := templateArgs(item); len(args) == 1 {
			size = integer(args[0])
		} else if t := decodeType(item); t != nil {
			types = append(types, *t)
		} else {
			return nil, 0, fmt.Errorf("%s is not a description", demangle.ASTToString(item))
		}
	}
	return types, size, nil
}

func templateArgs(tree demangle.AST) (args []demangle.AST) {
	template, ok := tree.(*demangle.Template)
	if !ok {
		return nil
	}
	for _, arg := range template.Args {
		if pack, ok := arg.(*demangle.ArgumentPack); ok {
			args = append(args, pack.Args...)
		} else {
			args = append(args, arg)
		}
	}
	return args
}

func integer(tree demangle.AST) int {
	n, _ := strconv.Atoi(strings.TrimRight(demangle.ASTToString(tree), "ul")) // the probe puts only integers here
	return n
}

// decodeType reads a Description<T, class, size, align, Pointee>. It returns nil for anything else.
func decodeType(description demangle.AST) *Type {
	args := templateArgs(description)
	if len(args) != 5 {
		return nil
	}
	t := &Type{
		Text:  spell(args[0], ""),
		Class: Class(integer(args[1])),
		Size:  integer(args[2]),
		Align: integer(args[3]),
		Elem:  decodeType(args[4]),
	}
	bare := args[0]
	if qualified, ok := bare.(*demangle.TypeWithQualifiers); ok {
		bare, t.Const = qualified.Base, strings.Contains(demangle.ASTToString(qualified.Qualifiers), "const")
	}
	if t.Class == Struct {
		t.recognizeBuiltIn(demangle.ASTToString(bare))
	}
	return t
}

// components gives the component of each vector type, by the vector's name without its length.
var components = map[string]Type{
	"char": {Text: "signed char", Class: Signed, Size: 1}, "uchar": {Text: "unsigned char", Class: Unsigned, Size: 1},
	"short": {Text: "short", Class: Signed, Size: 2}, "ushort": {Text: "unsigned short", Class: Unsigned, Size: 2},
	"int": {Text: "int", Class: Signed, Size: 4}, "uint": {Text: "unsigned int", Class: Unsigned, Size: 4},
	"long": {Text: "long", Class: Signed, Size: 8}, "ulong": {Text: "unsigned long", Class: Unsigned, Size: 8},
	"longlong":      {Text: "long long", Class: Signed, Size: 8},
	"ulonglong":     {Text: "unsigned long long", Class: Unsigned, Size: 8},
	"float":         {Text: "float", Class: Float, Size: 4},
	"double":        {Text: "double", Class: Float, Size: 8},
	"dim":           {Text: "unsigned int", Class: Unsigned, Size: 4},
	"__half":        {Text: "__half", Class: Half, Size: 2},
	"__nv_bfloat16": {Text: "__nv_bfloat16", Class: Half, Size: 2},
}

// recognizeBuiltIn gives CUDA's own structs their classes.
func (t *Type) recognizeBuiltIn(name string) {
	if components[name].Class == Half {
		t.Class = Half
		return
	}
	name = strings.TrimSuffix(strings.TrimSuffix(name, "_16a"), "_32a") // double4_32a is an aligned double4
	stem, length := name[:max(0, len(name)-1)], name[max(0, len(name)-1):]
	// The size tells CUDA's float4 from a user's own float8 or dim2.
	if c, ok := components[stem]; ok && length <= "4" && length == strconv.Itoa(t.Size/c.Size) &&
		(stem != "dim" || length == "3") {
		c.Align, c.Const = c.Size, t.Const
		if c.Const {
			c.Text = "const " + c.Text
		}
		t.Class, t.Elem = Vector, &c
	}
}

// spell writes a type around a declarator, in C's order and not the demangler's "float const*".
func spell(tree demangle.AST, declarator string) string {
	switch t := tree.(type) {
	case *demangle.PointerType:
		return spell(t.Base, "*"+declarator)
	case *demangle.ReferenceType:
		return spell(t.Base, "&"+declarator)
	case *demangle.ArrayType:
		return spell(t.Element, parenthesize(declarator)+"["+demangle.ASTToString(t.Dimension)+"]")
	case *demangle.FunctionType:
		params := make([]string, len(t.Args))
		for i, param := range t.Args {
			params[i] = spell(param, "")
		}
		return spell(t.Return, parenthesize(declarator)+"("+strings.Join(params, ", ")+")")
	case *demangle.TypeWithQualifiers:
		qualifiers := strings.ReplaceAll(demangle.ASTToString(t.Qualifiers), "restrict", "__restrict__")
		if _, ok := t.Base.(*demangle.PointerType); ok {
			return spell(t.Base, strings.TrimSpace(qualifiers+" "+declarator))
		}
		return qualifiers + " " + spell(t.Base, declarator)
	}
	return strings.TrimSpace(withoutAnonymous(demangle.ASTToString(tree)) + " " + declarator)
}

func parenthesize(declarator string) string {
	if strings.HasPrefix(declarator, "*") || strings.HasPrefix(declarator, "&") {
		return "(" + declarator + ")"
	}
	return declarator
}
