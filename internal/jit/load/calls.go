package load

import (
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
