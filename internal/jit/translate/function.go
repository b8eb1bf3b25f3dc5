package translate

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A function is one Go function, with one set of type arguments, while it is translated.
type function struct {
	*program
	*frame
	node     ast.Node
	typeArgs map[*types.TypeParam]types.Type

	lines []line
	depth int
	pos   token.Pos // of the statement at hand

	visible, labels []string
	temporaries     int // how many were declared so far

	variables map[*types.Var]code
	closures  map[*types.Var]*callee
	changes   map[*types.Var]int // how many places could change a variable after its declaration
	addressed map[*types.Var]bool
	hidden    map[ast.Expr]bool // the conditions that go through go::opaque
}

// A frame is the state that a function does not share with the function literals in it.
type frame struct {
	self    *callee
	extent  ast.Node
	results []*types.Var
	targets []*target
	gotos   map[types.Object]string // the labels that a goto names
	order   order
	repeats bool // The function loops by goto or by recursion.
}

// A callee is what a call needs to know of a function.
type callee struct {
	name     string
	params   []types.Type // with the receiver first
	result   types.Type   // a tuple, unless there is just one
	variadic bool
	effect   effect
	head     string
}

// An instance is a declared function with its type arguments.
type instance struct {
	callee
	fn             *types.Func
	args           []types.Type
	done, declared bool
}

func within(pos token.Pos, n ast.Node) bool { return n.Pos() <= pos && pos < n.End() }

func bodyOf(fn ast.Node) *ast.BlockStmt {
	if decl, ok := fn.(*ast.FuncDecl); ok {
		return decl.Body
	}
	return fn.(*ast.FuncLit).Body
}

func (p *program) signature(fn ast.Node) *types.Signature {
	var t types.Type
	switch fn := fn.(type) {
	case *ast.FuncDecl:
		if fn.Body != nil {
			t = p.Info.TypeOf(fn.Name)
		}
	case *ast.FuncLit:
		t = p.Info.TypeOf(fn)
	}
	sig, ok := t.(*types.Signature)
	if !ok {
		p.refuse(fn.Pos(), typeError)
	}
	return sig
}

// parameters returns the receiver, if any, and the parameters.
func parameters(sig *types.Signature) []*types.Var {
	params := slices.Collect(sig.Params().Variables())
	if sig.Recv() != nil {
		return slices.Insert(params, 0, sig.Recv())
	}
	return params
}

// translate adds to the program what write emits for a function.
func (p *program) translate(node ast.Node, args []types.Type, write func(*function)) {
	f := &function{
		program: p, node: node, pos: node.Pos(),
		typeArgs:  map[*types.TypeParam]types.Type{},
		variables: map[*types.Var]code{},
		closures:  map[*types.Var]*callee{},
		changes:   map[*types.Var]int{},
		addressed: map[*types.Var]bool{},
		hidden:    map[ast.Expr]bool{},
	}
	sig := p.signature(node)
	params := slices.AppendSeq(slices.Collect(sig.RecvTypeParams().TypeParams()), sig.TypeParams().TypeParams())
	if len(params) != len(args) {
		p.refuse(node.Pos(), "the function has %d type parameters, but %d type arguments are known: write them out, as in f[float32]", len(params), len(args))
	}
	for i, param := range params {
		f.typeArgs[param] = args[i]
	}
	p.active = append(p.active, f)
	f.findChanges()
	write(f)
	f.checkLifetimes()
	p.active = p.active[:len(p.active)-1]
	p.functionLines = append(append(p.functionLines, f.lines...), line{})
}

