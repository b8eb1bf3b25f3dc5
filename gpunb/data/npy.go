package data

import (
	"fmt"
	"io"
	"slices"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/units"
)

// pieceLength is how many elements pass between a file and a device at a time.
const pieceLength = 1 << 17

// Element is a type that both an array and a .npy file can hold.
type Element interface {
	gpunb.Number | ~bool | ~complex64 | ~complex128
}

// ReadNPY returns the array in a file from numpy.save, with its shape. An array in Fortran's order comes in row-major
// order, so a[i, j] keeps its place, and one with no dimensions has shape [1]. It takes [On] and [Limit].
//
// The file may hold bools or any kind of number, in either byte order. If that is not T, it is converted as long as every
// value stays exactly as it is: an int64 of 7 becomes an int8, but a float64 of 0.1 does not become a float32.
// Objects, strings, dates, structured dtypes and .npz archives are refused.
//
// The elements go to the device in pieces. Only Fortran's order needs a whole copy in the host's memory.
func ReadNPY[T Element](path string, options ...Option) (*gpunb.Array[T], error) {
	raw, shape, err := readNPY(path, (*T)(nil), options)
	if err != nil {
		return nil, err
	}
	return gpunb.Reinterpret[T](raw).Reshape(shape...), nil
}

func readNPY(path string, tag any, options []Option) (raw *gpunb.Array[byte], shape []int, err error) {
	r := newRequest("ReadNPY", path, dtypeOf(tag), options, "On", "Limit")
	err = r.read(func(s source) error {
		h, err := readNPYHeader(s)
		if err != nil {
			return err
		}
		length, err := r.checkClaim(h, s.size-h.bytes)
		if err != nil {
			return err
		}
		raw, shape = gpunb.Zeros[byte](length*r.want.size, gpunb.On(r.device)), h.shape
		return r.readElements(raw, s, h)
	})
	if err != nil {
		raw.Free()
	}
	return raw, shape, err
}

// checkClaim returns the number of elements, if the file holds just that many.
func (r *request) checkClaim(h npyHeader, held int) (int, error) {
	length := 1.0
	for _, extent := range h.shape {
		length *= float64(max(extent, 1))
	}
	if length >= 0x1p63 {
		return 0, refusal("no array can have its shape, %v; the file is damaged", h.shape)
	}
	if slices.Contains(h.shape, 0) {
		length = 0
	}
	what := fmt.Sprintf("shape %v of %v", h.shape, h.dtype)
	if claimed := length * float64(h.size); claimed > float64(held) {
		return 0, refusal("its header claims %s, which takes %.0f bytes, but %d follow; the file is cut short or damaged",
			what, claimed, held)
	} else if claimed < float64(held) {
		return 0, refusal("it goes on for %s after its %s; save each array in a file of its own",
			units.Plural(held-int(claimed), "byte"), what)
	}
	return int(length), r.checkLimit(fmt.Sprintf("shape %v of %v", h.shape, r.want), length*float64(r.want.size))
}

func (r *request) readElements(raw *gpunb.Array[byte], file io.Reader, h npyHeader) error {
	length := raw.Len() / r.want.size
	var reordered *rowMajor
	if h.fortran && len(h.shape) > 1 {
		reordered = newRowMajor(h.shape, r.want.size)
	}
	in := make([]byte, min(length, pieceLength)*h.size)
	out := in
	mustConvert := h.dtype != r.want || h.class == boolean // NumPy lets any byte be true, and Go does not
	if mustConvert {
		out = make([]byte, min(length, pieceLength)*r.want.size)
	}
	for first := 0; first < length; first += pieceLength {
		n := min(pieceLength, length-first)
		in, out = in[:n*h.size], out[:n*r.want.size]
		if _, err := io.ReadFull(file, in); err != nil {
			return err
		}
		if h.bigEndian {
			swapBytes(in, h.dtype)
		}
		if mustConvert {
			if err := convert(out, r.want, in, h.dtype, first); err != nil {
				return err
			}
		}
		if reordered != nil {
			reordered.add(out)
		} else {
			raw.Slice(first*r.want.size, (first+n)*r.want.size).CopyFrom(out)
		}
	}
	if reordered != nil {
		raw.CopyFrom(reordered.elements)
	}
	return nil
}
