package task

import (
	"github.com/gpunb/gpunb/internal/schedule"
)

// Access is a handle with what a task does to it. [Read], [Write] and [ReadWrite] make one.
type Access struct {
	access *access
}

type access struct {
	handle *handle
	mode   schedule.Mode
}

// Read names a handle that the task reads, and must not change. Readers run at the same time, and share one transfer.
func Read[T any](h *Handle[T]) Access { return h.inner().as("Read", schedule.Read) }

// Write names a handle that the task sets, in every field of every element. Nothing is fetched, so what the task finds
// there is arbitrary.
func Write[T any](h *Handle[T]) Access { return h.inner().as("Write", schedule.Write) }

// ReadWrite names a handle that the task reads and may change.
func ReadWrite[T any](h *Handle[T]) Access { return h.inner().as("ReadWrite", schedule.ReadWrite) }

func (h *handle) as(op string, mode schedule.Mode) Access { return Access{&h.valid(op).accesses[mode]} }
