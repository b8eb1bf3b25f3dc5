package code

import (
	"slices"

	"github.com/gpunb/gpunb/internal/ptx"
)

const maxParamBytes = 32 << 10

// scope is one copy of a function: the kernel, an inlined call, or a function that is really called.
type scope struct {
	function      *ptx.Function
	caller        *scope
	firstRegister Reg
	firstLabel    int32
	carry         Reg

	// A device function's parameters and results live in registers, eight bytes to each.
	words        map[*ptx.Variable]regs
	kernelParams map[*ptx.Variable]int

	frame        Reg // the FrameBits of the function that this is part of
	inFrame      map[*ptx.Variable]int
	stackEnd     int
	depot        *ptx.Variable // where the compiler keeps all local variables
	objectStarts []int         // in the depot

	fusible  []bool
	products map[Reg]product
}

func (t *translator) newScope(f *ptx.Function) *scope {
	s := &scope{
		function: f, caller: t.scope, carry: t.newReg(), firstRegister: t.registers, frame: Zero,
		words: map[*ptx.Variable]regs{}, kernelParams: map[*ptx.Variable]int{}, inFrame: map[*ptx.Variable]int{},
		fusible: fusibleProducts(f), products: map[Reg]product{},
	}
	t.registers += Reg(f.Registers)
	if s.caller != nil {
		s.frame, s.stackEnd = s.caller.frame, s.caller.stackEnd
	}
	return s
}

// wordsOf returns the registers of a parameter, which start as zeros.
func (t *translator) wordsOf(s *scope, v *ptx.Variable) regs {
	if v.Size > maxParamBytes {
		t.tooLarge("bytes of parameters", maxParamBytes)
	}
	for len(s.words[v]) < max(1, (v.Size+7)/8) {
		word := t.newReg()
		t.move(word, Zero)
		s.words[v] = append(s.words[v], word)
	}
	return s.words[v]
}

// send and receive pass parameters through the transfer slots.
func (t *translator) send(s *scope, params []*ptx.Variable) {
	t.transfer(s, params, func(slot int64, word Reg) { t.emit(Instruction{Op: Put, Offset: slot}, nil, word) })
}

func (t *translator) receive(s *scope, params []*ptx.Variable) {
	t.transfer(s, params, func(slot int64, word Reg) { t.emit(Instruction{Op: Get, Offset: slot}, regs{word}) })
	for _, result := range s.function.Results {
		t.wordsOf(s, result)
	}
}

func (t *translator) transfer(s *scope, params []*ptx.Variable, pass func(slot int64, word Reg)) {
	slot := 0
	for _, v := range params {
		for _, word := range t.wordsOf(s, v) {
			pass(int64(slot), word)
			slot++
		}
	}
	t.program.Transfers = max(t.program.Transfers, slot)
}

func (t *translator) call(in *ptx.Instruction) {
	t.modifiers().allow("uni").done()
	operands := t.operands(1, 2, 3, 4)
	var results, args []*ptx.Variable
	if operands[0].Kind == ptx.List && len(operands) > 1 {
		results, operands = t.variables(&operands[0]), operands[1:]
	}
	if len(operands) > 1 && operands[1].Kind == ptx.List {
		args = t.variables(&operands[1])
	}
	callee := operands[0].Function
	switch {
	case operands[0].Kind != ptx.Callee:
		t.allowIndirectCalls()
	case !callee.Defined:
		t.builtIn(callee.Name, results, args)
		return
	case len(args) != len(callee.Params) || len(results) != len(callee.Results):
		t.refuseCurrent()
	case t.mayInline(callee):
		t.inline(callee, slices.Concat(results, args))
		t.current = in
		return
	}
	target := t.read(&operands[0])
	t.send(t.scope, args)
	t.emit(Instruction{Op: Call}, nil, target)
	t.mark(t.newLabels(1))
	t.receive(t.scope, results)
}

func (t *translator) variables(list *ptx.Operand) (params []*ptx.Variable) {
	for _, item := range list.Items {
		if item.Kind != ptx.Symbol || item.Variable.Space != ptx.Param {
			t.refuseCurrent()
		}
		params = append(params, item.Variable)
	}
	return params
}

