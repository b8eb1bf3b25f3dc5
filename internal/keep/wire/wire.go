// Package wire is the protocol between a notebook's cells and the holder of its kept arrays.
//
// A connection is also a lease: the block that a reply names stays allocated until the connection ends.
// So a cell that dies, at whatever point, leaves nothing to clean up.
package wire

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"syscall"
)

// Version starts every message, before its length. Change it with any change to the messages' meaning.
const Version = 1

// Verb is the argument that makes the gpunb command a holder. The kernel's process id follows it,
// and standard input is the listening socket.
const Verb = "hold"

// Errors that mean more than a broken connection.
var (
	ErrVersion  = errors.New("the other side speaks another version of the protocol")
	ErrStranger = errors.New("the other side belongs to another user")
)

// Entry describes a kept array.
type Entry struct {
	Name string
	// Type is the element type's name in Go, and Layout a digest of what its bytes mean.
	Type, Layout string
	Shape        []int
	Bytes        int
	// Device is "cpu", "sim" or a GPU's UUID, since its number may differ between cells. Place is its name for people.
	Device, Place string
	// InHost says that the block is shared host memory, and not a GPU's.
	InHost bool
	// Block identifies the memory. It is random, so that it differs between holders too.
	Block uint64
}

// Footprint returns the memory that e's block takes. A GPU's driver packs small allocations into one page,
// and a handle would share the whole of it, so there a block is whole pages.
func Footprint(e Entry) int {
	const page = 2 << 20
	size := max(e.Bytes, 1)
	if e.InHost {
		return size
	}
	return (size + page - 1) / page * page
}

// Op is what a request asks for.
type Op int

// The requests.
const (
	// List asks for all entries.
	List Op = iota
	// Reserve leases a new block for Entry, and Commit then keeps it under Entry's name.
	Reserve
	Commit
	// Attach leases the block that is kept under Entry.Name.
	Attach
	// Describe replaces an entry that has the same name and block.
	Describe
	// Forget drops the entry with Entry.Name.
	Forget
)

// Request is a message from a cell.
type Request struct {
	Op    Op
	Entry Entry
}

// Reply answers a request. One that leases host memory comes with its file.
type Reply struct {
	Entry Entry
	// Handle is the CUDA IPC handle of a block on a GPU.
	Handle [64]byte
	// Missing says that there is no such entry. All is then set, as it is for List.
	Missing bool
	All     []Entry
	// Failure says why a request was not met, and OutOfMemory whether that was for lack of room.
	Failure     string
	OutOfMemory bool
	// Holder is the holder's process id.
	Holder int
}

const (
	headerBytes = 8
	maxBytes    = 64 << 20
)

// Send writes a message, with a file unless that is nil.
func Send(conn *net.UnixConn, message any, file *os.File) error {
	frame := bytes.NewBuffer(make([]byte, headerBytes))
	if err := gob.NewEncoder(frame).Encode(message); err != nil {
		return err
	}
	data := frame.Bytes()
	binary.BigEndian.PutUint32(data, Version)
	binary.BigEndian.PutUint32(data[4:], uint32(len(data)-headerBytes))
	var rights []byte
	if file != nil {
		rights = syscall.UnixRights(int(file.Fd()))
	}
	sent, _, err := conn.WriteMsgUnix(data, rights, nil)
	if err == nil && sent < len(data) {
		_, err = conn.Write(data[sent:])
	}
	return err
}

// Receive reads a message, and returns the file that came with it, if any.
func Receive(conn *net.UnixConn, message any) (*os.File, error) {
	var header [headerBytes]byte
	control := make([]byte, syscall.CmsgSpace(4))
	got, controlBytes, _, _, err := conn.ReadMsgUnix(header[:], control)
	if err != nil {
		return nil, err
	}
	file := fileIn(control[:controlBytes])
	if _, err = io.ReadFull(conn, header[got:]); err == nil {
		err = readBody(conn, header, message)
	}
	if err != nil && file != nil {
		_ = file.Close()
		file = nil
	}
	return file, err
}

func readBody(conn io.Reader, header [headerBytes]byte, message any) error {
	version, size := binary.BigEndian.Uint32(header[:]), binary.BigEndian.Uint32(header[4:])
	if version != Version {
		return fmt.Errorf("%w (%d, not %d)", ErrVersion, version, Version)
	}
	if size > maxBytes {
		return fmt.Errorf("a message of %d bytes is too long", size)
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(conn, body); err != nil {
		return err
	}
	return gob.NewDecoder(bytes.NewReader(body)).Decode(message)
}

func fileIn(control []byte) *os.File {
	messages, err := syscall.ParseSocketControlMessage(control)
	if err != nil || len(messages) == 0 {
		return nil
	}
	fds, err := syscall.ParseUnixRights(&messages[0])
	if err != nil || len(fds) == 0 {
		return nil
	}
	return os.NewFile(uintptr(fds[0]), "kept array")
}

// CheckPeer fails unless the other end of conn belongs to the given user.
func CheckPeer(conn *net.UnixConn, user int) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	var peer int
	if failure := raw.Control(func(fd uintptr) { peer, err = peerUser(int(fd)) }); failure != nil {
		return failure
	}
	if err == nil && peer != user {
		return fmt.Errorf("%w (%d, not %d)", ErrStranger, peer, user)
	}
	return err
}
