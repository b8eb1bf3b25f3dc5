package keep

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/keep/wire"
	"github.com/gpunb/gpunb/internal/userdir"
)

// patience bounds the wait for a holder, which may have to start a GPU.
const patience = 2 * time.Minute

// lease is a connection to the holder, and so a claim on any block that a reply has named.
type lease struct {
	conn  *net.UnixConn
	file  *os.File // the block, if it is in host memory
	taken bool     // by a region, which will hang up
}

// holderError is a failure to talk to the holder, where other errors are its answers or the driver's.
type holderError struct{ error }

func (e holderError) Unwrap() error { return e.error }

func unreachable(err error) error {
	const reinstall = `run "gpunb install" from the source that this notebook imports, and restart the kernel`
	message := "the process that holds kept arrays has ended (%v), and they are lost; Keep them again, and if that fails too, " + reinstall
	switch {
	case errors.Is(err, wire.ErrVersion):
		message = "the process that holds kept arrays is from another version of gpunb: %v; " + reinstall
	case errors.Is(err, wire.ErrStranger):
		message = "the socket for this notebook's kept arrays is taken: %v; restart the kernel, which picks another"
	case errors.Is(err, os.ErrDeadlineExceeded):
		message = "the process that holds kept arrays does not answer (%v); restart the kernel"
	}
	return holderError{fault.New(fault.ErrUnavailable, message, err)}
}

// dial returns nil and no error if there is no holder.
func (s *remote) dial() (*lease, error) {
	conn, err := net.DialUnix("unix", nil, s.address)
	// Linux says EAGAIN while the holder has a full queue of callers.
	for deadline := time.Now().Add(patience); errors.Is(err, syscall.EAGAIN) && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
		conn, err = net.DialUnix("unix", nil, s.address)
	}
	if errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, syscall.ENOENT) {
		return nil, nil
	} else if err != nil {
		return nil, holderError{fault.New(fault.ErrUnavailable, "the process that holds kept arrays cannot be reached: %v", err)}
	}
	if err := wire.CheckPeer(conn, s.user); err != nil {
		_ = conn.Close()
		return nil, unreachable(err)
	}
	return &lease{conn: conn}, nil
}

func (s *remote) dialOrStart() (*lease, error) {
	for deadline := time.Now().Add(5 * time.Second); ; time.Sleep(time.Millisecond) {
		if l, err := s.dial(); l != nil || err != nil {
			return l, err
		}
		l, err := s.start()
		if !errors.Is(err, syscall.EADDRINUSE) {
			return l, err
		}
		if time.Now().After(deadline) {
			return nil, cannotStart(err)
		}
	}
}

// start claims the socket and hands it to a new holder. So only one of many callers starts a holder,
// and the others can connect before it is ready.
func (s *remote) start() (*lease, error) {
	listener, err := wire.Listen(s.address)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, err
	} else if err != nil {
		return nil, cannotStart(err)
	}
	listener.SetUnlinkOnClose(false)
	defer listener.Close()
	if err := s.spawn(listener); err != nil {
		return nil, cannotStart(err)
	}
	l, err := s.dial()
	if l == nil && err == nil {
		err = unreachable(syscall.ECONNREFUSED)
	}
	return l, err
}

func cannotStart(err error) error {
	return holderError{fault.New(fault.ErrUnavailable,
		`the process that holds kept arrays does not start: %v; run "gpunb install", or set GPUNB_HOME to an installation`, err)}
}

// spawn runs the installed command. The cell's own program would run the user's initialisers, and GoNB overwrites it.
func (s *remote) spawn(listener *net.UnixListener) error {
	home, err := userdir.Home()
	if err != nil {
		return err
	}
	socket, err := listener.File()
	if err != nil {
		return err
	}
	defer socket.Close()
	// GoNB takes a cell to be running for as long as its output is open.
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer null.Close()
	command := filepath.Join(home, "bin", "gpunb")
	holder, err := os.StartProcess(command, []string{command, wire.Verb, strconv.Itoa(s.kernel)}, &os.ProcAttr{
		Dir:   "/",
		Files: []*os.File{socket, null, null},
		Sys:   &syscall.SysProcAttr{Setsid: true}, // out of reach of signals to the cell's group
	})
	if err == nil {
		go func() { _, _ = holder.Wait() }()
	}
	return err
}

func (l *lease) ask(op wire.Op, e Entry) (reply wire.Reply, err error) {
	_ = l.conn.SetDeadline(time.Now().Add(patience)) // it fails only where sending does
	var file *os.File
	if err = wire.Send(l.conn, wire.Request{Op: op, Entry: e}, nil); err == nil {
		file, err = wire.Receive(l.conn, &reply)
	}
	if file != nil {
		l.file = file
	}
	switch {
	case err != nil:
		return reply, unreachable(err)
	case reply.OutOfMemory:
		return reply, fault.New(fault.ErrOutOfMemory, "%s", reply.Failure)
	case reply.Failure != "":
		return reply, fault.New(fault.ErrUnavailable, "%s", reply.Failure)
	}
	return reply, nil
}

// end gives up all that no region has taken over.
func (l *lease) end() {
	if l.file != nil {
		_ = l.file.Close()
	}
	if !l.taken {
		l.hangUp()
	}
}

// hangUp waits for the holder to do so too, by when it has freed a block that has no other user.
func (l *lease) hangUp() {
	_ = l.conn.SetDeadline(time.Now().Add(5 * time.Second))
	if l.conn.CloseWrite() == nil {
		_, _ = l.conn.Read(make([]byte, 1))
	}
	_ = l.conn.Close()
}
