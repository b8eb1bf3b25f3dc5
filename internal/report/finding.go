// Package report holds what the simulator has to say about a launch. Package gpunb gives users these types.
package report

import "strconv"

// Kind is a family of faults.
type Kind uint8

// The kinds. Package gpunb documents them for users.
const (
	OutOfBounds Kind = iota + 1
	Misaligned
	Race
	Uninitialized
	DivergentBarrier
	Hang
	FailedAssert
)

// String returns the kind in words, such as "out of bounds".
func (k Kind) String() string {
	names := [...]string{"out of bounds", "misaligned", "race", "uninitialized", "divergent barrier", "hang", "failed assert"}
	if k < OutOfBounds || k > FailedAssert {
		return "kind " + strconv.Itoa(int(k))
	}
	return names[k-OutOfBounds]
}

// Finding is a fault in a kernel, with the first thread that met it.
type Finding struct {
	Kind Kind
	// File and Line are the place in the source. File is "kernel.cu" for source in a string.
	File string
	Line int
	// Message says what happened, and Cure what usually helps.
	Message, Cure string
	// Thread and Block are threadIdx and blockIdx, as x, y and z.
	Thread, Block [3]int
	// Array names the parameter or variable, if the finding is about one, and Index counts its elements from its start.
	Array string
	Index int
	// Count is how often it happened.
	Count int
	// The Other fields are the earlier access of a race. For a divergent barrier they are a thread that did not come,
	// with the line where it waits, or else 0.
	OtherFile               string
	OtherLine               int
	OtherThread, OtherBlock [3]int
}

// String returns the place, the kind and the message, and the cure on a second line.
func (f Finding) String() string {
	return f.File + ":" + strconv.Itoa(f.Line) + ": " + f.Kind.String() + ": " + f.Message + "\n" + f.Cure
}
