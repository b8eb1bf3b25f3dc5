package translate

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// kernel translates the input's function, and returns the name of the __global__ one.
func (p *program) kernel() (name string) {
	name = "kernel"
	if p.Broadcast != nil {
		name = "function"
	}
	if decl, ok := p.Func.(*ast.FuncDecl); ok {
		if name = decl.Name.Name; decl.Recv != nil {
			p.refuse(decl.Name.Pos(), "a method cannot be launched: write a function that calls it")
		}
	}
	p.translate(p.Func, p.TypeArgs, func(f *function) {
		if p.Broadcast != nil {
			name = f.mapKernel(name)
		} else {
			name = f.threadKernel(name)
		}
	})
	return name
}

func (f *function) threadKernel(name string) string {
	sig := f.signature(f.node)
	params := parameters(sig)
	if len(params) == 0 || !isThread(f.concrete(params[0].Type())) {
		f.refuse(f.pos, "a kernel's first parameter must be a jit.Thread, as in func(t jit.Thread, a []float32)")
	}
	if sig.Results().Len() > 0 {
		f.refuse(sig.Results().At(0).Pos(), "a kernel cannot return anything: store the result in a slice")
	}
	name = f.global(name)
	f.enter(&callee{name: name}, f.node)

	var list []string
	views := map[*types.Var]code{}
	for _, v := range params[1:] {
		t := f.concrete(v.Type())
		if !isKind[*types.Slice](t) {
			typeName := f.passedType(t, v.Pos())
			f.passByValue(t, v.Pos())
			list = append(list, declaration(typeName, f.bind(v).text))
			continue
		}
		typeName := f.passedType(elem(t), v.Pos())
		if !f.writesThrough(v) {
			typeName = "const " + typeName
		}
		data := f.local(v.Name())
		length := code{text: f.local(data + "_len"), typ: intType, span: lengths(), stable: true}
		list = append(list, typeName+" *"+data, "long long "+length.text)
		views[v] = view(t, data, length)
	}
	f.block(fmt.Sprintf("__global__ void %s(%s)", name, strings.Join(list, ", ")), func() {
		for _, v := range params[1:] {
			if slice, ok := views[v]; ok && f.changes[v] > 0 {
				f.declare(v, slice)
			} else if ok {
				f.variables[v] = slice
			}
		}
		f.body()
	})
	return name
}

// passedType returns the C++ for a type that goes between the host and the device.
func (f *function) passedType(t types.Type, pos token.Pos) string {
	name := f.typeName(t, pos)
	switch {
	case hasReferences(t):
		f.refuse(pos, "%s cannot go to the device, since a pointer or a slice in it would point into the host's memory: "+
			"pass values, and each slice as a parameter of its own", f.goName(t))
	case !hasGoLayout(t):
		f.refuse(pos, "%s cannot go to the device, since it or a part of it has no size: leave that part out", f.goName(t))
	}
	return name
}

// passByValue leaves room for the pointers and lengths in the 4 KiB that every GPU has for parameters.
func (f *function) passByValue(t types.Type, pos token.Pos) {
	const room = 3 << 10
	if f.parameterBytes += sizeOf(t); f.parameterBytes > room {
		f.refuse(pos, "with this, the values passed to the kernel come to %d bytes, and there is room for %d: "+
			"write a kernel that takes it as a slice", f.parameterBytes, room)
	}
}

// mapKernel emits the function, and a kernel that calls it for one element in each thread.
func (f *function) mapKernel(name string) string {
	sig := f.signature(f.node)
	params := parameters(sig)
	if sig.Results().Len() != 1 {
		f.refuse(f.pos, "a function to map must return one value, not %d: return a struct for more", sig.Results().Len())
	}
	if len(params) != len(f.Broadcast) {
		f.refuse(f.pos, "the function takes %d arguments, but is mapped over %d", len(params), len(f.Broadcast))
	}
	var typeNames []string
	for _, v := range append(params, sig.Results().At(0)) {
		t := f.concrete(v.Type())
		if isThread(t) {
			f.refuse(v.Pos(), noThreadInMap)
		}
		typeNames = append(typeNames, f.passedType(t, v.Pos()))
	}
	element := &callee{name: f.global(name)}
	f.scoped(func() { f.deviceFunction(element) })
	f.emit("")

	kernel, out := f.global("map_"+name), f.local("out")
	list := []string{typeNames[len(params)] + " *" + out}
	var args []string
	for _, v := range params {
		args = append(args, f.local(cmp.Or(v.Name(), "in")))
	}
	n, i := f.local("n"), f.local("i")
	for at, arg := range args {
		if f.Broadcast[at] {
			f.passByValue(f.concrete(params[at].Type()), params[at].Pos())
			list = append(list, typeNames[at]+" "+arg)
		} else {
			list = append(list, "const "+typeNames[at]+" *"+arg)
			args[at] += "[" + i + "]"
		}
	}
	f.block(fmt.Sprintf("__global__ void %s(%s, long long %s)", kernel, strings.Join(list, ", "), n), func() {
		f.emit("long long %s = %s;", i, globalIndex("x").text)
		f.emit("if (%s < %s) %s[%[1]s] = %[4]s(%s);", i, n, out, element.name, strings.Join(args, ", "))
	})
	return kernel
}

const noThreadInMap = "a function to map also runs as plain Go, so it cannot use a jit.Thread: write a kernel, and give it to jit.Compile"
