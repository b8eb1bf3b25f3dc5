// Package ptx reads NVIDIA's portable assembly language. It knows the syntax, and not what instructions mean.
package ptx

// Module is a parsed PTX file.
type Module struct {
	// Variables are those outside any function, in the file's order.
	Variables []*Variable
	// Functions has one entry for each name: the definition if there is one, or else the declaration.
	Functions []*Function
	// Files maps the numbers in a Position to the names that .file gives them.
	Files map[int]string
}

// Function is a kernel or a device function.
type Function struct {
	Name            string
	Kernel          bool
	Defined         bool
	Params, Results []*Variable
	// Variables are those that the body declares in any of its scopes, without the registers.
	Variables []*Variable
	// Registers counts the registers that Body uses. They are numbered from 0, and each scope's own are distinct.
	Registers int
	Body      []Instruction
	// Locals are the source's variables in the function's local memory, where debugging information names them.
	Locals []Local
}

// Space is where a variable lives.
type Space uint8

// The spaces. Opaque is that of texture, sampler and surface references.
const (
	Global Space = iota
	Const
	Shared
	LocalSpace
	Param
	Opaque
)

// Variable is a named piece of memory.
type Variable struct {
	Name        string
	Space       Space
	Size, Align int
	// Extern marks a declaration without storage, such as that of dynamic shared memory.
	Extern bool
	// Init is the start of the initial value. The rest is zero.
	Init []byte
	// Addresses are the parts of the initial value that only a loader knows.
	Addresses []InitialAddress
	// Shape is zero without debugging information.
	Shape Shape
}

// InitialAddress says that Size bytes at Offset hold the address of Symbol plus Add, from its byte FirstByte on.
type InitialAddress struct {
	Offset, Size, FirstByte int
	Symbol                  string
	Add                     int64
}

// Shape is how the source declares a variable: float tile[4][8] has the name "tile", 4 bytes an element and the extents 4 and 8.
type Shape struct {
	Name     string
	ElemSize int
	Extents  []int // none for a single value, and 0 for an extent that is left open
}

// Local is a variable of the source that lies Offset bytes into In.
type Local struct {
	Shape
	In           *Variable
	Offset, Size int
}

// Position is a place in the source. Line is 0 where there is none.
type Position struct {
	File, Line int
	// InlinedAt is the call that this code was inlined into, or nil.
	InlinedAt *Position
}

// Instruction is one statement, such as "@!%p1 ld.global.f32 %f1, [%rd1+4];".
type Instruction struct {
	Opcode    string   // "ld"
	Modifiers []string // "global", "f32"
	Guard     *Operand // the predicate, or nil
	Operands  []Operand
	Position  *Position // never nil
}

// Kind is the form of an operand.
type Kind uint8

// The forms, each with the fields that it uses.
const (
	Register Kind = iota // Index, and Negated for !%p
	Special              // Name, such as "%tid.x": a register that nothing declares, or WARP_SZ
	Integer              // Bits, in two's complement
	Float32              // Bits, from a literal that starts with 0f
	Float64              // Bits, from any other literal with a point, an exponent or 0d
	Symbol               // Variable, plus Offset
	Callee               // Function
	Label                // Index of the instruction that follows the label, which may be len(Body)
	Address              // [Items[0] + Offset], where Items[0] is a Register, Symbol or Integer; more items are a texture's
	Vector               // {Items}
	Pair                 // Items[0]|Items[1]
	List                 // (Items) of a call, or the Labels of a .branchtargets that an instruction names
	Sink                 // _, or the name of a .callprototype or .calltargets
)

// Operand is what an instruction reads or writes.
type Operand struct {
	Kind     Kind
	Negated  bool
	Index    int
	Name     string // as written, also for a Register
	Bits     uint64
	Offset   int64
	Variable *Variable
	Function *Function
	Items    []Operand
}
