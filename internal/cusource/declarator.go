package cusource

var (
	typeWords = []string{
		"void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "auto", "__int128",
	}
	specifiers = []string{
		"const", "volatile", "constexpr", "static", "extern", "inline", "register", "thread_local", "mutable",
		"typedef", "typename", "struct", "class", "union", "enum", "final", "__restrict__", "__restrict",
		"__device__", "__constant__", "__shared__", "__managed__", "__grid_constant__",
	}
)

func isName(t token) bool {
	return t.kind == identifier && !t.is(typeWords...) && !t.is(specifiers...) && !t.is(takesParentheses...)
}

// declaredNames returns the names in a list such as "a, *b = 0, c[4]". If typed, a type comes first.
func declaredNames(list []token, typed bool) (names []string) {
	for i, item := range splitList(list) {
		if name := declaredName(item, typed && i == 0); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func paramNames(params []token) (names []string) {
	if len(params) == 1 && params[0].is("void") {
		return nil
	}
	for _, param := range splitList(params) {
		names = append(names, declaredName(param, true))
	}
	return names
}

// declaredName returns the name in one declarator, or "" if it has none. If typed, a type comes first.
func declaredName(tokens []token, typed bool) (name string) {
	awaitsType := typed
	for i := 0; i < len(tokens) && !tokens[i].is("=", "{", ":"); {
		t, next := tokens[i], skip(tokens, i)
		switch {
		case t.is(takesParentheses...) && at(tokens, i+1).is("("):
			awaitsType = awaitsType && !t.is("decltype", "typeof", "__typeof__")
			next = skip(tokens, i+1)
		case t.is("(") && name == "" && at(tokens, i+1).is("*", "&"):
			next = i + 1 // the name of a pointer to an array or a function is inside
		case t.is(")"):
			return name
		case t.is(typeWords...):
			awaitsType = false
		case !isName(t) || at(tokens, next).is("::"):
		case awaitsType:
			awaitsType = at(tokens, next).is("<") && at(tokens, skip(tokens, next)).is("::")
		default:
			name = t.text
		}
		i = next
	}
	return name
}
