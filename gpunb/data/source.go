package data

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/gpunb/gpunb/internal/units"
	"github.com/gpunb/gpunb/internal/userfile"
)

const bufferSize = 64 << 10

// source is a file's content, with gzip undone, whose size is known before any of it is believed.
type source struct {
	*bufio.Reader
	size int
	// again returns the content from its start, and spoils this source.
	again func() (source, error)
}

func newSource(size int, open func() (io.Reader, error)) (source, error) {
	content, err := open()
	return source{bufio.NewReaderSize(content, bufferSize), size, func() (source, error) { return newSource(size, open) }}, err
}

// read opens the file for use, and names the call and the file in any error.
func (r *request) read(use func(s source) error) error {
	if err := readFile(r.path, r.limit, use); err != nil {
		return r.failed(err)
	}
	return nil
}

func readFile(path string, limit int, use func(s source) error) error {
	info, err := os.Stat(path) // before Open, which would wait on a pipe
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errNotAFile
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()

	s, _ := newSource(int(info.Size()), func() (io.Reader, error) { return io.NewSectionReader(file, 0, info.Size()), nil })
	if s.has(0, "\x1f\x8b") {
		if s, err = expand(file, s.size, limit); err != nil {
			return err
		}
	}
	if s.size == 0 {
		return refusal("the file is empty")
	}
	for _, format := range otherFormats {
		if s.has(format.offset, format.signature) {
			return refusal("it is %s", format.advice)
		}
	}
	return use(s)
}

var errNotAFile = refusal("%v", userfile.ErrNotAFile)

var otherFormats = []struct {
	offset            int
	signature, advice string
}{
	{0, "PK\x03\x04", "a zip archive, such as .npz or .xlsx; unzip an .npz to get its .npy files, and save a spreadsheet as CSV"},
	{0, "\xd0\xcf\x11\xe0", "an .xls workbook; save the sheet as CSV"},
	{257, "ustar\x00", "a tar archive; unpack it, and read a file from it"},
	{257, "ustar  \x00", "a tar archive; unpack it, and read a file from it"},
	{4, "1AY&SY", "compressed with bzip2; unpack it, or use gzip"},
	{0, "\xfd7zXZ", "compressed with xz; unpack it, or use gzip"},
	{0, "\x28\xb5\x2f\xfd", "compressed with zstd; unpack it, or use gzip"},
	{0, "\x1f\x8b", "compressed with gzip twice; unpack it once"},
}

func (s source) has(offset int, signature string) bool {
	head, _ := s.Peek(offset + len(signature)) // a failure comes again in the next read
	return len(head) > offset && bytes.Equal(head[offset:], []byte(signature))
}

// expand goes through a gzip file once, keeping nothing, since the size in its trailer is only a claim.
func expand(file io.ReaderAt, packedSize, limit int) (source, error) {
	var unpacked gzip.Reader
	rewind := func() error { return unpacked.Reset(io.NewSectionReader(file, 0, int64(packedSize))) }
	var size int64
	err := rewind()
	if err == nil {
		size, err = io.Copy(io.Discard, io.LimitReader(&unpacked, int64(limit)+1))
	}
	if _, system := errors.AsType[*fs.PathError](err); system {
		return source{}, err
	} else if err != nil {
		return source{}, refusal("its gzip data is damaged or cut short (%v); fetch the file again", err)
	}
	if size > int64(limit) {
		return source{}, refusal("it expands from %s to more than the limit of %s; if that is right, pass a larger data.Limit",
			units.Bytes(packedSize), units.Bytes(limit))
	}
	return newSource(int(size), func() (io.Reader, error) { return &unpacked, rewind() })
}
