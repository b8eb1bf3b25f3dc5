package translate

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"strings"
)

const (
	allLanes       = "0xffffffff"
	maxSharedBytes = 48 << 10
)

// builtInVariable returns one axis of threadIdx or its kin, within CUDA's limits.
func builtInVariable(name, axis string) code {
	most := int64(1024)
	switch {
	case (name == "blockIdx" || name == "gridDim") && axis == "x":
		most = math.MaxInt32
	case name == "blockIdx" || name == "gridDim":
		most = math.MaxUint16
	}
	c := cast(intType, word(name+"."+axis))
	if c.span, c.stable = between(0, most-1), true; strings.HasSuffix(name, "Dim") {
		c.span = between(1, most)
	}
	return c
}

func globalIndex(axis string) code {
	block := builtInVariable("blockIdx", axis)
	c := infix(intType, infix(intType, block, "*", word("blockDim."+axis)), "+", word("threadIdx."+axis))
	c.span, c.stable = between(0, 1024*block.span.hi.Int64()+1023), true
	return c
}

const indexMethods = "ThreadIdx BlockIdx BlockDim GridDim"

func builtInName(method string) string { return strings.ToLower(method[:1]) + method[1:] }

// builtInIndex translates t.ThreadIdx().X and its kin.
func (f *function) builtInIndex(e *ast.SelectorExpr) (code, bool) {
	inner, ok := ast.Unparen(e.X).(*ast.CallExpr)
	if !ok || f.Info.Types[inner.Fun].IsType() {
		return code{}, false
	}
	called := f.resolve(inner)
	if !called.isIn(jitPath) || !listed(indexMethods, called.object.Name()) {
		return code{}, false
	}
	f.useThread(inner, called)
	return builtInVariable(builtInName(called.object.Name()), strings.ToLower(e.Sel.Name)), true
}

func (f *function) useThread(e *ast.CallExpr, called calledFunction) {
	if f.Broadcast != nil {
		f.refuse(e.Pos(), noThreadInMap)
	}
	if called.receiver != nil {
		f.discard(f.expr(called.receiver))
	}
}

func (f *function) threadCall(e *ast.CallExpr, called calledFunction) code {
	f.useThread(e, called)
	name, t := called.object.Name(), f.typeOf(e)
	switch name {
	case "Global":
		return globalIndex("x")
	case "Global2D":
		return code{typ: t, stable: true, parts: []code{globalIndex("x"), globalIndex("y")}}
	case "Global3D":
		return code{typ: t, stable: true, parts: []code{globalIndex("x"), globalIndex("y"), globalIndex("z")}}
	case "GlobalSize":
		c := infix(t, builtInVariable("gridDim", "x"), "*", word("blockDim.x"))
		c.span, c.stable = between(1, 1024*math.MaxInt32), true
		return c
	case "ThreadIdx", "BlockIdx", "BlockDim", "GridDim":
		v := builtInName(name)
		return code{text: f.typeName(t, e.Pos()) + "{" + v + ".x, " + v + ".y, " + v + ".z}", typ: t, stable: true}
	case "Lane":
		return code{text: "go::lane()", typ: t, span: between(0, 31), stable: true}
	case "Sync", "SyncWarp", "Fence":
		f.has(writes)
		return call(t, map[string]string{"Sync": "__syncthreads", "SyncWarp": "__syncwarp", "Fence": "__threadfence"}[name])
	case "Ballot":
		return call(t, "__ballot_sync", word(allLanes), f.expr(e.Args[0]))
	case "Printf":
		f.has(writes)
		return f.printf(e)
	case "Shared":
		return f.shared(e, "shared")
	}
	operation, isAtomic := strings.CutPrefix(name, "Atomic")
	direction, isShuffle := strings.CutPrefix(name, "Shuffle")
	if !isAtomic && !isShuffle {
		f.refuse(e.Pos(), "jit.%s works only on the host: call it outside the kernel", name)
	}
	args := f.values(e.Args)
	f.discard(args[0])
	if isShuffle {
		return f.shuffle(direction, args[1], args[2], e.Pos())
	}
	f.has(writes)
	args[1] = f.nonNil(f.as(args[1], types.NewPointer(t)), e.Pos())
	return call(t, atomicName(operation, t), args[1:]...)
}

// atomicName returns CUDA's own function where it has one for t with Go's meaning.
func atomicName(operation string, t types.Type) string {
	name := "atomic" + strings.Replace(operation, "Swap", "Exch", 1)
	inCUDA := true
	switch basicName(t) {
	case "long long":
		inCUDA = operation == "Min" || operation == "Max"
	case "float":
		inCUDA = operation == "Add" || operation == "Swap"
	case "double":
		inCUDA = operation == "Add"
	}
	if inCUDA {
		return name
	}
	return "go::" + name
}

func (f *function) shuffle(direction string, v, lane code, pos token.Pos) code {
	if hasReferences(v.typ) {
		f.refuse(pos, "a pointer or a slice cannot go to another lane, since it may point to this thread's variables: shuffle an index")
	}
	suffix := strings.TrimSuffix("_"+strings.ToLower(direction), "_")
	if is(v.typ, types.IsInteger|types.IsFloat) && !isNarrow(v.typ) && lane.bounds().inside(between(0, 31)) {
		return call(v.typ, "__shfl"+suffix+"_sync", word(allLanes), v.exact(), lane)
	}
	return call(v.typ, "go::shuffle"+suffix, v.exact(), lane)
}

func (f *function) isShared(e ast.Expr) bool {
	inner, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok || f.Info.Types[inner.Fun].IsType() {
		return false
	}
	called := f.resolve(inner)
	return called.isIn(jitPath) && called.object.Name() == "Shared"
}

// shared declares the array of a call to jit.Shared.
func (f *function) shared(e *ast.CallExpr, name string) code {
	t, size := f.typeOf(e), e.Args[len(e.Args)-1]
	f.useThread(e, calledFunction{receiver: e.Args[0]})
	typeName := f.typeName(elem(t), e.Pos())
	n, _ := constant.Int64Val(constant.ToInt(f.constantOf(size, "the length of shared memory must be a constant: declare it with const, and slice the result if you need less")))
	if most := maxSharedBytes / max(sizeOf(elem(t)), 1); n < 1 || n > most {
		f.refuse(size.Pos(), "shared memory cannot hold %d of %s: ask for 1 to %d, which fill a block's 48 KiB", n, f.goName(elem(t)), most)
	}
	if f.sharedBytes += n * sizeOf(elem(t)); f.sharedBytes > maxSharedBytes {
		f.refuse(size.Pos(), "with this, the kernel's shared memory comes to %d bytes, and a block has 48 KiB: use smaller tiles", f.sharedBytes)
	}
	f.noteZero(elem(t))
	length := f.expr(size)
	name = f.arrayName(name)
	f.temporaries++
	f.emit("__shared__ %s[%s];", declaration(typeName, name), length.text)
	return view(t, name, length)
}
