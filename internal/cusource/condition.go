package cusource

import (
	"strconv"
	"strings"
)

// holds evaluates the condition of an #if. A malformed one has some value, and the compiler reports it.
func (p *preprocessor) holds(tokens []token) bool {
	var resolved []token
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		if t.is("defined", "__has_include") && i+1 < len(tokens) {
			end := i + 2
			operand := tokens[i+1 : end]
			if operand[0].is("(") {
				end, _ = groupEnd(tokens, i+1)
				operand = tokens[i+2 : max(i+2, end-1)]
			}
			truth := p.macros[join(operand)] != nil
			if t.is("__has_include") {
				truth = p.compilerFinds(strings.Trim(join(operand), `<>"`))
			}
			t, i = token{kind: number, text: strconv.FormatInt(bit(truth), 10)}, end-1
		}
		resolved = append(resolved, t)
	}
	return (&evaluator{tokens: p.expand(resolved)}).conditional() != 0
}

type evaluator struct {
	tokens []token
	next   int
}

func (e *evaluator) accept(text string) bool {
	found := at(e.tokens, e.next).is(text)
	if found {
		e.next++
	}
	return found
}

func (e *evaluator) conditional() int64 {
	condition := e.binary(1)
	if !e.accept("?") {
		return condition
	}
	ifTrue := e.conditional()
	e.accept(":")
	if ifFalse := e.conditional(); condition == 0 {
		return ifFalse
	}
	return ifTrue
}

var precedence = map[string]int{
	"||": 1, "&&": 2, "|": 3, "^": 4, "&": 5, "==": 6, "!=": 6, "<": 7, ">": 7, "<=": 7, ">=": 7,
	"<<": 8, ">>": 8, "+": 9, "-": 9, "*": 10, "/": 10, "%": 10,
}

func (e *evaluator) binary(lowest int) int64 {
	left := e.unary()
	for {
		operator, length := at(e.tokens, e.next).text, 1
		if operator == ">" && at(e.tokens, e.next+1).is(">") {
			operator, length = ">>", 2
		}
		if precedence[operator] < lowest {
			return left
		}
		e.next += length
		left = operate(operator, left, e.binary(precedence[operator]+1))
	}
}

func (e *evaluator) unary() int64 {
	t := at(e.tokens, e.next)
	e.next++
	switch t.text {
	case "!":
		return bit(e.unary() == 0)
	case "~":
		return ^e.unary()
	case "-":
		return -e.unary()
	case "+":
		return e.unary()
	case "(":
		defer e.accept(")")
		return e.conditional()
	case "true":
		return 1
	}
	// A name that is not a macro counts as 0, which is also what a failed parse gives.
	value, _ := strconv.ParseInt(strings.TrimRight(strings.ReplaceAll(t.text, "'", ""), "uUlL"), 0, 64)
	return value
}

func operate(operator string, a, b int64) int64 {
	switch operator {
	case "||":
		return bit(a != 0 || b != 0)
	case "&&":
		return bit(a != 0 && b != 0)
	case "|":
		return a | b
	case "^":
		return a ^ b
	case "&":
		return a & b
	case "==":
		return bit(a == b)
	case "!=":
		return bit(a != b)
	case "<":
		return bit(a < b)
	case ">":
		return bit(a > b)
	case "<=":
		return bit(a <= b)
	case ">=":
		return bit(a >= b)
	case "<<":
		return a << uint64(b)
	case ">>":
		return a >> uint64(b)
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	}
	switch {
	case b == 0:
		return 0
	case operator == "/":
		return a / b
	}
	return a % b
}

func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}
