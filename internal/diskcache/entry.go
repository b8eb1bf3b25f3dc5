package diskcache

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
)

// An entry's file holds magic, the key, each part after its length, and a CRC-32 of all that.
const (
	magic       = "gpunb cache 1\n" // the number is the format's version
	entrySuffix = ".gpunb"
	lengthSize  = 4
)

// Key names an entry.
type Key [sha256.Size]byte

// KeyOf returns a key that depends on every string and on where each ends.
func KeyOf(texts ...string) Key {
	all := []byte(magic)
	for _, text := range texts {
		all = append(binary.LittleEndian.AppendUint64(all, uint64(len(text))), text...)
	}
	return sha256.Sum256(all)
}

// String returns the key in hexadecimal.
func (k Key) String() string { return hex.EncodeToString(k[:]) }

func header(key Key) []byte { return append([]byte(magic), key[:]...) }

func encode(key Key, parts [][]byte) []byte {
	data := header(key)
	for _, part := range parts {
		data = append(binary.LittleEndian.AppendUint32(data, uint32(len(part))), part...)
	}
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

func decode(key Key, data []byte) (parts [][]byte, ok bool) {
	end := len(data) - crc32.Size
	if end < 0 || binary.LittleEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return nil, false
	}
	rest, ok := bytes.CutPrefix(data[:end], header(key))
	for ok && len(rest) >= lengthSize {
		size := int(binary.LittleEndian.Uint32(rest))
		if rest = rest[lengthSize:]; size > len(rest) {
			return nil, false
		}
		// The copy is aligned, as a cubin must be when the driver reads it.
		parts, rest = append(parts, bytes.Clone(rest[:size])), rest[size:]
	}
	return parts, ok && len(rest) == 0
}
