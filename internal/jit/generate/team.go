package generate

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// The launch that a team's kernel is written for, and the number of totals that all its blocks share.
const (
	TeamThreads = 96
	TeamBlocks  = 3
	TeamTotals  = 6
)

// A team writes a kernel whose threads work together, and beside it plain Go that takes each step for all threads of a
// block before the next. No result depends on the order of the threads.
type team struct {
	*generator
	kernel, oracle []string
}

// Team returns the files, by name, of a package that exports
//
//	func Kernel(t jit.Thread, values, totals []uint64)
//	func Oracle(values, totals []uint64)
//
// Both replace a value for each thread, and update the totals.
func Team(name string, seed int) map[string]string {
	t := &team{generator: &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 3))}}
	number := pick(t.generator, "int8", "uint8", "int16", "uint16", "int32", "uint32", "int", "uint64")
	atomic := pick(t.generator, "int32", "uint32", "int64", "uint64", "int", "uint")
	t.steps(8+t.IntN(8), 2)
	return map[string]string{"team.go": fmt.Sprintf(teamFile, name, number, atomic, TeamThreads, indent(t.kernel), indent(t.oracle))}
}

func (t *team) steps(count, depth int) {
	for range count {
		if depth > 0 && t.chance(15) {
			head := pick(t.generator, "for range 2 {", "for range block {", "if block != 1 {")
			t.kernel, t.oracle = append(t.kernel, head), append(t.oracle, head)
			t.steps(1+t.IntN(3), depth-1)
			t.kernel, t.oracle = append(t.kernel, "}"), append(t.oracle, "}")
		} else {
			pick(t.generator, t.alone, t.exchange, t.shuffle, t.shuffle, t.vote, t.gather, t.total)()
		}
	}
}

// step has each thread run a statement, which the kernel and the oracle write differently.
func (t *team) step(inKernel, inOracle string) {
	t.kernel = append(t.kernel, inKernel)
	t.inOracle(inOracle)
}

func (t *team) inOracle(statement string) {
	t.oracle = append(t.oracle, "each(func(i int, s *state) { "+statement+" })")
}

func (t *team) same(format string, args ...any) {
	statement := fmt.Sprintf(format, args...)
	t.step(statement, statement)
}

func (t *team) sync() { t.kernel = append(t.kernel, "t.Sync()") }

func (t *team) value(depth int) string {
	if depth == 0 {
		return pick(t.generator, "s.a", "s.b", "s.c", "number(i)", "number(block)")
	}
	x, y := t.value(depth-1), t.value(t.IntN(depth))
	return pick(t.generator, "("+x+" + "+y+")", "("+x+" - "+y+")", "("+x+" ^ "+y+")", "min("+x+", "+y+")",
		fmt.Sprintf("(%s*%d + %s)", x, 3+t.IntN(99), y), fmt.Sprintf("(%s>>%d | %s)", x, t.IntN(7), y))
}

func (t *team) condition() string { return t.value(1) + pick(t.generator, " < ", " >= ") + t.value(0) }

// update is the start of a statement that keeps all of what follows in the thread's state.
func (t *team) update() string {
	return pick(t.generator, "s.a", "s.b", "s.c") + pick(t.generator, " += ", " ^= ", " -= ")
}

func (t *team) below(n int) string { return fmt.Sprintf("int(uint(%s) %% %d)", t.value(1), n) }

func (t *team) alone() { t.same("if %s { %s%s }", t.condition(), t.update(), t.value(2)) }

func (t *team) exchange() {
	t.same("tile[i] = %s", t.value(2))
	t.sync()
	t.same("%stile[%s]", t.update(), pick(t.generator, "threads-1-i", "(i+33)%threads", t.below(TeamThreads)))
	t.sync()
}