func (t *translator) mayInline(f *ptx.Function) bool {
	const maxDepth = 64
	depth := 0
	for s := t.scope; s != nil; s, depth = s.caller, depth+1 {
		if s.function == f {
			return false
		}
	}
	return depth < maxDepth && len(t.code)+len(t.program.Code) < inlineLimit && !f.Kernel
}

func (t *translator) inline(f *ptx.Function, resultsAndArgs []*ptx.Variable) {
	s := t.newScope(f)
	for i, v := range slices.Concat(f.Results, f.Params) {
		if resultsAndArgs[i].Size != v.Size {
			t.refuseCurrent()
		}
		s.words[v] = t.wordsOf(t.scope, resultsAndArgs[i])
	}
	t.body(s)
}

func (t *translator) pointerTo(f *ptx.Function) Reg {
	if f.Defined && !f.Kernel && !slices.Contains(t.queue, f) {
		t.queue = append(t.queue, f)
	}
	return t.constant(FunctionAddress(f.Name))
}

// allowIndirectCalls brings in every function whose address is taken anywhere, as another kernel may have stored it.
func (t *translator) allowIndirectCalls() {
	inVariables := map[string]bool{}
	for _, v := range t.source.Variables {
		for _, address := range v.Addresses {
			inVariables[address.Symbol] = true
		}
	}
	for _, f := range t.source.Functions {
		if inVariables[f.Name] {
			t.pointerTo(f)
		}
		for i := range f.Body {
			eachOperand(f.Body[i].Operands, func(o *ptx.Operand) {
				if o.Kind == ptx.Callee && f.Body[i].Opcode != "call" {
					t.pointerTo(o.Function)
				}
			})
		}
	}
}

func (t *translator) builtIn(name string, results, args []*ptx.Variable) {
	word := func(v *ptx.Variable) Reg { return t.wordsOf(t.scope, v)[0] }
	switch {
	case name == "vprintf" && len(results) == 1 && len(args) == 2:
		t.emit(Instruction{Op: Print}, regs{word(results[0])}, word(args[0]), word(args[1]))
	case name == "__assertfail" && len(args) > 0:
		t.emit(Instruction{Op: Fail}, nil, word(args[0]))
	default:
		t.refuse("the function " + name)
	}
}

// passParam translates a load or store of a parameter that is not in memory, and reports whether it was one.
func (t *translator) passParam(address *ptx.Operand, kind valueType, values regs, isStore bool) bool {
	v, size := address.Items[0].Variable, kind.size()
	if _, inFrame := t.scope.inFrame[v]; address.Items[0].Kind != ptx.Symbol || v.Space != ptx.Param || inFrame {
		return false
	}
	offset := address.Offset + address.Items[0].Offset
	kernelOffset, ofKernel := t.scope.kernelParams[v]
	if offset < 0 || offset > int64(roundUp(v.Size, 8)-size*len(values)) || offset%int64(size) != 0 || ofKernel && isStore {
		t.refuseCurrent()
	}
	for i, value := range values {
		at := int(offset) + i*size
		if ofKernel {
			t.move(value, t.intern(Constant{Bits: uint64(kernelOffset + at), Size: size, Signed: kind.signed()}))
			continue
		}
		word, shift, unused := t.wordsOf(t.scope, v)[at/8], uint(at%8*8), uint(64-8*size)
		pass := Instruction{Op: Compute}
		switch {
		case isStore && size >= min(v.Size, 8):
			t.move(word, value)
		case isStore:
			field := ^uint64(0) >> unused << shift
			pass.Compute = eachLane(func(word, value, _ uint64) uint64 { return word&^field | value<<shift&field })
			t.emit(pass, regs{word}, word, value)
		case size == 8:
			t.move(value, word)
		case kind.signed():
			pass.Compute = eachLane(func(word, _, _ uint64) uint64 { return uint64(int64(word>>shift<<unused) >> unused) })
			t.emit(pass, regs{value}, word)
		default:
			pass.Compute = eachLane(func(word, _, _ uint64) uint64 { return word >> shift << unused >> unused })
			t.emit(pass, regs{value}, word)
		}
	}
	return true
}
