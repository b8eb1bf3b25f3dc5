package translate

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

func (f *function) switchStmt(s *ast.SwitchStmt) {
	var clauses []*ast.CaseClause
	allConstant := true
	for _, clause := range s.Body.List {
		clause := clause.(*ast.CaseClause)
		clauses = append(clauses, clause)
		allConstant = allConstant && !slices.ContainsFunc(clause.List, func(e ast.Expr) bool { return f.Info.Types[e].Value == nil })
	}
	hide := f.decidesOnExit(s)
	var tag *code
	if s.Tag != nil {
		value := f.whole(s.Tag)
		if allConstant && is(value.typ, types.IsInteger) {
			if hide {
				value = opaque(value)
			}
			f.cSwitch(value.exact(), clauses, func(i int) []code { return f.values(clauses[i].List) })
			return
		}
		value = f.settled("tag", value)
		tag = &value
	}
	matches := func(clause *ast.CaseClause) code {
		if hide {
			return opaque(f.matches(tag, clause.List))
		}
		return f.matches(tag, clause.List)
	}
	if !slices.ContainsFunc(clauses, fallsThrough) && !hasBreak(s.Body) {
		f.ifChain(matches, clauses, 0, func(i int) { f.statements(clauses[i].Body) })
		return
	}
	// Only a real switch can be left by break, or fallen through.
	chosen := f.temporary("chosen", number(-1))
	f.ifChain(matches, clauses, 0, func(i int) { f.emit("%s = %d;", chosen.text, i) })
	f.cSwitch(chosen, clauses, func(i int) []code { return []code{number(int64(i))} })
}

func lastOf(clause *ast.CaseClause) ast.Stmt {
	for _, s := range slices.Backward(clause.Body) {
		for labeled, ok := s.(*ast.LabeledStmt); ok; labeled, ok = s.(*ast.LabeledStmt) {
			s = labeled.Stmt
		}
		if _, isEmpty := s.(*ast.EmptyStmt); !isEmpty {
			return s
		}
	}
	return nil
}

func fallsThrough(clause *ast.CaseClause) bool {
	branch, ok := lastOf(clause).(*ast.BranchStmt)
	return ok && branch.Tok == token.FALLTHROUGH
}

// hasBreak reports whether a break could leave the switch with this body, and no more.
func hasBreak(body *ast.BlockStmt) (found bool) {
	ast.Inspect(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BranchStmt:
			found = found || n.Tok == token.BREAK
		case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.FuncLit:
			return false
		}
		return true
	})
	return found
}

// cSwitch emits a switch in which each clause has the given constants.
func (f *function) cSwitch(tag code, clauses []*ast.CaseClause, constants func(clause int) []code) {
	f.block("switch ("+tag.text+")", func() {
		for i, clause := range clauses {
			f.pos = clause.Pos()
			head := "default:"
			if clause.List != nil {
				head = ""
				for _, c := range constants(i) {
					head += " case " + c.text + ":"
				}
			}
			f.block(head, func() {
				f.statements(clause.Body)
				switch lastOf(clause).(type) {
				case *ast.BranchStmt, *ast.ReturnStmt:
				default:
					f.emit("break;")
				}
			})
		}
	})
}

// ifChain tries the clauses from the given one on, and the default last.
func (f *function) ifChain(matches func(*ast.CaseClause) code, clauses []*ast.CaseClause, from int, body func(clause int)) {
	for i := from; i < len(clauses); i++ {
		if clause := clauses[i]; clause.List != nil {
			f.pos = clause.Pos()
			f.choose(matches(clause), func() { body(i) }, func() { f.ifChain(matches, clauses, i+1, body) })
			return
		}
	}
	switch i := slices.IndexFunc(clauses, func(c *ast.CaseClause) bool { return c.List == nil }); {
	case i >= 0 && from == 0:
		f.block("", func() { body(i) })
	case i >= 0:
		body(i)
	}
}

func (f *function) matches(tag *code, cases []ast.Expr) code {
	test := func(e ast.Expr) code {
		if tag == nil {
			return f.whole(e)
		}
		return f.equality(*tag, token.EQL, f.whole(e))
	}
	c := test(cases[0])
	for _, e := range cases[1:] {
		c = f.logical(c, "||", func() code { return test(e) })
	}
	return c
}
