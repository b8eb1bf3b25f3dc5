package cusource

import (
	"slices"
	"strings"
)

type declarationKind uint8

const (
	unrecognized declarationKind = iota // left for the compiler to judge
	function
	variable
	record // a struct, class, union or enum
	alias  // typedef, using, or another name for a namespace
	usingNamespace
)

// A declaration is one item of a namespace or a class.
type declaration struct {
	kind     declarationKind
	scope    string // "a::b::" inside those namespaces
	names    []string
	template bool

	tokens []token
	head   []token // the tokens outside all brackets, up to a function's parameters or an initializer

	params, body []token // of a function; body has its braces, and is nil for a prototype
	afterParams  int     // index in tokens
	members      []*declaration
	instances    []token // the variables that follow a record's closing brace
}

func (d *declaration) name() string {
	if len(d.names) == 0 {
		return ""
	}
	return d.names[0]
}

func (d *declaration) has(specifiers ...string) bool { return contains(d.head, specifiers...) }

func (d *declaration) isDeviceCode() bool {
	return d.has("__global__", "__device__", "__constant__", "__shared__", "__managed__")
}

// A unit is all the declarations of a source, with its namespaces flattened.
type unit struct {
	declarations []*declaration
	namespaces   []string
	unclosed     *token
}

func parse(tokens []token) *unit {
	u := new(unit)
	u.declarations = u.parseScope(tokens, "", 0)
	return u
}

// braced returns what is inside the braces that open at tokens[open], and the index after them.
func (u *unit) braced(tokens []token, open int) (inside []token, end int) {
	end, closed := groupEnd(tokens, open)
	if !closed {
		u.unclosed = &tokens[open]
		return tokens[open+1:], end
	}
	return tokens[open+1 : end-1], end
}

func (u *unit) parseScope(tokens []token, scope string, depth int) (declarations []*declaration) {
	for len(tokens) > 0 && depth < maxNesting {
		var length int
		switch name, open := scopeOpening(tokens); {
		case open > 0:
			var inside []token
			inside, length = u.braced(tokens, open)
			inner := scope
			if name != "" {
				u.namespaces, inner = appendNew(u.namespaces, scope+name), scope+name+"::"
			}
			declarations = append(declarations, u.parseScope(inside, inner, depth+1)...)
		case tokens[0].is(";", "}"):
			length = 1
		case tokens[0].is("public", "protected", "private") && at(tokens, 1).is(":"):
			length = 2
		default:
			d := u.parseDeclaration(tokens, depth)
			d.scope, length = scope, len(d.tokens)
			declarations = append(declarations, d)
		}
		tokens = tokens[length:]
	}
	return declarations
}

// scopeOpening returns the index of the brace if tokens start a namespace or extern "C" block, and otherwise 0.
func scopeOpening(tokens []token) (name string, open int) {
	if tokens[0].is("extern") && at(tokens, 1).kind == literal && at(tokens, 2).is("{") {
		return "", 2
	}
	if tokens[0].is("inline") {
		open++
	}
	if !at(tokens, open).is("namespace") {
		return "", 0
	}
	first := open + 1
	for open = first; at(tokens, open).kind == identifier || at(tokens, open).is("::"); {
		open++
	}
	if !at(tokens, open).is("{") {
		return "", 0
	}
	return join(tokens[first:open]), open
}

// takesParentheses lists the words whose parentheses are not a function's parameters.
var takesParentheses = []string{
	"__launch_bounds__", "__maxnreg__", "__cluster_dims__", "__block_size__", "__align__", "__builtin_align__",
	"alignas", "__attribute__", "__declspec", "_Pragma", "decltype", "typeof", "__typeof__",
}

// parseDeclaration reads the declaration that tokens start with, which is at least one token long.
func (u *unit) parseDeclaration(tokens []token, depth int) *declaration {
	d := new(declaration)
	i := 0
	for at(tokens, i).is("template") {
		d.template = true
		if i++; at(tokens, i).is("<") {
			i = angleEnd(tokens, i)
		}
	}
	first := i
	for i < len(tokens) && !tokens[i].is(";", "=", "{", "}") {
		t := tokens[i]
		switch {
		case t.is(takesParentheses...) && at(tokens, i+1).is("("):
			i = skip(tokens, i+1)
		case t.is("operator"):
			return u.parseOperator(d, tokens, i)
		case t.is("(") && opensParameters(tokens, i) && !d.has("typedef", "using", "static_assert"):
			d.names = []string{functionName(d.head)}
			return u.parseFunction(d, tokens, i)
		default:
			d.head = append(d.head, t)
			i = skip(tokens, i)
		}
	}

	open := i
	for i < len(tokens) && !tokens[i].is(";", "}") {
		if tokens[i].is("{") {
			_, i = u.braced(tokens, i)
		} else {
			i++
		}
	}
	d.tokens = tokens[:min(i+1, len(tokens))]
	switch {
	case at(tokens, open).is("{") && d.has("struct", "class", "union", "enum") && definesRecord(d.head):
		u.parseRecord(d, tokens[:i], open, depth)
	case at(tokens, i).is(";"):
		d.classify(tokens[first:i])
	}
	return d
}

