package translate

import (
	"go/ast"
	"go/types"
)

// typeOf returns an expression's type in this instance of the function.
func (f *function) typeOf(e ast.Expr) types.Type {
	t := f.Info.TypeOf(e)
	if t == nil || t == types.Typ[types.Invalid] {
		f.refuse(e.Pos(), typeError)
	}
	return f.concrete(types.Default(t))
}

// concrete replaces the function's type parameters in t.
func (f *function) concrete(t types.Type) types.Type {
	if len(f.typeArgs) == 0 {
		return t
	}
	return f.substitute(t, 0)
}

func (f *function) substitute(t types.Type, depth int) types.Type {
	if depth++; depth > maxNesting {
		f.refuse(f.pos, "a type in a generic function cannot refer to itself: declare it outside, with type parameters of its own")
	}
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		if arg, ok := f.typeArgs[t]; ok {
			return arg
		}
	case *types.Pointer:
		return types.NewPointer(f.substitute(t.Elem(), depth))
	case *types.Slice:
		return types.NewSlice(f.substitute(t.Elem(), depth))
	case *types.Array:
		return types.NewArray(f.substitute(t.Elem(), depth), t.Len())
	case *types.Struct:
		var fields []*types.Var
		for v := range t.Fields() {
			fields = append(fields, types.NewField(v.Pos(), v.Pkg(), v.Name(), f.substitute(v.Type(), depth), v.Embedded()))
		}
		return types.NewStruct(fields, nil)
	case *types.Tuple:
		var vars []*types.Var
		for v := range t.Variables() {
			vars = append(vars, types.NewParam(v.Pos(), v.Pkg(), v.Name(), f.substitute(v.Type(), depth)))
		}
		return types.NewTuple(vars...)
	case *types.Named:
		return f.substituteNamed(t, depth)
	}
	return t
}

func (f *function) substituteNamed(t *types.Named, depth int) types.Type {
	if t.Obj().Pkg() == f.Pkg && within(t.Obj().Pos(), f.node) {
		// A local type has no methods, so what it is made of says all.
		return f.substitute(t.Underlying(), depth)
	}
	if t.TypeArgs().Len() == 0 {
		return t
	}
	var args []types.Type
	for arg := range t.TypeArgs().Types() {
		args = append(args, f.substitute(arg, depth))
	}
	instance, err := types.Instantiate(nil, t.Origin(), args, false)
	if err != nil {
		f.refuse(f.pos, "%v", err)
	}
	return instance
}

// instanceName makes a name such as sum_float32.
func instanceName(name string, args []types.Type) string {
	for _, arg := range args {
		name += "_" + types.TypeString(arg, func(*types.Package) string { return "" })
	}
	return name
}
