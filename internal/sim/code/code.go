// Package code translates a PTX kernel into the form that the simulator runs: calls inlined, registers allocated,
// and each branch told where its lanes meet again.
package code

import (
	"github.com/gpunb/gpunb/internal/alu"
	"github.com/gpunb/gpunb/internal/ptx"
)

// Program is a kernel with all that it calls.
type Program struct {
	Code []Instruction
	// Functions holds the kernel first, and then the functions that could not be inlined.
	Functions []Function
	Constants []Constant
	// Places are the source's lines. Place 0 stands for that of the running function's caller.
	Places []Place
	Params []Object
	Shared []Object
	Locals []Object
	// StaticShared is where dynamic shared memory starts.
	StaticShared int
	// Transfers is the number of slots that Put and Get use.
	Transfers int
	// Commutes reports that blocks may make their atomic updates in any order, and that no thread can tell.
	Commutes bool
}

// Function is a stretch of the program's code.
type Function struct {
	Address    uint64
	Entry      int32
	Registers  int32
	StackBytes int
	// LoopDepth is the most loops that lie inside each other.
	LoopDepth int
	// Unset are the registers that may be read before they are written.
	Unset []Reg
}

// Place is a line of the user's source.
type Place struct {
	File string
	Line int
}

// Object is a variable in a block's shared memory, a function's stack frame or the kernel's parameters.
type Object struct {
	ptx.Shape
	Start, Size int
	// Dynamic marks shared memory whose size the launch gives.
	Dynamic bool
}

// Reg is a register of the running function or, if it is negative, the complement of an index of Constants.
type Reg int32

// Zero is the constant 0.
const Zero Reg = -1

// Constant is a value that all threads of a launch share: Bits, or else Size bytes at that offset in the parameters.
type Constant struct {
	Bits   uint64
	Size   int
	Signed bool
}

// Op is a kind of instruction.
type Op uint8

// The instructions, with their results and sources.
const (
	Compute     Op = iota // result = Compute(three sources)
	Move                  // result = source
	ReadSpecial           // result = the Special in Mode
	Get                   // result = transfer slot Offset
	Put                   // transfer slot Offset = source
	Label                 // lanes may meet here, and a Loop may start
	Branch                // to Target, if there is no source or that predicate is not Negated
	Exit                  // likewise
	Return                // to the caller
	Call                  // the function at the source's address, and go on at the Label that follows
	Load                  // results = memory at the source plus Offset
	Store                 // memory = further sources
	Atomic                // result, if any, = memory; memory = Compute(memory, two further sources)
	Fence                 // for the whole device, unless Near
	Barrier               // result, if any, = the Collective in Mode of the block's sources
	Exchange              // results = the Collective in Mode, among the lanes in the first source, of the others
	Sleep                 // for the source's nanoseconds
	Print                 // result = vprintf(two sources)
	Fail                  // an assert whose text the source points at, or a trap if there is no source
	removed
)

// Space is the memory that an instruction names.
type Space uint8

// The spaces. Constant memory and parameters are parts of Global that cannot be written.
const (
	Generic Space = iota
	Global
	Shared
	Local
)

// Instruction is one step of a warp.
type Instruction struct {
	Op         Op
	NDst, NSrc uint8
	Mode       uint8
	Place      uint16
	Flops      uint8
	Negated    bool
	Dst        [4]Reg
	Src        [5]Reg
	Compute    alu.Op
	// Join is the Label where the lanes that part at a Branch meet again, or -1.
	Target, Join int32
	Offset       int64
	Access
	Loop *Loop
	// Skips lists the barriers that a thread goes around by not taking a Branch, and by taking it.
	Skips *[2][]int32

	mayReturn bool // a Branch may be a return statement
}

// Access is the manner of a memory instruction.
type Access struct {
	Space Space
	// Width is the size of each result or value, and Size that of all together.
	Width, Size uint8
	Signed      bool
	// StrongGlobal and StrongShared report that in this space it is meant to meet other threads' accesses.
	StrongGlobal, StrongShared bool
	Near                       bool
	// CompareAndSwap and Overwrites mark those two kinds of Atomic.
	CompareAndSwap, Overwrites bool
	// InShared, if not nil, replaces an Atomic's Compute in shared memory.
	InShared alu.Op

	volatile bool
	commutes string // atomics with the same text here commute, unless it is ""
}

// Collective is what threads work out together.
type Collective = uint8

// The collectives.
const (
	Sync Collective = iota
	ShuffleUp
	ShuffleDown
	ShuffleButterfly
	ShuffleIndex
	All
	Any
	Uniform
	Ballot
	Count
	MatchAny
	MatchAll
	Reduce // by Compute
)

// Loop is what it takes to tell that a loop will never end.
type Loop struct {
	Depth int
	// State holds the registers that carry over from lap to lap and have a say in where the loop branches.
	State []Reg
	// ReadsMemory and ReadsLanes report that memory, or other lanes, have a say too. Opaque is for anything else.
	ReadsMemory, ReadsLanes, Opaque bool
	// Polls reports that it may be waiting for another thread.
	Polls bool
	// Through a barrier it can let any thread of the block go on, and through an exchange any of its warp.
	HasBarrier, HasExchange bool
}

func (in *Instruction) results() []Reg { return in.Dst[:in.NDst] }
func (in *Instruction) sources() []Reg { return in.Src[:in.NSrc] }

func (in *Instruction) steers() bool { return in.Op == Branch || in.Op == Exit || in.Op == Return }

func (in *Instruction) fallsThrough() bool { return !in.steers() || in.NSrc > 0 }