// opensParameters tells a function's parentheses from those of int (*p)[4] and const int n(5).
func opensParameters(tokens []token, open int) bool {
	before, next := at(tokens, open-1), at(tokens, open+1)
	return (before.kind == identifier || before.is(">")) && !next.is("*", "&", "-") && next.kind != number && next.kind != literal
}

// functionName returns the name that head ends with, with its class or namespace if that is written.
func functionName(head []token) string {
	head = slices.DeleteFunc(slices.Clone(head), func(t token) bool { return t.is("<") })
	start := max(0, len(head)-1)
	if at(head, start-1).is("~") {
		start--
	}
	for at(head, start-1).is("::") && at(head, start-2).kind == identifier {
		start -= 2
	}
	return join(head[start:])
}

func (u *unit) parseOperator(d *declaration, tokens []token, keyword int) *declaration {
	open := keyword + 2 // the symbol has at least one token, which may be the ( of operator()
	for open < len(tokens) && !tokens[open].is("(", ";") {
		open++
	}
	if !at(tokens, open).is("(") {
		d.tokens = tokens[:min(open+1, len(tokens))]
		return d
	}
	d.head = append(d.head, tokens[keyword])
	d.names = []string{join(tokens[keyword:open])}
	return u.parseFunction(d, tokens, open)
}

func (u *unit) parseFunction(d *declaration, tokens []token, open int) *declaration {
	i, closed := groupEnd(tokens, open)
	if d.tokens = tokens; !closed {
		return d
	}
	d.kind, d.params, d.afterParams = function, tokens[open+1:i-1], i
	initializers := false
	for ; i < len(tokens) && !tokens[i].is(";", "}"); i = skip(tokens, i) {
		initializers = initializers || tokens[i].is(":")
		if tokens[i].is("{") && (!initializers || tokens[i-1].is(")", "}", "...")) {
			_, end := u.braced(tokens, i)
			if d.body = tokens[i:end]; !at(tokens, end).is("catch") {
				d.tokens = tokens[:end]
				return d
			}
		}
	}
	if !at(tokens, i).is(";") {
		d.kind = unrecognized
	}
	d.tokens = tokens[:min(i+1, len(tokens))]
	return d
}

// definesRecord tells struct S : Base { from struct S s {, which makes a variable.
func definesRecord(head []token) bool {
	names := 0
	for _, t := range head[index(head, "struct", "class", "union", "enum"):] {
		switch {
		case t.is(":"):
			return true
		case t.is("::"):
			names--
		case t.kind == identifier && !t.is("struct", "class", "union", "enum", "final"):
			names++
		}
	}
	return names <= 1
}

func (u *unit) parseRecord(d *declaration, tokens []token, open, depth int) {
	d.kind = record
	inside, end := u.braced(tokens, open)
	tag := d.head[index(d.head, "struct", "class", "union", "enum"):]
	if i := slices.IndexFunc(tag, isName); i >= 0 && !contains(tag[:i], ":") {
		d.names = append(d.names, tag[i].text)
	}
	if d.has("enum") {
		d.names = append(d.names, declaredNames(inside, false)...)
	} else {
		d.members = u.parseScope(inside, d.name()+"::", depth+1)
	}
	switch trailing := tokens[end:]; {
	case d.has("typedef"):
		d.names = append(d.names, declaredNames(trailing, false)...)
	case contains(trailing, "(") && !contains(trailing, takesParentheses...):
		d.kind = unrecognized // its semicolon is missing, so it ran on into a function
	case d.isDeviceCode():
		d.kind, d.names = variable, declaredNames(trailing, false)
	case len(declaredNames(trailing, false)) > 0:
		d.instances = trailing
	}
}

// classify takes a declaration with no body, less its template prefix and its semicolon.
func (d *declaration) classify(tokens []token) {
	switch first := at(tokens, 0); {
	case contains(tokens, "__global__"):
		// A missing semicolon has joined it to a kernel.
	case first.is("using") && at(tokens, 1).is("namespace"):
		d.kind, d.names = usingNamespace, []string{strings.TrimPrefix(join(tokens[2:]), "::")}
	case first.is("using", "namespace"):
		if d.kind = alias; len(d.head) > 1 {
			d.names = []string{d.head[len(d.head)-1].text}
		}
	case d.has("typedef"):
		d.kind, d.names = alias, declaredNames(tokens, true)
	case first.is("struct", "class", "union", "enum") && definesRecord(d.head):
		if i := slices.IndexFunc(d.head, isName); i >= 0 {
			d.kind, d.names = record, []string{d.head[i].text}
		}
	case !first.is("static_assert", "return", "else", "friend"):
		if d.names = declaredNames(tokens, true); len(d.names) > 0 {
			d.kind = variable
		}
	}
}
