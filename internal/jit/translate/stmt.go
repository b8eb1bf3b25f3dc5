package translate

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

func (f *function) statements(list []ast.Stmt) {
	for _, s := range list {
		f.listed(s, nil)
	}
}

// listed translates a statement of a block.
func (f *function) listed(s ast.Stmt, label types.Object) {
	f.pos = s.Pos()
	if labeled, ok := s.(*ast.LabeledStmt); ok {
		label := f.Info.Defs[labeled.Label]
		if name := f.gotos[label]; name != "" {
			f.emit("%s:;", name)
		}
		f.listed(labeled.Stmt, label)
		return
	}
	before := f.temporaries
	lines := f.capture(func() { f.statement(s, label) })
	if len(f.gotos) > 0 && f.temporaries > before && !declares(s) {
		// Neither language lets a goto pass a declaration, but Go does not know of these.
		f.block("", func() { f.replay(lines) })
	} else {
		f.replay(lines)
	}
}

func declares(s ast.Stmt) bool {
	_, isDecl := s.(*ast.DeclStmt)
	assign, ok := s.(*ast.AssignStmt)
	return isDecl || ok && assign.Tok == token.DEFINE
}

func (f *function) statement(s ast.Stmt, label types.Object) {
	f.pos = s.Pos()
	switch s := s.(type) {
	case *ast.EmptyStmt:
	case *ast.BlockStmt:
		f.block("", func() { f.statements(s.List) })
	case *ast.ExprStmt:
		if c := f.whole(s.X); !c.stable {
			f.emit("%s;", c.text)
		}
	case *ast.DeclStmt:
		f.declStmt(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
			f.assign(s.Lhs, s.Rhs)
		} else {
			f.update(s.Lhs[0], operatorOf(s.Tok), s.Rhs[0], s.TokPos)
		}
	case *ast.IncDecStmt:
		f.update(s.X, operatorOf(s.Tok), nil, s.TokPos)
	case *ast.ReturnStmt:
		f.returnStmt(s)
	case *ast.IfStmt:
		f.withInit(s.Init, func() { f.ifStmt(s) })
	case *ast.SwitchStmt:
		f.withInit(s.Init, func() { f.breakable(label, false, func(*target) { f.switchStmt(s) }) })
	case *ast.ForStmt:
		f.breakable(label, true, func(t *target) { f.forStmt(s, t) })
	case *ast.RangeStmt:
		f.breakable(label, true, func(t *target) { f.rangeStmt(s, t) })
	case *ast.BranchStmt:
		f.branchStmt(s)
	case *ast.GoStmt:
		f.refuse(s.Pos(), "a kernel cannot start goroutines: call the function directly, and launch more threads")
	case *ast.DeferStmt:
		f.refuse(s.Pos(), "a kernel cannot defer: make the call before each return")
	case *ast.SendStmt, *ast.SelectStmt:
		f.refuse(s.Pos(), noChannels)
	case *ast.TypeSwitchStmt:
		f.refuse(s.Pos(), noInterfaces)
	default:
		f.refuse(s.Pos(), typeError)
	}
}

func (f *function) withInit(init ast.Stmt, rest func()) {
	if init == nil {
		rest()
		return
	}
	f.scoped(func() {
		before := f.temporaries
		first := f.capture(func() { f.statement(init, nil) })
		simple := len(first) == 1 && f.temporaries == before
		lines := f.capture(rest)
		if simple && isOneIf(lines) && !strings.Contains(lines[0].text, ";") {
			lines[0].text = "if (" + first[0].text + " " + strings.TrimPrefix(lines[0].text, "if (")
			f.replay(lines)
			return
		}
		f.pos = init.Pos()
		f.block("", func() { f.replay(append(first, lines...)) })
	})
}

func isOneIf(lines []line) bool {
	startsStatement := func(l line) bool { return l.depth == 0 && !strings.HasPrefix(l.text, "}") }
	return len(lines) > 0 && strings.HasPrefix(lines[0].text, "if (") && !slices.ContainsFunc(lines[1:], startsStatement)
}

func (f *function) ifStmt(s *ast.IfStmt) {
	var otherwise func()
	switch e := s.Else.(type) {
	case *ast.BlockStmt:
		otherwise = func() { f.statements(e.List) }
	case *ast.IfStmt:
		otherwise = func() { f.statement(e, nil) }
	}
	f.hideExit(s)
	f.choose(f.whole(s.Cond), func() { f.statements(s.Body.List) }, otherwise)
}

// choose emits an if, with an else if otherwise is given and emits anything.
func (f *function) choose(condition code, then, otherwise func()) {
	f.block("if ("+condition.text+")", then)
	var lines []line
	if pos := f.pos; otherwise != nil {
		f.scoped(func() { lines = f.capture(otherwise) })
		f.pos = pos
	}
	if len(lines) == 0 {
		return
	}
	f.lines = f.lines[:len(f.lines)-1]
	if isOneIf(lines) {
		lines[0].text = "} else " + lines[0].text
		f.replay(lines)
	} else {
		f.block("} else", func() { f.replay(lines) })
	}
}

// A target is a loop or a switch. C++ can break and continue only the innermost, so the others get labels for a goto.
type target struct {
	label  types.Object
	isLoop bool
	passes *passes // of a loop
	// hasTail says that statements follow the loop's body, which a plain continue would skip.
	hasTail                   bool
	breakLabel, continueLabel string
}

func (f *function) breakable(label types.Object, isLoop bool, write func(*target)) {
	t := &target{label: label, isLoop: isLoop}
	f.targets = append(f.targets, t)
	write(t)
	f.targets = f.targets[:len(f.targets)-1]
	if t.breakLabel != "" {
		f.emit("%s:;", t.breakLabel)
	}
}

func (f *function) branchStmt(s *ast.BranchStmt) {
	switch s.Tok {
	case token.FALLTHROUGH: // The switch leaves out its break.
		return
	case token.GOTO:
		f.emit("goto %s;", f.gotos[f.Info.Uses[s.Label]])
		return
	}
	innermost := true
	for _, t := range slices.Backward(f.targets) {
		if s.Tok == token.CONTINUE && !t.isLoop {
			continue
		}
		if s.Label != nil && t.label != f.Info.Uses[s.Label] {
			innermost = false
			continue
		}
		if innermost && (s.Tok == token.BREAK || !t.hasTail) {
			f.emit("%s;", s.Tok)
			return
		}
		name, wanted := &t.breakLabel, s.Tok.String()+"_loop"
		if s.Tok == token.CONTINUE {
			name = &t.continueLabel
		}
		if t.label != nil {
			wanted = s.Tok.String() + "_" + t.label.Name()
		}
		if *name == "" {
			*name = f.label(wanted)
		}
		f.emit("goto %s;", *name)
		return
	}
	f.refuse(s.Pos(), typeError)
}
