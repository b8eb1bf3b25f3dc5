package translate

import (
	"slices"
	"strings"
)

// Go's own keywords are here too, since spell makes one of a name such as default_.
const keywords = `alignas alignof and and_eq asm auto bitand bitor bool catch char char8_t char16_t char32_t class co_await co_return
	co_yield compl concept const_cast consteval constexpr constinit decltype delete do double dynamic_cast enum explicit export extern
	false float friend inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public
	register reinterpret_cast requires restrict short signed sizeof static static_assert static_cast template this thread_local throw
	true try typedef typeid typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq
	break case const continue default else for go goto if return struct switch`

// Macros, and the names that a translation uses without go:: in front.
const usedNames = `NULL NAN INFINITY assert offsetof printf linux unix alloca va_arg va_copy va_end va_start
	threadIdx blockIdx blockDim gridDim warpSize int8_t int16_t uint8_t uint16_t min max
	atomicAdd atomicMin atomicMax atomicAnd atomicOr atomicXor atomicExch atomicCAS sqrtf fabsf floorf ceilf truncf`

// Macros come in families, which start like this.
const macroPrefixes = `INT_ INT8_ INT16_ INT32_ INT64_ UINT_ UINT8_ UINT16_ UINT32_ UINT64_ SIZE_MAX CHAR_ SCHAR_ UCHAR_ SHRT_ USHRT_
	LONG_ ULONG_ LLONG_ ULLONG_ RAND_MAX FLT_ DBL_ HUGE_VAL M_ PRId PRIu PRIx FP_ CU_ CUDA NV_ GPUNB_ gpunb cuda`

// CUDA's functions, each also with an f after it, and its types and namespaces.
const libraryNames = `abs labs llabs cospi sinpi sincos sincospi cyl_bessel_i0 cyl_bessel_i1 erfcinv erfcx exp10 fdim fdivide fmax fmin frexp ilogb
	isfinite isinf isnan j0 j1 jn y0 y1 yn ldexp lgamma llrint llround lrint lround modf nan nearbyint norm norm3d norm4d normcdf
	normcdfinv rcbrt remquo rhypot rnorm rnorm3d rnorm4d rsqrt scalbln scalbn signbit saturate mulhi mul24 mul64hi umul24
	umin umax llmin llmax ullmin ullmax all any ballot syncthreads_and syncthreads_or syncthreads_count trap brkpt
	dadd dmul dsub ll2double ull2double nextafter clock clock64 malloc free memcpy memset vprintf main std nv dim3 uint uchar ushort ulong libraryPropertyType
	MAJOR_VERSION MINOR_VERSION PATCH_LEVEL`

const vectorComponents = "char uchar short ushort int uint long ulong longlong ulonglong float double"

func listed(list, name string) bool {
	for word := range strings.FieldsSeq(list) {
		if word == name {
			return true
		}
	}
	return false
}

func hasPrefixIn(prefixes, name string) bool {
	return slices.ContainsFunc(strings.Fields(prefixes), func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func hasReservedPrefix(name string) bool { return hasPrefixIn(macroPrefixes, name) }

// isReserved reports whether a variable, a field or a label cannot have this name.
func isReserved(name string) bool {
	return listed(keywords, name) || listed(usedNames, name) || isPlainMath(name)
}

// isReservedGlobally reports whether a function, a type or a constant cannot have this name.
func isReservedGlobally(name string) bool {
	double := strings.TrimSuffix(name, "f")
	if isReserved(name) || listed(libraryNames, name) || listed(libraryNames, double) || isPlainMath(double) {
		return true
	}
	if digit := strings.IndexAny(name, "1234"); digit > 0 && listed(vectorComponents, name[:digit]) {
		return true
	}
	if name != "r" && strings.TrimRight(name, "0123456789") == "r" { // a resultField
		return true
	}
	return strings.HasSuffix(name, "_t") || hasPrefixIn("atomic make_ tex1D tex2D tex3D texCube surf1D surf2D surf3D surfCube CU va_", name)
}
