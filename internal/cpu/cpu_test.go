package cpu

import (
	"errors"
	"testing"

	"github.com/gpunb/gpunb/internal/fault"
)

func TestBlocksTogetherCannotExceedTheMachine(t *testing.T) {
	d := New("cpu")
	d.properties.MemoryBytes = 5 * mappedBytes
	first, err := d.Alloc(3 * mappedBytes)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := d.Alloc(3 * mappedBytes); !errors.Is(err, fault.ErrOutOfMemory) {
		t.Errorf("a second block gives %v", err)
	}
	if err := d.Free(first); err != nil {
		t.Fatal(err)
	}
	if _, err := d.Alloc(5 * mappedBytes); err != nil {
		t.Errorf("after Free: %v", err)
	}
}
