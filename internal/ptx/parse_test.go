package ptx

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func mustParse(t testing.TB, text string) *Module {
	t.Helper()
	m, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func inKernel(body string) string {
	return ".global .u32 g[4]; .func f(); .entry k(.param .u64 a) { .reg .b32 %r<9>, x; .reg .pred %p<2>;\n" + body + "\n}"
}

func spellAll(operands []Operand) string {
	var words []string
	for _, o := range operands {
		words = append(words, spell(o))
	}
	return strings.Join(words, " ")
}

func spell(o Operand) string {
	switch o.Kind {
	case Register:
		if o.Negated {
			return fmt.Sprint("!R", o.Index)
		}
		return fmt.Sprint("R", o.Index)
	case Special:
		return "special:" + o.Name
	case Integer:
		return fmt.Sprint(int64(o.Bits))
	case Float32:
		return fmt.Sprintf("f32:%x", o.Bits)
	case Float64:
		return fmt.Sprintf("f64:%x", o.Bits)
	case Symbol:
		return fmt.Sprintf("%s/%d%+d", o.Variable.Name, o.Variable.Size, o.Offset)
	case Callee:
		return o.Function.Name + "()"
	case Label:
		return fmt.Sprint("L", o.Index)
	case Address:
		return fmt.Sprintf("[%s %+d]", spellAll(o.Items), o.Offset)
	case Vector:
		return "{" + spellAll(o.Items) + "}"
	case Pair:
		return spell(o.Items[0]) + "|" + spell(o.Items[1])
	case List:
		return "(" + spellAll(o.Items) + ")"
	}
	return "_"
}

func spellBody(f *Function) string {
	var lines []string
	for _, in := range f.Body {
		line := strings.Join(append([]string{in.Opcode}, in.Modifiers...), "/") + " " + spellAll(in.Operands)
		if in.Guard != nil {
			line = "@" + spell(*in.Guard) + " " + line
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, "; ")
}

var bodies = []struct{ text, want string }{
	{"@!%p1 ld.global.f32 %r8, [%r1+4]; ret;", "@!R0 ld/global/f32 R1 [R2 +4]; ret"},
	{"ld.shared::cta.L2::128B.u32 x, [x+-8]; st.u8 [g + 2*3], 1; ld.u8 x, [16]; ld.param.u64 x, [a];",
		"ld/shared::cta/L2::128B/u32 R0 [R0 -8]; st/u8 [g/16+0 +6] 1; ld/u8 R0 [16 +0]; ld/param/u64 R0 [a/8+0 +0]"},
	{"mov %tid.x, %laneid, WARP_SZ, %r9, g+4, f, _;", "mov special:%tid.x special:%laneid special:WARP_SZ special:%r9 g/16+4 f() _"},
	{"mov -1, 0xFFU, 010, 0b11, 18446744073709551615, (0xF0 & 0xCC) | 1 << 1, ~0, !0, 0x1e+1;", "mov -1 255 8 3 -1 194 -1 1 31"},
	{"mov 0f3F800000, -0F3F800000, 0d4000000000000000, 1.5, -2e-0, 1.;",
		"mov f32:3f800000 f32:bf800000 f64:4000000000000000 f64:3ff8000000000000 f64:c000000000000000 f64:3ff0000000000000"},
	{"shfl.sync x|%p0, {x, _}, !%p0; tex.2d {x}|%p0, [x, {x, 1}];", "shfl/sync R0|R1 {R0 _} !R1; tex/2d {R0}|R1 [R0 {R0 1} +0]"},
	{"vmad x, -%r1.b0, x.h1;", "vmad R0 special:-%r1.b0 special:x.h1"},
	{"a x; {.reg.b32 x; b x; {.reg .b32 %r<2>; c %r1, %r2, x;}} {.reg .b32 x; d x;} e x, %r1, %r2;",
		"a R0; b R1; c R2 R3 R1; d R4; e R0 R5 R3"},
	{".reg .b64 %big<1000000000>; mov %big999999999, %big7, %big999999999;", "mov R0 R1 R0"},
	{"L: a; { bra L; bra g; L: b; } { bra L; } g:", "a; bra L3; bra L5; b; bra L0"},
	{"T: .branchtargets A, B; brx.idx x, T; A: a; B: b;", "brx/idx R0 (L1 L2); a; b"},
	{"{ .param .b32 p; call.uni (p), f, (); } { .param .b8 p[3]; P : .callprototype ()_ (.param .b8 _[3]); call x, (p), P; }",
		"call/uni (p/4+0) f() (); call R0 (p/3+0) _"},
	{".pragma \"nounroll\"; /* a; */ b; // c;", "b"},
}

func TestInstructions(t *testing.T) {
	for _, c := range bodies {
		k := mustParse(t, inKernel(c.text)).Functions[1]
		if got := spellBody(k); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.text, got, c.want)
		}
		if last := fmt.Sprint("R", k.Registers-1); k.Registers > 0 && !strings.Contains(c.want, last) {
			t.Errorf("%s counts %d registers", c.text, k.Registers)
		}
	}
}