// shuffle passes a number, or the whole state.
func (t *team) shuffle() {
	direction, by := pick(t.generator, "", "Up", "Down", "Xor"), pick(t.generator, fmt.Sprint(t.IntN(32)), t.below(32))
	update, value := t.update(), t.value(1)
	passed, part := value, ""
	if t.chance(30) {
		part = pick(t.generator, ".a", ".b", ".c")
		passed, value = "*s", "s"+part
	}
	t.inOracle("lanes[i] = " + value)
	t.step(fmt.Sprintf("%sjit.Shuffle%s(t, %s, %s)%s", update, direction, passed, by, part), fmt.Sprintf("%slanes[source%s(i, %s)]", update, direction, by))
}

func (t *team) vote() {
	update, condition := t.update(), t.condition()
	t.inOracle("votes[i] = " + condition)
	t.step(update+"number(t.Ballot("+condition+") % 65521)", update+"number(ballot(votes[i&^31:][:32]) % 65521)")
}

// atomic updates a place in some threads, by one of the TeamTotals operations.
func (t *team) atomic(operation int, place, value string) {
	name := strings.Fields("Add Min Max And Or Xor")[operation]
	plain := strings.Split("%s += %s;%s = min(%[1]s, %[2]s);%s = max(%[1]s, %[2]s);%s &= %s;%s |= %s;%s ^= %s", ";")[operation]
	inKernel := fmt.Sprintf("jit.Atomic%s(t, &%s, %s)", name, place, value)
	if name == "Add" && t.chance(50) {
		inKernel = fmt.Sprintf("addBySwapping(t, &%s, %s)", place, value)
	}
	head := "if " + t.condition() + " { "
	t.step(head+inKernel+" }", head+fmt.Sprintf(plain, place, value)+" }")
}

func (t *team) gather() {
	t.same("if i < len(bins) { bins[i] = counter(%s) }", t.value(1))
	t.sync()
	t.atomic(t.IntN(TeamTotals), "bins["+t.below(32)+"]", "counter("+t.value(1)+")")
	t.sync()
	t.same("%snumber(bins[i%%len(bins)] %% 65521)", t.update())
	t.sync()
}

// total keeps to one operation for each total, since blocks run in any order.
func (t *team) total() {
	operation := t.IntN(TeamTotals)
	t.atomic(operation, fmt.Sprintf("totals[%d]", operation), "uint64("+t.value(1)+")")
}

const teamFile = `package %s

import "github.com/gpunb/gpunb/gpunb/jit"

type number %s
type counter %s

const threads = %d

type state struct{ a, b, c number }

func start(word uint64) state { return state{number(word), number(word >> 21), number(word >> 42)} }
func (s *state) sum() uint64  { return (uint64(s.a)*1000003+uint64(s.b))*1000003 + uint64(s.c) }

func addBySwapping[T jit.Integer](t jit.Thread, p *T, v T) {
	for guess, old := T(1), T(0); guess != old; old = jit.AtomicCAS(t, p, guess, guess+v) {
		guess = old
	}
}

func Kernel(t jit.Thread, values, totals []uint64) {
	tile, bins := jit.Shared[number](t, threads), jit.Shared[counter](t, 32)
	block, i, own := t.BlockIdx().X, t.ThreadIdx().X, start(values[t.Global()])
	s := &own
	_, _, _, _ = tile, bins, block, i
%s	values[t.Global()] = s.sum()
}

func Oracle(values, totals []uint64) {
	for block := range len(values) / threads {
		var tile, lanes [threads]number
		var bins [32]counter
		var votes [threads]bool
		var states [threads]state
		_, _, _, _ = tile, lanes, bins, votes
		each := func(step func(i int, s *state)) {
			for i := range states {
				step(i, &states[i])
			}
		}
		each(func(i int, s *state) { *s = start(values[block*threads+i]) })
%s		each(func(i int, s *state) { values[block*threads+i] = s.sum() })
	}
}

func source(i, lane int) int    { return i&^31 + lane }
func sourceXor(i, mask int) int { return i ^ mask }
func sourceUp(i, delta int) int { return sourceDown(i, -delta) }

func sourceDown(i, delta int) int {
	if lane := i&31 + delta; lane < 0 || lane > 31 {
		return i
	}
	return i + delta
}

func ballot(votes []bool) (mask uint32) {
	for lane, vote := range votes {
		if vote {
			mask |= 1 << lane
		}
	}
	return mask
}
`
