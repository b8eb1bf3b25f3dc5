package generate

import (
	"fmt"
	"slices"
	"strings"
)

// awkwardNames are free in Go, but mean something in C++, in CUDA or to a translator that renames.
const awkwardNames = `
	auto class delete double float long short signed unsigned char void this template typename namespace new operator
	private public register static extern inline volatile union enum typedef sizeof throw try catch do while using virtual
	friend and or not xor bitand compl asm alignas constexpr decltype nullptr explicit export mutable typeof restrict
	threadIdx blockIdx blockDim gridDim warpSize dim3 float4 int2 uchar4 size_t int32_t uint8_t printf assert NULL NAN
	INFINITY INT_MAX M_PI sqrt sqrtf fabs fmin abs floor exp y0 j1 memcpy malloc clock atomicAdd std half EOF linux
	__global__ __shared__ __syncthreads __CUDA_ARCH__ __LINE__ __popc _Bool defined gpunb_fault gpunb Slice Array
	class_ new_ x_1 x_2 x1 tmp t1 t2 r0 result data π größe 变量`

// globalsEach bounds the awkward package-level names of one seed, so that the seeds of a batch never share one.
const globalsEach = 4

// globalName returns a name for a type, function or constant.
func (g *generator) globalName(prefix string) string {
	name := fmt.Sprintf("%s%d_%d", prefix, g.seed, len(g.globals))
	if awkward := strings.Fields(awkwardNames); len(g.globals) < 2*globalsEach && len(g.globals)%2 == g.seed/batchSize%2 {
		name = awkward[(g.seed*globalsEach+len(g.globals)/2)%len(awkward)]
	}
	g.globals = append(g.globals, name)
	return name
}

// freshName returns a name that is neither taken nor at package level.
func (g *generator) freshName(taken func(string) bool) string {
	for {
		name := pick(g, "a", "b", "c", "i", "j", "k", "n", "s", "v", "x", "y", "z")
		if g.chance(40) {
			name = pick(g, strings.Fields(awkwardNames)...)
		}
		if !taken(name) && !slices.Contains(g.globals, name) {
			return name
		}
	}
}

// variable is a name in scope.
type variable struct {
	name string
	typ  *typ
	// pointer says that the variable points at a typ. A counter ends a loop, so nothing else may change it.
	pointer, counter bool
}

// newVariable names a variable for the innermost scope, beside others of its statement. It often shadows an outer one.
func (g *generator) newVariable(t *typ, beside ...variable) variable {
	rivals := slices.Concat(g.scopes[len(g.scopes)-1], beside)
	taken := func(name string) bool {
		return slices.ContainsFunc(rivals, func(v variable) bool { return v.name == name })
	}
	if outer := g.visible(); len(outer) > 0 && g.chance(25) {
		if name := pick(g, outer...).name; !taken(name) {
			return variable{name: name, typ: t}
		}
	}
	return variable{name: g.freshName(taken), typ: t}
}

func (g *generator) declare(vs ...variable) {
	g.scopes[len(g.scopes)-1] = append(g.scopes[len(g.scopes)-1], vs...)
}

// visible returns the variables that nothing shadows.
func (g *generator) visible() []variable {
	var vs []variable
	for _, v := range slices.Concat(g.scopes...) {
		vs = append(slices.DeleteFunc(vs, func(outer variable) bool { return outer.name == v.name }), v)
	}
	return vs
}

func (g *generator) openScope(vs ...variable) { g.scopes = append(g.scopes, vs) }

func (g *generator) dropScope() { g.scopes = g.scopes[:len(g.scopes)-1] }

func (g *generator) newLabel() string {
	label := g.freshName(func(name string) bool { return slices.Contains(g.labels, name) })
	g.labels = append(g.labels, label)
	return label
}