var declarations = []struct {
	text string
	want Variable
}{
	{".visible .global .attribute(.managed) .align 8 .u32 v = -2;", Variable{Size: 4, Align: 8, Init: []byte{254, 255, 255, 255}}},
	{".extern .shared .align 16 .b8 v[];", Variable{Space: Shared, Align: 16, Extern: true}},
	{".const .f32 v[] = {1.0, 0f40000000};", Variable{Space: Const, Size: 8, Align: 4, Init: []byte{0, 0, 128, 63, 0, 0, 0, 64}}},
	{".weak .global .u8 v[3][2] = {{1}, {2, 3}};", Variable{Size: 6, Align: 1, Init: []byte{1, 0, 2, 3}}},
	{".global .v2 .u16 v = {1, 2};", Variable{Size: 4, Align: 4, Init: []byte{1, 0, 2, 0}}},
	{".global .b8 v[8589934592];", Variable{Size: 1 << 33, Align: 1}},
	{".extern .global .u8 v[]; .global .u8 v[2];", Variable{Size: 2, Align: 1}},
	{".global .texref v;", Variable{Space: Opaque, Size: 8, Align: 8}},
	{".global .u64 v[2] = {generic(w)+8, f};", Variable{Size: 16, Align: 8, Init: make([]byte, 16),
		Addresses: []InitialAddress{{Size: 8, Symbol: "w", Add: 8}, {Offset: 8, Size: 8, Symbol: "f"}}}},
	{".global .u8 v[3] = {0xFF00(0x1234), 0XFF(w), 0xFF0000(generic(w)+4)};", Variable{Size: 3, Align: 1, Init: []byte{0x12, 0, 0},
		Addresses: []InitialAddress{{Offset: 1, Size: 1, Symbol: "w"}, {Offset: 2, Size: 1, FirstByte: 2, Symbol: "w", Add: 4}}}},
}

func TestVariables(t *testing.T) {
	for _, c := range declarations {
		c.want.Name = "v"
		if got := mustParse(t, c.text).Variables; len(got) != 1 || !reflect.DeepEqual(*got[0], c.want) {
			t.Errorf("%s\n got %+v\nwant %+v", c.text, *got[0], c.want)
		}
	}
}

const wholeFile = `.version 9.0
.target sm_75, debug
.address_size 64
.weak .func (.param .b32 r) f (.param .b32 a) .noreturn;
.func (.param .b32 r) other (.param .b32 a);
.extern .func missing();
.visible .entry k(.param .u64 .ptr .global .align 1 p, .param .align 16 .b8 s[32])
.maxntid 256, 1, 1 .pragma "x"; .minnctapersm 2
{
	.local .align 8 .b8 depot[16];
	.loc 1 7 3
	call f;
	.loc 2 20 1, function_name $L__info_string0, inlined_at 1 7 3
	.loc 2 30 5, function_name .debug_str+4, inlined_at 2 20 1
	a;
	.loc 2 20 1, function_name $L__info_string0, inlined_at 1 8 3
	.loc 2 30 5, function_name $L__info_string1, inlined_at 2 20 1
	b;
}
.weak .func (.param .b32 r) f (.param .b32 a) { ret; }
.alias other, f;
.file 1 "caf\303\251.cu"
.file 2 "b.h", 1, 2
.section .debug_str { $L__info_string0: .b8 95,0 }
`

func TestFunctions(t *testing.T) {
	m := mustParse(t, wholeFile)
	var got []string
	for _, f := range m.Functions {
		got = append(got, fmt.Sprint(f.Name, " ", f.Kernel, f.Defined, len(f.Results), len(f.Params), len(f.Variables), len(f.Body)))
	}
	want := []string{"f false true 1 1 0 1", "other false true 1 1 0 1", "missing false false 0 0 0 0", "k true true 0 2 1 3"}
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	k := m.Functions[3]
	if k.Body[0].Operands[0].Function != m.Functions[0] {
		t.Error("a call that precedes the definition does not lead to it")
	}
	if p, s := k.Params[0], k.Params[1]; p.Size != 8 || p.Align != 8 || s.Size != 32 || s.Align != 16 {
		t.Errorf("the parameters are %+v and %+v", p, s)
	}
	if want := (map[int]string{1: "café.cu", 2: "b.h"}); !reflect.DeepEqual(m.Files, want) {
		t.Errorf("the files are %v", m.Files)
	}
}

