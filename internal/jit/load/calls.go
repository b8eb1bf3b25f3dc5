package load

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
)

// UnfusedFlag is what NVRTC is given for jit.Unfused.
const UnfusedFlag = "--fmad=false"

// Call is a call of jit.Compile or jit.MustCompile.
type Call struct {
	*Function
	// Options are the other arguments as they are written, such as "jit.Unchecked".
	Options []string
}

// CompileCalls finds a file's calls without running it. It leaves out any whose function is not written or named in
// the call itself, or cannot be typed.
func CompileCalls(filename, src string) (calls []Call, err error) {
	p, err := parse(filename, src)
	if err != nil {
		return nil, err
	}
	p.check()
	for node := range ast.Preorder(p.files[0]) {
		call, ok := node.(*ast.CallExpr)
		if !ok || len(call.Args) == 0 || !slices.Contains([]string{"jit.Compile", "jit.MustCompile"}, types.ExprString(call.Fun)) {
			continue
		}
		if function, typeArgs := p.named(call.Args[0]); function != nil && p.checkReach(function, typeArgs) == nil {
			found := Call{Function: p.function(function, typeArgs)}
			for _, option := range call.Args[1:] {
				found.Options = append(found.Options, types.ExprString(option))
			}
			calls = append(calls, found)
		}
	}
	return calls, nil
}

// Variable returns the function that is written or named as the value of a file's variable, and the variable's signature,
// which has the type arguments filled in.
func Variable(filename, src, name string) (*Function, *types.Signature, error) {
	p, err := parse(filename, src)
	if err != nil {
		return nil, nil, err
	}
	p.check()
	for node := range ast.Preorder(p.files[0]) {
		spec, ok := node.(*ast.ValueSpec)
		if !ok || len(spec.Values) != 1 || spec.Names[0].Name != name {
			continue
		}
		signature, _ := p.info.TypeOf(spec.Values[0]).(*types.Signature)
		if function, typeArgs := p.named(spec.Values[0]); function != nil && signature != nil {
			return p.function(function, typeArgs), signature, p.checkReach(function, typeArgs)
		}
	}
	return nil, nil, fmt.Errorf("%s does not name a function of %s", name, filename)
}

func (p *checked) named(expr ast.Expr) (function ast.Node, typeArgs []types.Type) {
	switch expr := expr.(type) {
	case *ast.FuncLit:
		return expr, nil
	case *ast.IndexExpr:
		return p.named(expr.X)
	case *ast.IndexListExpr:
		return p.named(expr.X)
	case *ast.Ident:
		if f, ok := p.info.Uses[expr].(*types.Func); ok && f.Pkg() == p.pkg {
			return p.declared(f.Name()), slices.Collect(p.info.Instances[expr].TypeArgs.Types())
		}
	}
	return nil, nil
}
