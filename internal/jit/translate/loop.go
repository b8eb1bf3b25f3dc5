package translate

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"math/big"
	"strings"
)

// forStmt keeps one copy of the loop's variables. Only a pointer that outlives an iteration could tell, and that is refused.
func (f *function) forStmt(s *ast.ForStmt, t *target) {
	f.scoped(func() {
		var init, test, post []line
		condition, before := word(""), f.temporaries
		if s.Init != nil {
			closures := len(f.closures)
			if init = f.capture(func() { f.statement(s.Init, nil) }); len(f.closures) > closures {
				f.refuse(s.Init.Pos(), "a kernel cannot declare a function in the head of a loop: declare it before the loop")
			}
		}
		simpleInit := len(init) == 0 || len(init) == 1 && f.temporaries == before
		if t.passes = f.passesOf(s.Body, s.Post); s.Cond != nil {
			f.hideTests(t.passes, s.Cond, token.LAND)
			test = f.capture(func() { condition = f.whole(s.Cond) })
		}
		f.narrowCounter(s)
		if before = f.temporaries; s.Post != nil {
			post = f.capture(func() { f.statement(s.Post, nil) })
		}
		t.hasTail = f.temporaries > before
		f.pos = s.Pos()

		var start, step string
		if simpleInit {
			start, init = joined(init), nil
		}
		if !t.hasTail {
			step, post = joined(post), nil
		}
		head := loopHead(start, condition.text, step)
		if len(test) > 0 {
			head = loopHead(start, "", step)
		}
		loop := func() {
			f.replay(init)
			f.block(head, func() {
				if f.replay(test); len(test) > 0 {
					f.emit("if (%s) break;", not(condition).text)
				}
				f.loopBody(s.Body, t)
				f.replay(post)
			})
		}
		if simpleInit {
			loop()
		} else {
			f.block("", loop)
		}
	})
}

// joined makes one expression of simple statements.
func joined(lines []line) string {
	var texts []string
	for _, l := range lines {
		texts = append(texts, strings.TrimSuffix(l.text, ";"))
	}
	return strings.Join(texts, ", ")
}

func loopHead(start, condition, step string) string {
	switch {
	case start != "" || step != "":
		return fmt.Sprintf("for (%s; %s; %s)", start, condition, step)
	case condition != "":
		return "while (" + condition + ")"
	}
	return "while (true)"
}

func (f *function) loopBody(body *ast.BlockStmt, t *target) {
	pos := f.pos
	var lines []line
	f.scoped(func() { lines = f.capture(func() { f.statements(body.List) }) })
	if f.pos = pos; t.continueLabel == "" {
		f.replay(lines)
		return
	}
	f.block("", func() { f.replay(lines) }) // A goto may not pass the body's declarations.
	f.emit("%s:;", t.continueLabel)
}

// boundsOf returns what is known of an integer expression, and emits nothing.
func (f *function) boundsOf(e ast.Expr) (s span) {
	f.scoped(func() { f.capture(func() { s = f.whole(e).bounds() }) })
	return s
}

// narrowCounter finds the span of i in the body of `for i := a; i < b; i += c` and its kin.
func (f *function) narrowCounter(s *ast.ForStmt) {
	init, hasInit := s.Init.(*ast.AssignStmt)
	test, hasTest := s.Cond.(*ast.BinaryExpr)
	if !hasInit || !hasTest || len(init.Lhs) != 1 {
		return
	}
	i := f.defined(init.Lhs[0])
	if i == nil || f.variable(test.X) != i || f.changes[i] != 1 || !is(f.variables[i].typ, types.IsInteger) {
		return
	}
	op, steps := token.ILLEGAL, between(1, 1)
	switch post := s.Post.(type) {
	case *ast.IncDecStmt:
		if f.variable(post.X) == i {
			op = operatorOf(post.Tok)
		}
	case *ast.AssignStmt:
		if f.variable(post.Lhs[0]) == i && post.Tok != token.ASSIGN {
			op, steps = operatorOf(post.Tok), f.boundsOf(post.Rhs[0])
		}
	}
	first, limit := f.boundsOf(init.Rhs[0]), f.boundsOf(test.Y)
	halves := (op == token.QUO || op == token.SHR) && limit.isNatural()
	var inBody span
	switch {
	case op == token.ADD && test.Op == token.LSS:
		inBody = span{first.lo, plus(limit.hi, -1)}
	case op == token.ADD && test.Op == token.LEQ:
		inBody = span{first.lo, limit.hi}
	case (op == token.SUB || halves) && test.Op == token.GTR:
		inBody = span{plus(limit.lo, 1), first.hi}
	case (op == token.SUB || halves) && test.Op == token.GEQ:
		inBody = span{limit.lo, first.hi}
	default:
		return
	}
	if inBody.lo.Cmp(inBody.hi) <= 0 && steps.isNatural() && (halves || inBody.apply(op, steps).fits(f.variables[i].typ)) {
		f.narrow(i, inBody)
	}
}

func (f *function) rangeStmt(s *ast.RangeStmt, t *target) {
	if isKind[*types.Signature](f.typeOf(s.X)) {
		f.refuse(s.X.Pos(), "a kernel cannot range over a function: range over a number, an array or a slice")
	}
	over, count := f.ranged(s)
	t.passes = f.passesOfRange(s)
	f.scoped(func() {
		key, keyPlace := f.defined(s.Key), s.Key
		i := code{typ: count.typ, stable: true}
		if key != nil && f.changes[key] == 0 {
			i, keyPlace = f.bind(key), nil
		} else {
			i.text = f.local("at")
		}
		i.span = span{new(big.Int), greatest(new(big.Int), plus(count.bounds().hi, -1))}
		if key != nil && keyPlace == nil {
			f.narrow(key, i.span)
		}
		f.block(fmt.Sprintf("for (%s = 0; %s; %s++)", f.declaration(i.typ, i.text), infix(boolType, i, "<", count).text, i.text), func() {
			var lhs []ast.Expr
			var values []code
			if !isBlank(keyPlace) {
				lhs, values = append(lhs, keyPlace), append(values, i)
			}
			if !isBlank(s.Value) {
				if isKind[*types.Pointer](over.typ) {
					over = f.dereference(over, s.X.Pos())
				}
				lhs, values = append(lhs, s.Value), append(values, element(over, i))
			}
			f.plan(nil, lhs...)
			f.store(lhs, f.places(lhs), values)
			f.loopBody(s.Body, t)
		})
	})
}

// ranged evaluates what a loop ranges over, once, and returns it with the number of iterations.
func (f *function) ranged(s *ast.RangeStmt) (over, count code) {
	t := f.typeOf(s.X)
	hasFixedLength := isKind[*types.Array](t) || isKind[*types.Pointer](t)
	if hasFixedLength && isBlank(s.Value) && !f.hasCalls(s.X) { // Go does not evaluate it.
		return over, measure(code{typ: t}, "len")
	}
	over = f.whole(s.X)
	if is(t, types.IsInteger) {
		return over, f.settled("count", over)
	}
	over = f.settled("ranged", over)
	return over, measure(over, "len")
}
