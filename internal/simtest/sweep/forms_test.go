package sweep

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gpunb/gpunb/internal/alu"
)

const (
	integers    = "{.u16,.s16,.u32,.s32,.u64,.s64}"
	untyped     = "{.b16,.b32,.b64}"
	floats      = "{.f32,.f64,.f16,.f16x2,.bf16,.bf16x2}"
	anyType     = "{" + integers + "," + untyped + "," + floats + ",.u8,.s8,.pred}"
	roundings   = "{,.rn,.rz,.rm,.rp}"
	floatFlags  = "{,.ftz}{,.sat,.relu}"
	comparisons = "{.eq,.ne,.lt,.le,.gt,.ge,.lo,.ls,.hi,.hs,.equ,.neu,.ltu,.leu,.gtu,.geu,.num,.nan}"
	combiners   = "{.and,.or,.xor}"
)

// candidates lists instructions with the types of their results and sources. T is the instruction's last type, D its
// first, W twice as wide as T, and a number is written out. The sweep takes those that package alu accepts.
var candidates = []string{
	"{mov,not,cnot,abs,neg}{,.ftz}" + anyType + " T = T",
	"mov.b16 {b16 = b8 b8,b8 b8 = b16}",
	"mov.b32 {b32 = b16 b16,b16 b16 = b32,b32 = b8 b8 b8 b8,b8 b8 b8 b8 = b32}",
	"mov.b64 {b64 = b32 b32,b32 b32 = b64,b64 = b16 b16 b16 b16,b16 b16 b16 b16 = b64}",
	"{add,sub}{,.sat}" + integers + " T = T T",
	"{mul,mul24}{.lo,.hi}" + integers + " T = T T",
	"{mad,mad24}{.lo,.hi}{,.sat}" + integers + " T = T T T",
	"mul.wide" + integers + " W = T T",
	"mad.wide" + integers + " W = T T W",
	"{add,sub}.cc" + integers + " T carry = T T",
	"{addc,subc}{,.cc}" + integers + " T carry = T T carry",
	"mad{.lo,.hi}.cc" + integers + " T carry = T T T",
	"madc{.lo,.hi}{,.cc}" + integers + " T carry = T T T carry",
	"{div,rem,and,or,xor,copysign}" + anyType + " T = T T",
	"{min,max}{,.ftz}{,.NaN}" + anyType + " T = T T",
	"sad" + integers + " T = T T T",
	"{popc,clz,bfind,bfind.shiftamt}" + anyType + " u32 = T",
	"brev" + untyped + " T = T",
	"fns.b32 T = T count count",
	"bfe" + integers + " T = T count count",
	"bfi" + untyped + " T = T T count count",
	"bmsk{.wrap,.clamp}.b32 T = count count",
	"szext{.wrap,.clamp}" + integers + " T = T count",
	"{dp4a,dp2a.lo,dp2a.hi}{.u32,.s32}{.u32,.s32} T = T T T",
	"{vabsdiff2,vabsdiff4}.u32.u32.u32{,.add} T = T T T",
	"lop3.b32 T = T T T {0,1,2,4,8,16,32,64,128,150,202,232,255}",
	"{shl,shr}" + anyType + " T = T count",
	"shf{.l,.r}{.wrap,.clamp}.b32 T = T T count",
	"prmt.b32{,.f4e,.b4e,.rc8,.ecl,.ecr,.rc16} T = T T T",
	"selp" + anyType + " T = T T pred",
	"slct{,.ftz}" + anyType + "{.s32,.f32} D = D D T",
	"setp" + comparisons + "{,.ftz}" + anyType + " {pred,pred pred} = T T",
	"setp" + comparisons + combiners + "{,.ftz}" + anyType + " {pred,pred pred} = T T pred",
	"set" + comparisons + "{,.ftz}" + anyType + anyType + " D = T T",
	"set" + comparisons + combiners + "{,.ftz}" + anyType + anyType + " D = T T pred",
	"testp{.finite,.infinite,.number,.notanumber,.normal,.subnormal}" + floats + " pred = T",
	"{add,sub,mul,div}" + roundings + floatFlags + floats + " T = T T",
	"{fma,mad}" + roundings + floatFlags + floats + " T = T T T",
	"{rcp,sqrt}" + roundings + floatFlags + floats + " T = T",
	"div{.approx,.full}{,.ftz}" + floats + " T = T T",
	"{rcp,sqrt,rsqrt,sin,cos,lg2,ex2,tanh}.approx{,.ftz}" + floats + " T = T",
	"cvt{" + roundings + ",.rni,.rzi,.rmi,.rpi}" + floatFlags + anyType + anyType + " D = T",
	"cvt" + roundings + floatFlags + "{.f16x2,.bf16x2}.f32 D = T T",
}

