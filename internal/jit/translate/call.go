package translate

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// A calledFunction is what a call names. Only a function literal that is called in place has no object.
type calledFunction struct {
	object   types.Object
	typeArgs []types.Type
	// For a method that is called on a value: that value, and the embedded fields that lead to the receiver.
	receiver ast.Expr
	path     []int
}

func (p *program) calledName(e *ast.CallExpr) (id *ast.Ident, selection *types.Selection, operand ast.Expr) {
	fun := ast.Unparen(e.Fun)
	switch generic := fun.(type) {
	case *ast.IndexExpr:
		fun = ast.Unparen(generic.X)
	case *ast.IndexListExpr:
		fun = ast.Unparen(generic.X)
	}
	if selector, ok := fun.(*ast.SelectorExpr); ok {
		return selector.Sel, p.Info.Selections[selector], selector.X
	}
	id, _ = fun.(*ast.Ident)
	return id, nil, nil
}

func (f *function) resolve(e *ast.CallExpr) calledFunction {
	id, selection, operand := f.calledName(e)
	if _, ok := ast.Unparen(e.Fun).(*ast.FuncLit); ok {
		return calledFunction{}
	}
	if id == nil || selection != nil && selection.Kind() == types.FieldVal {
		f.refuse(e.Pos(), noFunctionValues)
	}
	called := calledFunction{object: f.Info.Uses[id]}
	if called.object == nil {
		f.refuse(e.Pos(), typeError)
	}
	if selection == nil {
		for arg := range f.Info.Instances[id].TypeArgs.Types() {
			called.typeArgs = append(called.typeArgs, f.concrete(arg))
		}
		return called
	}
	if selection.Kind() == types.MethodExpr {
		f.refuse(e.Pos(), "a kernel cannot call a method through its type: write x.%s(...)", id.Name)
	}
	// The method of a type parameter is known only now.
	t := f.typeOf(operand)
	f.typeName(t, operand.Pos())
	object, path, _ := types.LookupFieldOrMethod(t, true, called.object.Pkg(), id.Name)
	method, ok := object.(*types.Func)
	if !ok {
		f.refuse(e.Pos(), typeError)
	}
	called = calledFunction{object: method.Origin(), receiver: operand, path: path[:len(path)-1]}
	if named := receiverType(method); named != nil {
		called.typeArgs = slices.Collect(named.TypeArgs().Types())
	}
	return called
}

func receiverType(fn *types.Func) *types.Named {
	recv := fn.Signature().Recv()
	if recv == nil {
		return nil
	}
	t := types.Unalias(recv.Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	named, _ := t.(*types.Named)
	return named
}

// userFunction returns the translation of the user's function or closure, or nil if something else is called.
func (f *function) userFunction(called calledFunction) *callee {
	switch object := called.object.(type) {
	case *types.Var:
		return f.closures[object]
	case *types.Func:
		if f.decls[object] == nil {
			return nil
		}
		name := object.Name()
		if named := receiverType(object); named != nil {
			name = named.Obj().Name() + "_" + name
		}
		return f.instantiate(object, name, called.typeArgs)
	}
	return nil
}

func (c calledFunction) isIn(path string) bool {
	return c.object != nil && c.object.Pkg() != nil && c.object.Pkg().Path() == path
}

func (f *function) effectOf(e *ast.CallExpr) effect {
	called := f.resolve(e)
	if user := f.userFunction(called); user != nil {
		return user.effect
	}
	switch {
	case called.object == nil:
		return writesReferences
	case called.object == types.Universe.Lookup("copy"), called.isIn(jitPath) && strings.HasPrefix(called.object.Name(), "Atomic"):
		return writes
	}
	return pure
}

func (f *function) call(e *ast.CallExpr) code {
	called := f.resolve(e)
	if called.object == nil {
		return f.userCall(e, called, f.closure("function", ast.Unparen(e.Fun).(*ast.FuncLit)))
	}
	if user := f.userFunction(called); user != nil {
		return f.userCall(e, called, user)
	}
	switch object := called.object.(type) {
	case *types.Var:
		if within(object.Pos(), f.node) {
			f.refuse(e.Pos(), noFunctionValues)
		}
		panic(f.outsideVariable(e.Pos(), object))
	case *types.Builtin:
		if object.Pkg() == nil {
			return f.builtin(e, object.Name())
		}
	}
	name := called.object.Name()
	switch {
	case called.isIn(jitPath):
		return f.threadCall(e, called)
	case called.isIn("math"):
		return f.mathCall(e, name)
	case called.isIn("math/bits"):
		return f.bitsCall(e, name)
	case called.object.Pkg() == f.Pkg:
		f.refuse(e.Pos(), "%s has no Go source: give it a body", name)
	}
	panic(f.refusal(e.Pos(), "a kernel cannot call %s of package %s: it can call its own package, jit, math and math/bits, so write the function yourself",
		name, called.object.Pkg().Path()))
}

func (f *function) userCall(e *ast.CallExpr, called calledFunction, to *callee) code {
	var args []code
	if called.receiver != nil {
		args = append(args, f.receiver(called, to.params[0]))
	}
	args = append(args, f.values(e.Args)...)
	if last := len(to.params) - 1; to.variadic && !e.Ellipsis.IsValid() {
		rest := f.zero(to.params[last])
		for i := last; i < len(args); i++ {
			args[i] = f.as(args[i], elem(rest.typ))
		}
		if len(args) > last {
			rest = f.sliceOf(rest.typ, args[last:])
		}
		args = append(args[:last], rest)
	}
	if len(args) != len(to.params) {
		f.refuse(e.Pos(), typeError)
	}
	var passed []code
	for i, arg := range args {
		if isThread(to.params[i]) {
			f.discard(arg)
		} else {
			passed = append(passed, f.as(arg, to.params[i]))
		}
	}
	f.has(to.effect)
	return call(to.result, to.name, passed...)
}

func (f *function) receiver(called calledFunction, want types.Type) code {
	pos := called.receiver.Pos()
	c := f.fields(f.expr(called.receiver), called.path, pos)
	switch isPointer := isKind[*types.Pointer](c.typ); {
	case isPointer == isKind[*types.Pointer](want):
		return c
	case isPointer:
		return f.dereference(c, pos)
	}
	return address(c)
}

// discard evaluates c for its checks and effects.
func (f *function) discard(c code) {
	if !c.stable {
		f.emit("(void)%s;", c.at(prefixed))
	}
}
