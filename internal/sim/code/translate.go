package code

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/ptx"
)

// Source is a module and what its loader knows of it.
type Source struct {
	*ptx.Module
	// Owns reports whether a file is the user's. Code from any other counts towards the line that called it.
	Owns func(file string) bool
	// MayReturn reports whether a jump on that line could be a return statement. A thread that returns has left the
	// kernel, while one that skips the kernel's last if statement goes around any barrier in it.
	MayReturn func(Place) bool
	// Addresses has the variables in global and constant memory.
	Addresses map[*ptx.Variable]uint64
	// Fuses reports that the GPU's assembler would join multiplications to additions.
	Fuses bool
}

const (
	// Beyond this many instructions, calls stay calls.
	inlineLimit     = 100_000
	maxInstructions = 1_000_000
	// MaxPlaces limits Program.Places.
	MaxPlaces = 1 << 13
)

type regs = []Reg

// translator builds a Program. Its methods panic with a *fault.Error.
type translator struct {
	source  *Source
	program *Program

	queue     []*ptx.Function // one for each of program.Functions
	constants map[Constant]Reg
	places    map[Place]uint16
	shared    map[*ptx.Variable]int
	locals    map[localKey]int

	// The rest is about the function in hand.
	code      []Instruction
	labels    []int32 // the index in code of each label
	registers Reg
	stack     int
	scope     *scope
	place     uint16
	current   *ptx.Instruction
}

// Translate returns the program of a kernel. It refuses one that could reach an instruction which the simulator lacks.
func Translate(source *Source, kernel *ptx.Function) (p *Program, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *fault.Error:
			p, err = nil, cause
		default:
			panic(cause)
		}
	}()
	t := &translator{
		source:    source,
		program:   &Program{Constants: []Constant{{}}, Places: []Place{{}}, Locals: []Object{{Size: MaxStackBytes}}},
		queue:     []*ptx.Function{kernel},
		constants: map[Constant]Reg{{}: Zero},
		places:    map[Place]uint16{},
		shared:    map[*ptx.Variable]int{},
		locals:    map[localKey]int{},
	}
	for len(t.program.Functions) < len(t.queue) {
		t.function(t.queue[len(t.program.Functions)])
	}
	t.placeDynamicShared()
	t.program.Commutes = commutes(t.program.Code)
	return t.program, nil
}

func (t *translator) function(f *ptx.Function) {
	t.code, t.labels, t.registers, t.stack, t.place, t.scope = nil, nil, 0, 0, 0, nil
	s := t.newScope(f)
	if f.Kernel {
		t.layOutParams(s)
		t.body(s)
		t.emit(Instruction{Op: Exit}, nil)
	} else {
		s.frame = t.readSpecial(Frame)
		t.receive(s, f.Params)
		t.body(s)
		t.send(s, f.Results)
		t.emit(Instruction{Op: Return}, nil)
	}
	for i := range t.code {
		if in := &t.code[i]; in.Op == Branch {
			in.Target = t.labels[in.Target]
		}
	}
	body, function := finish(t.code, int(t.registers))
	function.Address, function.Entry = FunctionAddress(f.Name), int32(len(t.program.Code))
	function.StackBytes = roundUp(t.stack, FrameAlign)
	renumber(body, func(i int32) int32 { return i + function.Entry })
	t.program.Code = append(t.program.Code, body...)
	t.program.Functions = append(t.program.Functions, function)
}

// body translates a function's instructions. Its returns lead to the code that follows.
func (t *translator) body(s *scope) {
	outer, place := t.scope, t.place
	t.scope = s
	t.layOutFrame(s)
	body := s.function.Body
	s.firstLabel = t.newLabels(len(body) + 1)
	isTarget := targets(body)
	for i := range body {
		if isTarget[i] {
			t.mark(s.firstLabel + int32(i))
		}
		t.current = &body[i]
		t.locate(body[i].Position, place)
		t.instruction(&body[i])
	}
	t.mark(s.firstLabel + int32(len(body)))
	t.scope, t.place = outer, place
}

func targets(body []ptx.Instruction) []bool {
	isTarget := make([]bool, len(body)+1)
	for i := range body {
		eachOperand(body[i].Operands, func(o *ptx.Operand) {
			if o.Kind == ptx.Label {
				isTarget[o.Index] = true
			}
		})
	}
	return isTarget
}

func eachOperand(operands []ptx.Operand, visit func(*ptx.Operand)) {
	for i := range operands {
		visit(&operands[i])
		eachOperand(operands[i].Items, visit)
	}
}

// locate moves to the innermost of the user's lines that an instruction belongs to.
func (t *translator) locate(at *ptx.Position, caller uint16) {
	if at.Line == 0 && at.InlinedAt == nil {
		return
	}
	for ; at != nil; at = at.InlinedAt {
		place := Place{t.source.Files[at.File], at.Line}
		if at.Line == 0 || !t.source.Owns(place.File) {
			continue
		}
		if t.places[place] == 0 {
			if len(t.program.Places) == MaxPlaces {
				t.tooLarge("lines", MaxPlaces)
			}
			t.places[place] = uint16(len(t.program.Places))
			t.program.Places = append(t.program.Places, place)
		}
		t.place = t.places[place]
		return
	}
	if caller != 0 {
		t.place = caller
	}
}

