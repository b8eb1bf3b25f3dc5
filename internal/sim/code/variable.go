package code

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gpunb/gpunb/internal/ptx"
)

// localKey names an object in a frame. Inlined calls of one function share their objects where they share a place.
type localKey struct {
	in          *ptx.Variable
	start, size int
}

// ShapeOf returns how the source declares a variable: at least its name.
func ShapeOf(v *ptx.Variable) ptx.Shape {
	shape := v.Shape
	shape.Name = cmp.Or(shape.Name, lastName(v.Name))
	return shape
}

// lastName returns the name that ends a mangled symbol: tile for _ZZ9transposePfE4tile, _ZN2ns4tileE or _ZZ1kvE4tile_0.
// Package demangle would add a tenth to the code that every cell links.
func lastName(symbol string) string {
	const digits = "0123456789"
	unnumbered := strings.TrimSuffix(strings.TrimRight(symbol, digits), "_")
	for _, before := range []string{"E", ""} { // E ends the function that a local name is in
		for _, text := range []string{symbol, strings.TrimSuffix(symbol, "E"), unnumbered} {
			for length := 1; strings.HasPrefix(text, "_Z") && length < len(text); length++ {
				name := text[len(text)-length:]
				if strings.HasSuffix(text[:len(text)-length], before+strconv.Itoa(length)) && !strings.Contains(digits, name[:1]) {
					return name
				}
			}
		}
	}
	return symbol
}

func (t *translator) addressOf(v *ptx.Variable, offset int64) Reg {
	if at, inFrame := t.scope.inFrame[v]; inFrame {
		return t.frameAddress(t.localObject(v, ptx.Shape{}, at, v.Size), at+int(offset))
	}
	if at, isParam := t.scope.kernelParams[v]; isParam {
		return t.constant(ParamsAddress + uint64(at) + uint64(offset))
	}
	if v.Space == ptx.Shared {
		object := t.sharedObject(v)
		return t.constant(sharedOrigin(object) + uint64(t.program.Shared[object].Start) + uint64(offset))
	}
	address, known := t.source.Addresses[v]
	if !known {
		t.refuse("a value for " + v.Name)
	}
	return t.constant(address + uint64(offset))
}

func (t *translator) frameAddress(object, offset int) Reg {
	address := t.constant(localAddress(object, offset))
	if t.scope.frame == Zero {
		return address
	}
	return t.compute("add.u64", t.scope.frame, address)
}

// sharedObject gives a variable its place on first use. All extern arrays are one object, whose addresses start at 0.
func (t *translator) sharedObject(v *ptx.Variable) int {
	p := t.program
	if object, known := t.shared[v]; known {
		return object
	}
	if object := slices.IndexFunc(p.Shared, func(o Object) bool { return o.Dynamic }); v.Extern && object >= 0 {
		return object
	}
	if len(p.Shared) == maxSharedObjects {
		t.tooLarge("shared variables", maxSharedObjects)
	}
	object := Object{Shape: ShapeOf(v), Dynamic: v.Extern}
	if !v.Extern {
		object.Start, object.Size = roundUp(p.StaticShared, max(v.Align, 1)), v.Size
		if p.StaticShared = object.Start + v.Size; p.StaticShared > MaxSharedBytes {
			t.tooLarge("bytes of shared memory", MaxSharedBytes)
		}
	}
	t.shared[v] = len(p.Shared)
	p.Shared = append(p.Shared, object)
	return t.shared[v]
}

// placeDynamicShared starts it at bank 0, as its addresses do.
func (t *translator) placeDynamicShared() {
	const allBanks = 128
	t.program.StaticShared = roundUp(t.program.StaticShared, allBanks)
}

func (t *translator) layOutParams(s *scope) {
	end := 0
	for _, v := range s.function.Params {
		start := roundUp(end, max(v.Align, 1))
		s.kernelParams[v], end = start, start+v.Size
		t.program.Params = append(t.program.Params, Object{Start: start, Size: v.Size})
		if end > maxParamBytes {
			t.tooLarge("bytes of parameters", maxParamBytes)
		}
	}
}

// layOutFrame makes room for the function's local memory, and for the parameters whose addresses it takes.
func (t *translator) layOutFrame(s *scope) {
	reserve := func(v *ptx.Variable) {
		s.inFrame[v] = roundUp(s.stackEnd, max(v.Align, 8))
		s.stackEnd = s.inFrame[v] + roundUp(v.Size, 8)
		if t.stack = max(t.stack, s.stackEnd); t.stack > MaxStackBytes {
			t.tooLarge("bytes of local memory for each thread", MaxStackBytes)
		}
	}
	for _, v := range s.function.Variables {
		if v.Space == ptx.LocalSpace {
			reserve(v)
			s.depot = cmp.Or(s.depot, v)
		}
	}
	for i := range s.function.Body {
		in := &s.function.Body[i]
		if offset, ok := frameOffset(in); ok {
			s.objectStarts = append(s.objectStarts, offset)
		}
		if in.Opcode != "mov" || len(in.Operands) != 2 || in.Operands[1].Kind != ptx.Symbol {
			continue
		}
		if v := in.Operands[1].Variable; s.words[v] != nil {
			reserve(v)
			for word, value := range s.words[v] {
				store := Instruction{Op: Store, Access: Access{Space: Local, Width: 8, Size: 8}}
				t.emit(store, nil, t.frameAddress(0, s.inFrame[v]+8*word), value)
			}
			delete(s.words, v)
		}
	}
}

// frameOffset recognizes how the compiler takes the address of a local variable: add.u64 %rd1, %SP, offset.
func frameOffset(in *ptx.Instruction) (offset int, ok bool) {
	if in.Opcode != "add" || len(in.Operands) != 3 || !slices.Equal(in.Modifiers, []string{"u64"}) {
		return 0, false
	}
	base, addend := &in.Operands[1], &in.Operands[2]
	return int(addend.Bits), (base.Name == "%SP" || base.Name == "%SPL") && addend.Kind == ptx.Integer && addend.Bits < MaxStackBytes
}

// pointIntoFrame gives such an address the bounds of its variable. Without debugging information, that reaches to the next.
func (t *translator) pointIntoFrame(in *ptx.Instruction, operands regs) bool {
	s := t.scope
	offset, ok := frameOffset(in)
	if !ok || s.depot == nil || offset >= s.depot.Size {
		return false
	}
	room := s.depot.Size - offset
	for _, start := range s.objectStarts {
		if start > offset {
			room = min(room, start-offset)
		}
	}
	var variable ptx.Local
	for _, local := range s.function.Locals {
		if local.In == s.depot && local.Offset == offset && variable.Size < local.Size && local.Size <= room {
			variable = local
		}
	}
	at := s.inFrame[s.depot] + offset
	t.move(operands[0], t.frameAddress(t.localObject(s.depot, variable.Shape, at, cmp.Or(variable.Size, room)), at))
	return true
}

// localObject returns an index of Program.Locals. When those run out it gives 0, which is the whole stack.
func (t *translator) localObject(in *ptx.Variable, shape ptx.Shape, start, size int) int {
	key := localKey{in, start, size}
	if t.locals[key] == 0 && len(t.program.Locals) < maxLocalObjects {
		t.locals[key] = len(t.program.Locals)
		t.program.Locals = append(t.program.Locals, Object{Shape: shape, Start: start, Size: size})
	}
	return t.locals[key]
}
