package cusource

import "slices"

// These bound the work on hostile macros. Past them, macros stay unexpanded and the compiler still sees them.
const (
	maxExpandedTokens = 1 << 20
	maxNesting        = 200
)

type macro struct {
	takesArguments bool
	params         []string
	variadic       bool
	body           []token
}

// expander holds the macros that are defined. It expands them only to learn what a declaration declares.
type expander struct {
	macros    map[string]*macro
	expanding []string
	spent     int
}

// define takes the tokens after #define.
func (e *expander) define(tokens []token) {
	if len(tokens) == 0 {
		return
	}
	m := &macro{body: tokens[1:]}
	if open := at(tokens, 1); open.is("(") && open.start == tokens[0].end {
		end, _ := groupEnd(tokens, 1)
		m.takesArguments, m.body = true, tokens[end:]
		for i, t := range tokens[1:end] {
			if t.kind == identifier {
				m.params = append(m.params, t.text)
			}
			if m.variadic = m.variadic || t.is("..."); t.is("...") && tokens[i].kind != identifier {
				m.params = append(m.params, "__VA_ARGS__")
			}
		}
	}
	e.macros[tokens[0].text] = m
}

func (e *expander) lookUp(t token) *macro {
	if t.kind != identifier || e.spent > maxExpandedTokens || len(e.expanding) > maxNesting ||
		slices.Contains(e.expanding, t.text) {
		return nil
	}
	return e.macros[t.text]
}

func (e *expander) expand(tokens []token) []token {
	out := make([]token, 0, len(tokens))
	for i := 0; i < len(tokens); {
		name := tokens[i]
		i++
		if m := e.lookUp(name); m != nil && !m.takesArguments {
			out = append(out, e.invoke(name, m, nil, name.end)...)
		} else {
			out = append(out, name)
		}
		// The name of a macro with arguments may itself be the end of an expansion.
		for at(tokens, i).is("(") && len(out) > 0 {
			name = out[len(out)-1]
			m := e.lookUp(name)
			if m == nil || !m.takesArguments {
				break
			}
			end, closed := groupEnd(tokens, i)
			if e.spent += end - i; !closed {
				break
			}
			out = append(out[:len(out)-1], e.invoke(name, m, m.arguments(tokens[i+1:end-1]), tokens[end-1].end)...)
			i = end
		}
	}
	return out
}

func (m *macro) arguments(tokens []token) (args [][]token) {
	start, depth := 0, 0
	for i, t := range tokens {
		switch {
		case t.is("("):
			depth++
		case t.is(")"):
			depth--
		case t.is(",") && depth == 0 && (!m.variadic || len(args) < len(m.params)-1):
			args, start = append(args, tokens[start:i]), i+1
		}
	}
	return append(args, tokens[start:])
}

// invoke returns the expansion of the invocation that starts at name and ends at offset end.
func (e *expander) invoke(name token, m *macro, args [][]token, end int) []token {
	// The empty name counts towards the nesting, yet leaves this macro usable in its own arguments.
	e.expanding = append(e.expanding, "")
	body := e.substitute(m, args)
	e.expanding[len(e.expanding)-1] = name.text
	out := e.expand(body)
	e.expanding = e.expanding[:len(e.expanding)-1]
	for i := range out {
		out[i].start, out[i].end = name.start, end
	}
	return out
}

func (e *expander) substitute(m *macro, args [][]token) (out []token) {
	leftIsEmpty := true
	for i, t := range m.body {
		if t.is("#", "##") {
			continue
		}
		before, piece := at(m.body, i-1), []token{t}
		if param := slices.Index(m.params, t.text); param >= len(args) {
			piece = nil
		} else if param >= 0 {
			piece = args[param]
			if before.is("#") {
				piece = []token{{kind: literal, text: `""`}}
			} else if !before.is("##") && !at(m.body, i+1).is("##") {
				piece = e.expand(piece)
			}
		}
		if e.spent += 1 + len(piece); e.spent > 2*maxExpandedTokens {
			break
		}
		pastes := before.is("##") && !leftIsEmpty
		leftIsEmpty = len(piece) == 0 && !pastes
		if pastes && len(piece) > 0 && out[len(out)-1].kind != punctuation {
			out[len(out)-1].text += piece[0].text
			e.spent += len(out[len(out)-1].text)
			piece = piece[1:]
		}
		out = append(out, piece...)
	}
	return out
}