func (t *translator) instruction(in *ptx.Instruction) {
	switch in.Opcode {
	case "bra", "ret", "exit":
		t.jump(in)
		return
	}
	if t.arithmetic(in) {
		return
	}
	if in.Guard != nil {
		after := t.newLabels(1)
		t.emit(Instruction{Op: Branch, Target: after, Negated: true}, nil, t.read(in.Guard))
		defer t.mark(after)
	}
	switch in.Opcode {
	case "ld", "ldu", "st":
		t.loadOrStore(in)
	case "atom", "red":
		t.atomic(in)
	case "cvta", "isspacep":
		t.convertAddress(in)
	case "membar", "fence":
		t.fence(in)
	case "bar", "barrier":
		t.barrier(in)
	case "shfl", "vote", "match", "redux":
		t.exchange(in)
	case "call":
		t.call(in)
	case "brx":
		t.jumpTable(in)
	case "activemask":
		t.move(t.written(&t.operands(1)[0]), t.readSpecial(ActiveLanes))
	case "nanosleep":
		t.emit(Instruction{Op: Sleep}, nil, t.read(&t.operands(1)[0]))
	case "trap", "brkpt":
		t.emit(Instruction{Op: Fail}, nil)
	case "prefetch", "prefetchu", "pmevent": // hints, with no effect on any value
	default:
		t.refuseCurrent()
	}
}

func (t *translator) jump(in *ptx.Instruction) {
	t.modifiers().allow("uni").done()
	jump := Instruction{Op: Branch, Target: t.scope.firstLabel + int32(len(t.scope.function.Body))}
	jump.mayReturn = t.source.MayReturn(t.program.Places[t.place])
	switch in.Opcode {
	case "exit":
		jump.Op = Exit
	case "bra":
		jump.Target = t.label(&t.operands(1)[0])
	}
	if in.Guard == nil {
		t.emit(jump, nil)
	} else {
		t.emit(jump, nil, t.read(in.Guard))
	}
}

func (t *translator) jumpTable(in *ptx.Instruction) {
	t.modifiers().allow("idx", "uni").done()
	index := t.read(&t.operands(2)[0])
	for i := range in.Operands[1].Items {
		chosen := t.compute("setp.eq.u32", index, t.constant(uint64(i)))
		t.emit(Instruction{Op: Branch, Target: t.label(&in.Operands[1].Items[i])}, nil, chosen)
	}
	t.emit(Instruction{Op: Fail}, nil)
}

func (t *translator) label(o *ptx.Operand) int32 {
	if o.Kind != ptx.Label {
		t.refuseCurrent()
	}
	return t.scope.firstLabel + int32(o.Index)
}

func (t *translator) newLabels(n int) int32 {
	t.labels = append(t.labels, make([]int32, n)...)
	return int32(len(t.labels) - n)
}

func (t *translator) mark(label int32) {
	t.labels[label] = int32(len(t.code))
	t.emit(Instruction{Op: Label}, nil)
}

func (t *translator) emit(in Instruction, results regs, sources ...Reg) {
	if len(t.code)+len(t.program.Code) >= maxInstructions {
		t.tooLarge("instructions", maxInstructions)
	}
	in.Src = [...]Reg{Zero, Zero, Zero, Zero, Zero}
	in.NDst, in.NSrc = uint8(copy(in.Dst[:], results)), uint8(copy(in.Src[:], sources))
	in.Place, in.Join = t.place, -1
	t.code = append(t.code, in)
}

func (t *translator) move(to, from Reg) { t.emit(Instruction{Op: Move}, regs{to}, from) }

func (t *translator) newReg() Reg {
	t.registers++
	return t.registers - 1
}

func (t *translator) constant(bits uint64) Reg { return t.intern(Constant{Bits: bits}) }

func (t *translator) intern(c Constant) Reg {
	if t.constants[c] == 0 {
		t.constants[c] = ^Reg(len(t.program.Constants))
		t.program.Constants = append(t.program.Constants, c)
	}
	return t.constants[c]
}

func (t *translator) refuseCurrent() {
	what := "the instruction " + strings.Join(slices.Concat([]string{t.current.Opcode}, t.current.Modifiers), ".")
	switch t.current.Opcode {
	case "tex", "tld4", "txq", "suld", "sust", "sured", "suq":
		what += " (textures and surfaces)"
	case "mma", "wmma", "wgmma", "ldmatrix", "stmatrix", "movmatrix":
		what += " (tensor cores)"
	}
	t.refuse(what)
}

func (t *translator) refuse(what string) {
	where := ""
	if place := t.program.Places[t.place]; place.Line > 0 {
		where = fmt.Sprintf("%s:%d: ", place.File, place.Line)
	}
	panic(fault.New(fault.ErrUnavailable, "%sthe simulator lacks %s; run this kernel on a GPU, or write it without that", where, what))
}

func (t *translator) tooLarge(what string, limit int) {
	panic(fault.New(fault.ErrUnavailable, "the kernel has more than the %d %s that the simulator takes; make it smaller", limit, what))
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