// expand returns the texts that a pattern stands for, where {a,b} is either a or b.
func expand(pattern string) (texts []string) {
	start := strings.IndexByte(pattern, '{')
	if start < 0 {
		return []string{pattern}
	}
	var choices []string
	end := start
	for depth, from := 1, start+1; depth > 0; {
		end++
		switch pattern[end] {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 || depth == 1 && pattern[end] == ',' {
			choices, from = append(choices, expand(pattern[from:end])...), end+1
		}
	}
	tails := expand(pattern[end+1:])
	for _, choice := range choices {
		for _, tail := range tails {
			texts = append(texts, pattern[:start]+choice+tail)
		}
	}
	return texts
}

// form is an instruction with a certain number of operands.
type form struct {
	name             string // as "add.s32 s32 = s32 s32"
	opcode           string
	modifiers        []string
	results, sources []scalar // the carry flag comes last in both
	immediate        string
	lowered          alu.Instruction
}

var typeName = regexp.MustCompile(`^(pred|(b|u|s|f|bf)\d+(x2)?)$`)

func parseForm(text string) (f form, accepted bool) {
	instruction, operands, _ := strings.Cut(text, " ")
	parts, words := strings.Split(instruction, "."), strings.Fields(operands)
	f.opcode, f.modifiers = parts[0], parts[1:]
	written := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == string(carry) })
	results := slices.Index(written, "=")
	if f.lowered, accepted = alu.Lower(f.opcode, f.modifiers, results, len(written)-results-1); !accepted {
		return f, false
	}
	types := slices.DeleteFunc(slices.Clone(f.modifiers), func(m string) bool { return !typeName.MatchString(m) })
	last := scalar(types[len(types)-1])
	stands := map[string]string{"T": string(last), "D": types[0], "W": fmt.Sprint(last[:1], 2*last.bits())}
	list := &f.results
	for i, word := range words {
		if t, ok := stands[word]; ok {
			words[i] = t
		}
		switch {
		case word == "=":
			list = &f.sources
		case word[0] <= '9':
			f.immediate = word
		default:
			*list = append(*list, scalar(words[i]))
		}
	}
	f.name = instruction + " " + strings.Join(words, " ")
	return f, true
}

var allForms = sync.OnceValue(func() (forms []form) {
	for _, pattern := range candidates {
		for _, text := range expand(pattern) {
			if f, accepted := parseForm(text); accepted {
				forms = append(forms, f)
			}
		}
	}
	return forms
})

func (f form) has(modifiers ...string) bool {
	return slices.ContainsFunc(modifiers, func(m string) bool { return slices.Contains(f.modifiers, m) })
}

// isNew reports whether the form needs a newer card than the T4, for which the cpu device compiles.
func (f form) isNew() bool {
	switch f.opcode {
	case "min", "max":
		return f.has("NaN", "f16", "f16x2", "bf16", "bf16x2")
	case "cvt":
		return f.has("relu", "f16x2", "bf16", "bf16x2")
	}
	return f.has("relu", "bf16", "bf16x2")
}

// size is the number of inputs that the form is tried on.
func (f form) size() int {
	switch {
	case f.opcode == "set" || f.opcode == "setp":
		return 384
	case len(f.sources) == 1:
		return 768
	case f.has("approx", "full"):
		return 3584
	}
	return 4096
}

// register is the type of the register that holds an operand. That of a byte is wider, to show how cvt extends it.
func (f form) register(t scalar) scalar {
	switch {
	case t == pred:
		return t
	case t == carry, t.bits() == 8 && f.opcode == "cvt":
		return "b32"
	}
	return scalar(fmt.Sprint("b", t.bits()))
}
