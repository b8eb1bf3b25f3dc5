package sweep

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

// The calls below are patterns for expand, over x, y and z of one type and a small integer n. In those of the math
// library, # stands for the suffix f or for nothing.
var (
	exactCalls = []string{
		"{sqrt,fabs,floor,ceil,trunc,rint,nearbyint,round,logb,ilogb,lrint,llround}#(x)",
		"{fmod,remainder,fmin,fmax,fdim,copysign,nextafter}#(x, y)",
		"fma#(x, y, z)", "{ldexp,scalbn}#(x, n)", "frexp#(x, &whole)", "(frexp#(x, &whole), whole)", "modf#(x, &part)",
		"remquo#(x, y, &whole)", "{isnan,isinf,isfinite,signbit}(x) != 0", "x / y",
	}
	approximateCalls = []string{
		"{sin,cos,tan,sinpi,cospi,asin,acos,atan,sinh,cosh,tanh,asinh,acosh,atanh}#(x)",
		"{exp,exp2,exp10,expm1,log,log2,log10,log1p,cbrt,rcbrt,rsqrt}#(x)",
		"{erf,erfc,erfcx,erfinv,erfcinv,normcdf,normcdfinv,lgamma,tgamma,j0,j1,y0,y1,cyl_bessel_i0,cyl_bessel_i1}#(x)",
		"{pow,atan2,hypot,rhypot}#(x, y)", "pow#(x, n)", "{norm3d,rnorm3d}#(x, y, z)", "(sincos#(x, &other, &part), part)",
	}
	exactIntrinsics = map[scalar][]string{
		"f32": {"__f{add,sub,mul,div}_r{n,z,u,d}(x, y)", "__fmaf_r{n,z,u,d}(x, y, z)", "__f{rcp,sqrt}_r{n,z,u,d}(x)", "__saturatef(x)", "__frsqrt_rn(x)"},
		"f64": {"__d{add,sub,mul,div}_r{n,z,u,d}(x, y)", "__fma_r{n,z,u,d}(x, y, z)", "__d{rcp,sqrt}_r{n,z,u,d}(x)", "__double2float_r{n,z,u,d}(x)"},
		"u32": {
			"__{popc,clz,ffs,brev}(x)", "__{,u}{mul24,mulhi,hadd,rhadd}(x, y)", "__{sad,usad,byte_perm}(x, y, z)",
			"__funnelshift_{l,lc,r,rc}(x, y, z)", "__fns(x, y & 31, n)", "__v{abs,absss,neg,negss}{2,4}(x)",
			"__v{add,addss,addus,sub,subss,subus,haddu,{absdiff,avg,max,min,sad}{s,u}}{2,4}(x, y)",
			"__v{cmp,set}{eq,ne,{ge,gt,le,lt}{s,u}}{2,4}(x, y)", "{,(int)}x {/,%} {7,10,-3}",
		},
		"u64": {"__{popc,clz,ffs,brev}ll(x)", "__{,u}mul64hi(x, y)", "{,(long long)}x {/,%} {7,1000000007}"},
	}
	fastIntrinsics = []string{"__{sin,cos,tan,exp,exp10,log,log2,log10}f(x)", "__{powf,fdividef}(x, y)"}
)

// callBound is how far an approximate call may be from the card. The library builds on approximate instructions.
func callBound(call string) *bound {
	switch call {
	case "__sinf(x)", "__cosf(x)":
		return &bound{absolute: 0x1p-21}
	case "__logf(x)", "__log2f(x)", "__log10f(x)":
		return &bound{ulps: 2, absolute: 0x1p-22}
	case "__tanf(x)": // This holds for these inputs. Nearer to a pole, the cosine's error grows without limit.
		return &bound{ulps: 2048, absolute: 0x1p-20}
	case "__powf(x, y)": // The logarithm's error is multiplied by up to 128.
		return &bound{ulps: 128}
	case "pow(x, n)": // NVRTC 12.0 has another method than the one on record.
		return &bound{ulps: 8}
	}
	return &bound{ulps: 4}
}

// libraryKernel evaluates calls on values of type t.
func libraryKernel(t scalar) kernel {
	const rows = 192
	k := kernel{inputs: inputs("library "+string(t), []scalar{t, t, t}, rows)}
	if t.isFloat() {
		spreadOverDomains(t, k.inputs)
	}
	k.body = fmt.Sprintf(`typedef %s T;
const T x = *(const T *)in, y = *(const T *)(in + rows), z = *(const T *)(in + 2 * rows);
const int n = row %% 23 - 11;
`, map[scalar]string{"f32": "float", "f64": "double", "u32": "unsigned", "u64": "u64"}[t])
	add := func(patterns []string, approximate bool) {
		for _, pattern := range patterns {
			for _, call := range expand(strings.ReplaceAll(pattern, "#", map[scalar]string{"f32": "f"}[t])) {
				c := column{name: fmt.Sprint(call, " of ", t), result: t}
				if approximate {
					c.bound = callBound(call)
				}
				k.body += fmt.Sprintf("*(T *)(out + %d * rows) = %s;\n", len(k.columns), call)
				k.columns = append(k.columns, c)
			}
		}
	}
	add(exactIntrinsics[t], false)
	if t.isFloat() {
		k.body += "int whole;\nT part, other;\n"
		add(exactCalls, false)
		add(approximateCalls, true)
	}
	if t == "f32" {
		add(fastIntrinsics, true)
	}
	return k
}

// spreadOverDomains gives x every edge value, and puts many rows where most functions have finite results.
func spreadOverDomains(t scalar, columns [][]uint64) {
	g, edges := newGenerator("domains"), t.edges()
	for i, column := range columns {
		for row := range 128 {
			x := (float64(g.below(1<<53))/(1<<53) - 0.25) * []float64{1.25, 1.25, 8, 100}[row%4]
			switch {
			case row < len(edges):
				column[row] = edges[(row+i*g.below(14))%len(edges)]
			case t == "f32":
				column[row] = uint64(math.Float32bits(float32(x)))
			default:
				column[row] = math.Float64bits(x)
			}
		}
	}
}

// settleNaNs makes all NaNs alike, where it is not defined which one comes out.
func settleNaNs(c column) {
	if !c.result.isFloat() {
		return
	}
	l := c.result.layout()
	for row, x := range c.values {
		if x&^l.sign > l.infinity {
			c.values[row] = l.sign - 1
		}
	}
}

func TestLibrary(t *testing.T) {
	nvrtctest.Require(t)
	t.Parallel()
	kernels := []kernel{libraryKernel("f32"), libraryKernel("f64"), libraryKernel("u32"), libraryKernel("u64")}
	optimised, debug := launch(t, kernels), launch(t, kernels, "-G")
	if t.Failed() {
		return
	}
	var columns []column // Twins lie side by side, where they compress.
	for i := range optimised {
		debug[i].name += " with -G"
		settleNaNs(optimised[i])
		settleNaNs(debug[i])
		columns = append(columns, optimised[i], debug[i])
	}
	checkOrRecord(t, "library", columns)
}
