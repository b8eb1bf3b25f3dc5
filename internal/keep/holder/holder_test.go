package holder

import (
	"errors"
	"net"
	"os"
	"testing"

	"github.com/gpunb/gpunb/internal/keep/wire"
)

// start serves the given user in this process, and returns a way to connect.
func start(t *testing.T, user int) (dial func() *net.UnixConn) {
	t.Helper()
	folder, err := os.MkdirTemp("", "keep") //nolint:usetesting // macOS has no room for a longer socket path
	if err != nil {
		t.Fatal(err)
	}
	listener, err := wire.Listen(wire.Address(folder))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = errors.Join(listener.Close(), os.RemoveAll(folder)) })
	go serve(listener, user, nil)
	return func() *net.UnixConn {
		conn, err := net.DialUnix("unix", nil, wire.Address(folder))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close() })
		return conn
	}
}

func ask(conn *net.UnixConn, op wire.Op) (reply wire.Reply, err error) {
	if err = wire.Send(conn, wire.Request{Op: op, Entry: wire.Entry{Name: "a", InHost: true}}, nil); err == nil {
		_, err = wire.Receive(conn, &reply)
	}
	return reply, err
}

func TestOnlyItsOwnUserIsAnswered(t *testing.T) {
	if _, err := ask(start(t, os.Geteuid())(), wire.List); err != nil {
		t.Errorf("its own user gets %v", err)
	}
	if reply, err := ask(start(t, os.Geteuid()+1)(), wire.List); err == nil {
		t.Errorf("another user gets %+v", reply)
	}
}

func TestACellOfAnotherVersionChangesNothing(t *testing.T) {
	dial := start(t, os.Geteuid())
	conn := dial()
	if _, err := ask(conn, wire.Reserve); err != nil {
		t.Fatal(err)
	}
	if _, err := conn.Write([]byte{0, 0, 0, wire.Version + 1, 0, 0, 0, 0}); err != nil {
		t.Fatal(err)
	}
	if _, err := wire.Receive(conn, new(wire.Reply)); err != nil {
		t.Errorf("the cell does not learn the holder's version: %v", err)
	}
	if _, err := ask(conn, wire.Commit); err == nil {
		t.Error("the holder went on with that cell")
	}
	if reply, err := ask(dial(), wire.List); err != nil || len(reply.All) != 0 {
		t.Errorf("the next cell gets %+v, %v", reply, err)
	}
}

func TestRequestsOutOfTurnAreRefused(t *testing.T) {
	conn := start(t, os.Geteuid())()
	for i, step := range []struct {
		op      wire.Op
		refused bool
	}{{wire.Commit, true}, {wire.Reserve, false}, {wire.Reserve, true}, {wire.Attach, true}, {wire.Commit, false}} {
		if reply, err := ask(conn, step.op); err != nil || (reply.Failure != "") != step.refused {
			t.Errorf("step %d gives %+v, %v", i, reply, err)
		}
	}
}
