package layout

import "github.com/gpunb/gpunb/internal/driver"

// Direction says which form a conversion writes.
type Direction uint8

// The directions. ToStructs writes every byte of each struct, with zeros for padding and blank fields.
const (
	ToColumns Direction = iota
	ToStructs
)

// Job is a conversion of all elements of Structs. The two memories must not overlap.
type Job struct {
	Direction Direction
	// Columns starts at a multiple of columnAlign, unless the job runs natively. Structs may start anywhere.
	Structs, Columns driver.Memory
	// Before and After count the elements of each column that lie on either side of the job's, and are left alone.
	Before, After int
}

// Host returns a slice as memory for [Layout.Native].
func Host(bytes []byte) driver.Memory { return driver.Memory{Size: len(bytes), Host: bytes} }

// count returns the number of elements to convert, and the number in each column.
func (l *Layout) count(job Job) (n, total int) {
	n = job.Structs.Size / l.Elem.Size
	return n, job.Before + n + job.After
}

// plainCopy returns the two ends of a job on a plain layout.
func (l *Layout) plainCopy(job Job) (dst, src driver.Memory) {
	column := job.Columns.Slice(job.Before*l.Elem.Size, job.Structs.Size)
	if job.Direction == ToColumns {
		return column, job.Structs
	}
	return job.Structs, column
}
