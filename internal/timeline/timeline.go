// Package timeline holds what ran where and when. Packages task, bench and plotting give users these types.
package timeline

import (
	"strconv"
	"time"
)

// Kind is a sort of work.
type Kind uint8

// The kinds. Package task documents them for users.
const (
	Compute Kind = iota
	Transfer
	Conversion
)

// String returns the kind in a word, such as "transfer".
func (k Kind) String() string {
	names := [...]string{"compute", "transfer", "conversion"}
	if int(k) >= len(names) {
		return "kind " + strconv.Itoa(int(k))
	}
	return names[k]
}

// Span is one piece of work.
type Span struct {
	// Lane names the worker or the stream, and Name the work.
	Lane, Name string
	Kind       Kind
	// Start and End count from the start of the recording.
	Start, End time.Duration
	// Bytes is how much a transfer or a conversion moved.
	Bytes int
	// Device names where it ran. Simulated says that this was the simulator, whose time says nothing of a GPU's.
	Device            string
	Simulated, Failed bool
}
