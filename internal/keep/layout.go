package keep

import (
	"crypto/sha256"
	"encoding/binary"
	"reflect"

	"github.com/gpunb/gpunb/internal/element"
)

// Layout returns a digest that is equal for types of one size that have the same kinds of number at the same offsets.
// Names and nesting do not count, since each cell declares its types anew.
func Layout(t *element.Type) string {
	digest := sha256.New()
	var record []byte
	note := func(class byte, offset, size uintptr) {
		record = binary.AppendUvarint(binary.AppendUvarint(append(record[:0], class), uint64(offset)), uint64(size))
		digest.Write(record)
	}
	var walk func(t reflect.Type, offset uintptr)
	walk = func(t reflect.Type, offset uintptr) {
		switch kind, size := t.Kind(), t.Size(); {
		case size == 0:
		case kind == reflect.Struct:
			for i := range t.NumField() {
				walk(t.Field(i).Type, offset+t.Field(i).Offset)
			}
		case kind == reflect.Array:
			for at := uintptr(0); at < size; at += t.Elem().Size() {
				walk(t.Elem(), offset+at)
			}
		case kind == reflect.Complex64 || kind == reflect.Complex128:
			note('f', offset, size/2)
			note('f', offset+size/2, size/2)
		default:
			note(kind.String()[0], offset, size) // bool, int, uint or float
		}
	}
	walk(element.Go(t), 0)
	note(0, uintptr(t.Size), 0)
	return string(digest.Sum(nil))
}