// instantiate translates a declared function, unless that was done before.
func (p *program) instantiate(fn *types.Func, name string, args []types.Type) *callee {
	for _, in := range p.instances {
		if in.fn == fn && slices.EqualFunc(in.args, args, types.Identical) {
			if !in.done && !in.declared { // It is recursive, and what else it does is not known yet.
				in.declared, in.effect = true, writesReferences
				p.prototypeLines = append(p.prototypeLines, line{text: in.head + ";", pos: fn.Pos()})
			}
			return &in.callee
		}
	}
	in := &instance{fn: fn, args: args, callee: callee{name: p.global(instanceName(name, args))}}
	p.instances = append(p.instances, in)
	p.translate(p.decls[fn], args, func(f *function) { f.deviceFunction(&in.callee) })
	in.done = true
	return &in.callee
}

func (f *function) deviceFunction(c *callee) {
	f.enter(c, f.node)
	result, params := f.head(c, f.node)
	c.head = fmt.Sprintf("__device__ %s(%s)", declaration(result, c.name), params)
	f.block(c.head, f.body)
}

// closure declares a function literal as a lambda.
func (f *function) closure(name string, lit *ast.FuncLit) *callee {
	c, outer := &callee{name: f.local(name)}, f.frame
	f.enter(c, lit)
	f.scoped(func() {
		result, params := f.head(c, lit)
		f.block(fmt.Sprintf("auto %s = [&](%s) -> %s", c.name, params, result), f.body)
		f.lastLine().text += ";"
	})
	f.frame = outer
	f.temporaries++
	return c
}

func (f *function) enter(c *callee, fn ast.Node) {
	f.frame = &frame{self: c, extent: fn, results: slices.Collect(f.signature(fn).Results().Variables()), gotos: map[types.Object]string{}}
	f.repeats = f.loopsWithoutFor(fn)
	ast.Inspect(bodyOf(fn), func(n ast.Node) bool {
		if s, ok := n.(*ast.BranchStmt); ok && s.Tok == token.GOTO && f.gotos[f.Info.Uses[s.Label]] == "" {
			f.gotos[f.Info.Uses[s.Label]] = f.label(s.Label.Name)
		}
		_, isLiteral := n.(*ast.FuncLit)
		return !isLiteral
	})
}

// head fills in c's types, and returns the C++ for its result and its parameters.
func (f *function) head(c *callee, fn ast.Node) (result, params string) {
	sig := f.signature(fn)
	var list []string
	for _, v := range parameters(sig) {
		t := f.concrete(v.Type())
		if c.params = append(c.params, t); !isThread(t) {
			typeName := f.typeName(t, v.Pos())
			list = append(list, declaration(typeName, f.bind(v).text))
		}
	}
	c.variadic, c.result = sig.Variadic(), f.concrete(sig.Results())
	var fields []*types.Var
	for i, v := range f.results {
		t := f.concrete(v.Type())
		result = f.typeName(t, v.Pos())
		fields = append(fields, types.NewField(v.Pos(), f.Pkg, resultField(i), t, false))
	}
	switch len(fields) {
	case 0:
		result = "void"
	case 1:
		c.result = fields[0].Type()
	default:
		all := types.NewStruct(fields, nil)
		if f.findStruct(all) == nil {
			f.addStruct(all, "Results", fn.Pos())
		}
		result = f.typeName(all, fn.Pos())
	}
	return result, strings.Join(list, ", ")
}

func resultField(i int) string { return fmt.Sprint("r", i) }

func (f *function) body() {
	for _, v := range f.results {
		if v.Name() != "" {
			f.declare(v, f.zero(f.concrete(v.Type())))
		}
	}
	f.statements(bodyOf(f.extent).List)
}

func (f *function) returnStmt(s *ast.ReturnStmt) {
	f.plan(soleOf(s.Results), s.Results...)
	values := f.values(s.Results)
	for i, v := range f.results {
		if len(s.Results) == 0 {
			values = append(values, f.variables[v])
		}
		values[i] = f.as(values[i], f.concrete(v.Type()))
	}
	switch len(values) {
	case 0:
		f.emit("return;")
	case 1:
		f.emit("return %s;", values[0].text)
	default:
		f.emit("return {%s};", list(values))
	}
}
