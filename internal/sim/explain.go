package sim

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/gpunb/gpunb/internal/report"
	"github.com/gpunb/gpunb/internal/sim/code"
	"github.com/gpunb/gpunb/internal/sim/shadow"
	"github.com/gpunb/gpunb/internal/units"
)

func verb(in *code.Instruction) string {
	return [...]string{"reads", "writes", "atomically updates"}[in.Op-code.Load]
}

func (w *warp) reportBadAccess(p *path, in *code.Instruction, a *area, lane int) {
	address, size := w.addresses[lane], uint64(in.Size)
	offset, kind := a.offset(address), report.OutOfBounds
	startsInside := offset-a.lo < a.hi-a.lo
	if startsInside && address%size != 0 {
		kind = report.Misaligned
	}
	w.note(kind, p.frame.placeOf(in), 1<<lane, a.name(offset), func(f *report.Finding, who string) {
		who += " " + verb(in)
		if a.region == nil && a.object == nil {
			f.Message, f.Cure = w.explainStray(who, address)
			return
		}
		e := a.element(offset, in)
		switch {
		case kind == report.Misaligned:
			f.Message = fmt.Sprintf("%s %d bytes at %s, which is byte %d of the array, and that address is no multiple of %[2]d", who, size, e.text, e.offset)
			f.Cure = "An access must start at a multiple of its size. Cast to a wider type only at such an index, " +
				"and put the widest type first when you divide up shared memory."
		case startsInside && offset+size <= a.hi:
			f.Message = fmt.Sprintf("%s %s, which is constant", who, e.text)
			f.Cure = "Kernels can only read __constant__ memory. Set it from Go with Module.Set, or declare it __device__."
		default:
			if startsInside {
				e = a.element(a.hi, in)
			}
			f.Message, f.Cure = w.explainOverrun(who, a, e)
		}
		f.Index = e.index
	})
}

func (w *warp) explainStray(who string, address uint64) (message, cure string) {
	const nearNull = 1 << 36
	if address < nearNull || -address < nearNull {
		if message = who + " through a null or unset pointer"; w.NilParams != nil {
			message += ", and the launch passed nil for " + strings.Join(w.NilParams, " and ")
		}
		return message, "Pass an array for that parameter, or give the pointer a value before it is used."
	}
	return who + " at an address that belongs to none of the launch's arrays and variables",
		"Check how the pointer and its index get their values. An array that an earlier launch stored a pointer to must be passed to this one too."
}

func (w *warp) explainOverrun(who string, a *area, e element) (message, cure string) {
	name, length := cmp.Or(e.array, "that"), units.Plural(e.length, "element")
	if e.argument > 0 {
		name += fmt.Sprintf(" (argument %d)", e.argument)
	}
	if e.extents != nil {
		length = strings.ReplaceAll(strings.Trim(fmt.Sprint(e.extents), "[]"), " ", " × ") + " elements"
	}
	message = fmt.Sprintf("%s %s, but %s has %s", who, e.text, name, length)
	const farInBlock = 4 * code.MaxSharedBytes
	switch wrapped := e.index - 1<<32; {
	case a.space == code.Shared && max(e.offset, -e.offset) > farInBlock: // so far that the address no longer tells which
		message, cure = who+" far outside the block's shared memory", "Check how the index is worked out, and that it has a value."
	case -1<<16 < wrapped && wrapped < 0:
		message = fmt.Sprintf("%s %s, which is what an unsigned index of %d wraps around to", who, e.text, wrapped)
		cure = "threadIdx and blockIdx are unsigned. Guard the threads at the edge, as in: if (i > 0)."
	case e.index < 0:
		message = fmt.Sprintf("%s %s, which is before the start of %s", who, e.text, name)
		cure = "Guard the threads at the edge, as in: if (i > 0)."
	case e.argument > 0:
		cure = "Guard the access, as in: if (i < n), since a launch usually has threads to spare. If it is guarded, check how the index is worked out."
	case a.object != nil && a.object.Dynamic:
		message += fmt.Sprintf(", as SharedBytes is %d", w.SharedBytes)
		cure = "Config.SharedBytes gives the size of an extern __shared__ array in bytes: its elements times the size of one."
	case a.space == code.Shared:
		cure = "Index shared memory by the thread's place in its block, and make the array large enough for the block and any halo."
	default:
		cure = "Check the index against the array's declared size: the last element of x[n] is x[n - 1]."
	}
	return message, cure
}

