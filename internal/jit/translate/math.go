package translate

import (
	"go/ast"
	"go/types"
	"strings"
)

// The functions of package math that CUDA has with the same special cases, as "Go:CUDA" where the names differ in more than case.
const plainMath = `Abs:fabs Acos Acosh Asin Asinh Atan Atan2 Atanh Cbrt Ceil Copysign Cos Cosh Erf Erfc Erfinv Exp Exp2 Expm1
	FMA Floor Gamma:tgamma Hypot Log Log10 Log1p Log2 Logb Mod:fmod Pow Remainder Round RoundToEven:rint Sin Sinh Sqrt Tan Tanh Trunc`

// Those that support/numbers.h has under Go's names.
const supportedMath = `Dim Erfcinv Float32bits Float32frombits Float64bits Float64frombits Frexp Ilogb Inf IsInf IsNaN Ldexp Lgamma Max Min Modf
	NaN Nextafter Nextafter32 Pow10 Signbit Sincos`

const supportedBits = "Add LeadingZeros Len Mul OnesCount Reverse ReverseBytes RotateLeft Sub TrailingZeros"

func eachPlainMath(yield func(goName, cudaName string) bool) {
	for entry := range strings.FieldsSeq(plainMath) {
		goName, cudaName, differs := strings.Cut(entry, ":")
		if !differs {
			cudaName = strings.ToLower(goName)
		}
		if !yield(goName, cudaName) {
			return
		}
	}
}

func isPlainMath(name string) bool {
	for _, cudaName := range eachPlainMath {
		if cudaName == name {
			return true
		}
	}
	return false
}

func cudaMath(name string) string {
	for goName, cudaName := range eachPlainMath {
		if goName == name {
			return cudaName
		}
	}
	return ""
}

func (f *function) mathCall(e *ast.CallExpr, name string) code {
	cudaName := cudaMath(name)
	if listed(supportedMath, name) {
		cudaName = "go::math::" + name
	}
	if cudaName == "" {
		f.refuse(e.Pos(), "a kernel cannot call math.%s: work out a table in Go, and pass it as a slice", name)
	}
	return call(f.typeOf(e), cudaName, f.values(e.Args)...)
}

// singlePrecisionMath translates float32(math.Sqrt(float64(x))) and its kin, which give the same bits without any float64.
func (f *function) singlePrecisionMath(arg ast.Expr, to types.Type) (code, bool) {
	single := types.Typ[types.Float32]
	e, ok := ast.Unparen(arg).(*ast.CallExpr)
	if !ok || to.Underlying() != single || len(e.Args) != 1 || f.Info.Types[e.Fun].IsType() {
		return code{}, false
	}
	called := f.resolve(e)
	widened, ok := ast.Unparen(e.Args[0]).(*ast.CallExpr)
	if !ok || !called.isIn("math") || !listed("Sqrt Abs Floor Ceil Trunc", called.object.Name()) ||
		!f.Info.Types[widened.Fun].IsType() || f.typeOf(widened.Args[0]).Underlying() != single {
		return code{}, false
	}
	return f.inOrder(e, call(to, cudaMath(called.object.Name())+"f", f.expr(widened.Args[0]))), true
}

func (f *function) bitsCall(e *ast.CallExpr, name string) code {
	family := strings.TrimRight(name, "0123456789")
	if !listed(supportedBits, family) {
		f.refuse(e.Pos(), "a kernel cannot call bits.%s: divide 64 bits at a time, with / and %%", name)
	}
	args := f.values(e.Args)
	for i := range args {
		args[i] = args[i].exact()
	}
	c := call(f.typeOf(e), "go::bits::"+family, args...)
	if c.typ == intType {
		c.span = between(0, 8*sizeOf(args[0].typ))
	}
	return c
}
