package data

import (
	"compress/gzip"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/hook"
	"github.com/gpunb/gpunb/internal/userfile"
)

// WriteNPY saves a, with its shape, for numpy.load or [ReadNPY]. Go's int is NumPy's int64. A path that ends in .gz
// is compressed with gzip.
//
// The file is replaced in one step, so on an error an older one is left as it was. WriteNPY panics if a is nil or freed.
func WriteNPY[T Element](path string, a *gpunb.Array[T]) error {
	checkArray(a)
	return writeNPY(path, (*T)(nil), gpunb.Reinterpret[byte](a), a.Shape())
}

// checkArray refuses a nil or freed array under the name of the user's call.
func checkArray(a any) {
	hook.Arrays.Run("WriteNPY", nil, []hook.Operand{{Name: "the array", Array: a}}, func(hook.Work) {})
}

func writeNPY(path string, tag any, raw *gpunb.Array[byte], shape []int) error {
	r := &request{op: "WriteNPY", path: path, want: dtypeOf(tag)}
	if len(shape) > mostAxes {
		r.misuse("the array has %d dimensions, and NumPy takes %d; Reshape it", len(shape), mostAxes)
	}
	err := userfile.Replace(path, func(file io.Writer) error {
		if !strings.EqualFold(filepath.Ext(path), ".gz") {
			return writeElements(file, r.want, raw, shape)
		}
		packed := gzip.NewWriter(file)
		if err := writeElements(packed, r.want, raw, shape); err != nil {
			return err
		}
		return packed.Close()
	})
	if errors.Is(err, userfile.ErrNotAFile) {
		err = errNotAFile
	}
	if err != nil {
		return r.failed(err)
	}
	return nil
}

func writeElements(w io.Writer, d dtype, raw *gpunb.Array[byte], shape []int) error {
	_, err := w.Write(npyHeaderFor(d, shape))
	piece := make([]byte, min(raw.Len(), pieceLength*d.size))
	for at := 0; at < raw.Len() && err == nil; at += len(piece) {
		piece = piece[:min(len(piece), raw.Len()-at)]
		raw.Slice(at, at+len(piece)).CopyTo(piece)
		_, err = w.Write(piece)
	}
	return err
}