func TestPositions(t *testing.T) {
	m := mustParse(t, wholeFile)
	var got string
	for _, in := range append(m.Functions[3].Body, m.Functions[0].Body...) {
		for p := in.Position; p != nil; p = p.InlinedAt {
			got += fmt.Sprintf("%d:%d ", p.File, p.Line)
		}
		got += "| "
	}
	if want := "1:7 | 2:30 2:20 1:7 | 2:30 2:20 1:8 | 0:0 | "; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

var mistakes = []struct{ text, want string }{
	{inKernel("\nbra nowhere;"), "line 3: nowhere is not declared"},
	{inKernel("{ L: a; } bra L;"), "line 2: L is not declared"},
	{inKernel("{ .reg .b32 y; } mov {y};"), "line 2: y is not declared"},
	{inKernel("L: L:"), "line 2: the label L is defined twice"},
	{inKernel("T: .branchtargets T;"), "line 2: T does not label an instruction"},
	{inKernel("@q ret;"), "line 2: the guard q is not"},
	{inKernel("ld x, [f];"), "line 2: f is not a declared register or variable"},
	{inKernel(".reg .v4 .f32 v;"), "line 2: vector registers"},
	{inKernel("mov x, 1/0;"), "line 2: division by zero"},
	{inKernel("mov x, 0f12;"), "line 2: \"0f12\" is not a number"},
	{inKernel("mov x, 18446744073709551616;"), "is not a number"},
	{inKernel("mov x 1;"), `line 2: expected ";", but found "1"`},
	{inKernel(strings.Repeat("{", 1000)), "nested more than"},
	{inKernel("mov " + strings.Repeat("{", 1000)), "nested more than"},
	{inKernel("mov " + strings.Repeat("[x,", 1000)), "nested more than"},
	{inKernel("mov " + strings.Repeat("-(", 1000)), "nested more than"},
	{".func f(.reg .b32 a);", "line 1: parameters and results in registers"},
	{".func f() {}\n.func f() {}", "line 2: f is defined twice"},
	{".func f() {", "the text ends"},
	{".alias a, b;", ".alias needs"},
	{".global .u8 v[1] = {1, 2};", "larger than v"},
	{".global .u8 v[4294967296][4294967296];", "more than"},
	{".global .u8 v[2][4294967296] = {{1}, {2}};", "leave out more than"},
	{".global .align 3 .u8 v;", "not a power of two"},
	{".address_size 32", "64-bit"},
	{"\n/* ", "line 2: this comment never ends"},
	{".file 1 \"a", "this string never ends"},
}

func TestErrors(t *testing.T) {
	for _, c := range mistakes {
		if _, err := Parse(c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.200s\n got %v\nwant %s", c.text, err, c.want)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	var text strings.Builder
	for f := 0; text.Len() < 1<<20; f++ {
		fmt.Fprintf(&text, ".entry k%d()\n{\n.reg .b64 %%rd<999>;\n.reg .f32 %%f<999>;\n", f)
		for i := range 300 {
			fmt.Fprintf(&text, "\t.loc\t1 %[1]d 3\n\tadd.s64 \t%%rd%[1]d, %%rd1, %%rd2;\n\tld.global.f32 \t%%f%[1]d, [%%rd%[1]d+16];\n"+
				"\tfma.rn.f32 \t%%f1, %%f%[1]d, %%f2, 0f3F800000;\n", i)
		}
		text.WriteString("}\n")
	}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		mustParse(b, text.String())
	}
}

// withLocal describes "short a[3]" at 4 bytes into a function's local memory.
const withLocal = `.func f() { .local .b8 depot[16]; }
.section .debug_abbrev {
.b8 1, 52, 0, 3, 8, 73, 19, 2, 10, 0, 0
.b8 2, 1, 1, 73, 19, 0, 0
.b8 3, 33, 0, 55, 11, 0, 0
.b8 4, 36, 0, 11, 11, 0, 0, 0
}
.section .debug_info {
.b32 36 .b8 2, 0 .b32 .debug_abbrev .b8 8
.b8 1, 97, 0 .b32 30 .b8 11, 3 .b64 depot .b8 35, 4
.b8 2 .b32 38 .b8 3, 3, 0
.b8 4, 2
}`

func TestLocals(t *testing.T) {
	f := mustParse(t, withLocal).Functions[0]
	if want := []Local{{Shape{"a", 2, []int{3}}, f.Variables[0], 4, 6}}; !reflect.DeepEqual(f.Locals, want) {
		t.Errorf("got %+v, want %+v", f.Locals, want)
	}
	for what, change := range map[string][2]string{
		"past the end": {"35, 4", "35, 11"}, "an array of itself": {".b32 38", ".b32 30"}, "an unknown form": {"55, 11", "55, 99"},
	} {
		if locals := mustParse(t, strings.Replace(withLocal, change[0], change[1], 1)).Functions[0].Locals; locals != nil {
			t.Errorf("%s gave %+v", what, locals)
		}
	}
}
