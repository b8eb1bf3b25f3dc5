package translate

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// NVRTC cuts a loop short if leaving it takes two tests to hold: when each first holds within n passes, it assumes that both
// hold by then. Its optimizer also makes such pairs of nested ifs, flags and calls. So whatever decides on leaving a loop
// goes through go::opaque, unless it is plainly one comparison. Those are the tests that unrolling needs to see.

func opaque(c code) code { return call(c.typ, "go::opaque", c.exact()) }

// hideTests marks the tests in a condition that are not plain. Any one of those that are joined by either ends the loop.
func (f *function) hideTests(l *passes, condition ast.Expr, either token.Token) {
	if e, ok := ast.Unparen(condition).(*ast.BinaryExpr); ok && e.Op == either {
		f.hideTests(l, e.X, either)
		f.hideTests(l, e.Y, either)
	} else if !l.isPlainTest(condition) {
		f.hidden[condition] = true
	}
}

// hideExit marks what must be hidden of an if's condition.
func (f *function) hideExit(s *ast.IfStmt) {
	if !f.decidesOnExit(s) {
		return
	}
	if loops := f.loops(); !f.repeats && loops[0].endsWith(s, len(loops) == 1) {
		f.hideTests(loops[0], s.Cond, token.LOR)
	} else {
		f.hidden[s.Cond] = true
	}
}

// decidesOnExit reports whether an if or a switch has a say in when a loop ends.
func (f *function) decidesOnExit(s ast.Stmt) bool {
	if f.repeats {
		return true
	}
	loops, jumps := f.loops(), jumpsFrom(s)
	return len(loops) > 0 && (jumps.leave || jumps.skip && loops[0].leave)
}

// loops returns the loops around the statement at hand, from the innermost.
func (f *function) loops() (loops []*passes) {
	for _, t := range slices.Backward(f.targets) {
		if t.passes != nil {
			loops = append(loops, t.passes)
		}
	}
	return loops
}

// endsWith reports whether s is tested in every pass, and its condition is then all it takes to leave this loop and no other.
func (l *passes) endsWith(s *ast.IfStmt, outermost bool) bool {
	if s.Else != nil || len(s.Body.List) == 0 || !l.runsAlways(s) {
		return false
	}
	switch last := s.Body.List[len(s.Body.List)-1].(type) {
	case *ast.ReturnStmt:
		return outermost
	case *ast.BranchStmt:
		return last.Tok == token.BREAK && (outermost || last.Label == nil)
	}
	return false
}

// jumps says whether a piece of a loop's body may leave the loop, and whether it may skip the rest of a pass.
type jumps struct{ leave, skip bool }

func jumpsFrom(piece ast.Stmt) (found jumps) {
	ast.PreorderStack(piece, nil, func(n ast.Node, around []ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.ReturnStmt:
			found.leave = true
		case *ast.BranchStmt:
			inLoop := slices.ContainsFunc(around, isLoop)
			switch {
			case n.Label != nil:
				found = jumps{leave: true, skip: true}
			case n.Tok == token.CONTINUE && !inLoop:
				found.skip = true
			case n.Tok == token.BREAK && !inLoop && !slices.ContainsFunc(around, isNode[*ast.SwitchStmt]):
				found.leave = true
			}
		}
		return true
	})
	return found
}

func isNode[T ast.Node](n ast.Node) bool {
	_, ok := n.(T)
	return ok
}

func isLoop(n ast.Node) bool { return isNode[*ast.ForStmt](n) || isNode[*ast.RangeStmt](n) }

// loopsWithoutFor reports whether a function jumps backwards or calls itself, which NVRTC may turn into a loop.
func (f *function) loopsWithoutFor(fn ast.Node) (found bool) {
	seen := map[*ast.FuncDecl]bool{}
	var search func(in ast.Node)
	search = func(in ast.Node) {
		for n := range ast.Preorder(bodyOf(in)) {
			switch n := n.(type) {
			case *ast.BranchStmt:
				label := f.Info.Uses[n.Label]
				found = found || in == fn && n.Tok == token.GOTO && label != nil && label.Pos() < n.Pos()
			case *ast.Ident:
				if called, ok := f.Info.Uses[n].(*types.Func); ok {
					if decl := f.decls[called.Origin()]; decl != nil && !seen[decl] {
						seen[decl], found = true, found || ast.Node(decl) == fn
						search(decl)
					}
				}
			}
		}
	}
	search(fn)
	return found
}