func (w *warp) reportUnwritten(in *code.Instruction, a *area, mask uint32) {
	offset := w.access.Offsets[firstLane(mask)]
	w.note(report.Uninitialized, w.access.Place(), mask, a.name(offset), func(f *report.Finding, who string) {
		e := a.element(offset, in)
		f.Index, f.Message = e.index, fmt.Sprintf("%s %s %s, which no thread of the block has written", who, verb(in), e.text)
		f.Cure = "Shared memory starts with whatever was left in it. Give every element a value first, " +
			"also those past the end of the data, and then call __syncthreads()."
	})
}

func (w *warp) reportRaces(in *code.Instruction, a *area) {
	place := w.access.Place()
	for _, race := range w.access.Races {
		offset, other := w.access.Offsets[race.Lane], race.Other.Site()
		key := findingKey{report.Race, min(place, other.Place()), max(place, other.Place()), a.name(offset)}
		w.noteAs(key, place, 1<<race.Lane, func(f *report.Finding, who string) {
			block, thread := w.attempt.order.Thread(race.Other)
			e, them := a.element(offset, in), w.setOther(f, other.Place(), block, thread)
			does := [...]string{shadow.Write: "writes", shadow.Read: "reads", shadow.Update: "updates", shadow.Poll: "polls"}[other.Class()]
			f.Index = e.index
			f.Message = fmt.Sprintf("%s %s %s, and %s %s it %s, with nothing to say which comes first", who, verb(in), e.text, them, does, otherLine(f))
			f.Cure = w.cureRace(in, a, other, block, thread)
		})
	}
}

func (w *warp) cureRace(in *code.Instruction, a *area, other shadow.Site, block, thread int) string {
	sameLine, mine, theirs := other.Place() == w.access.Place(), w.access.Class(), other.Class()
	switch {
	case block != w.index && (in.Op == code.Atomic && theirs == shadow.Write || mine == shadow.Write && theirs == shadow.Update):
		return "Blocks run in any order, so one cannot set up a value for the others. Set it before the launch, and use only atomics on it here."
	case a.space == code.Global && w.listens && in.Op != code.Atomic && (mine == shadow.Write) != (theirs == shadow.Write):
		return "If a flag, counter or lock guards this data, call __threadfence() after writing the data and before the atomic that tells of it. " +
			"Otherwise put __syncthreads() between the accesses of one block, and a new launch between those of two."
	case sameLine && mine == shadow.Write && theirs == shadow.Write:
		return "Give each thread an element of its own, let only one thread write, or combine their values with an atomic such as atomicAdd."
	case block != w.index:
		return "__syncthreads() does not order blocks. Write to another array than you read, " +
			"add with an atomic such as atomicAdd, or split the kernel into two launches."
	case sameLine:
		return "If threads add to one element, use an atomic such as atomicAdd. " +
			"If they read their neighbours', read into a variable, call __syncthreads(), and only then write."
	}
	cure := "Put __syncthreads() between the two accesses. A loop needs one at its end too, before the memory is written again."
	if thread/lanes == w.id {
		cure += " Within one warp __syncwarp() will do, but its lanes need not run in step."
	}
	return cure
}

func (w *warp) reportFailure(p *path, in *code.Instruction) {
	w.note(report.FailedAssert, p.frame.placeOf(in), p.mask, "", func(f *report.Finding, who string) {
		f.Message, f.Cure = who+" stops the kernel with a trap", "Find out why the kernel takes the branch that leads here."
		if lane := firstLane(p.mask); in.NSrc > 0 {
			condition := cString(w.bytesAt(w.register(p.frame, in.Src[0])[lane], lane))
			f.Message = fmt.Sprintf("assert(%s) fails in %s", strings.Map(func(r rune) rune { return max(r, ' ') }, condition), who)
			f.Cure = "Check the arguments and the launch's shape against the condition."
		}
	})
}

func cString(memory []byte) string {
	const longest = 64 << 10
	text, _, _ := bytes.Cut(memory[:min(len(memory), longest)], []byte{0})
	return string(text)
}

func (w *warp) reportBadCall(place uint16, mask uint32) {
	w.note(report.OutOfBounds, place, mask, "", func(f *report.Finding, who string) {
		f.Message = who + " calls through a pointer that points at no function"
		f.Cure = "Give the pointer, or the object with virtual methods, its value in device code."
	})
}

func (w *warp) reportStackOverflow(place uint16, mask uint32, depth int) {
	w.note(report.OutOfBounds, place, mask, "", func(f *report.Finding, who string) {
		f.Message = fmt.Sprintf("%s runs out of stack, %s deep", who, units.Plural(depth, "call"))
		f.Cure = "Check that the recursion has a case that ends it. A GPU thread has little stack, so prefer a loop."
	})
	w.quit(errUnfinished)
}
