// Package holder is the process that owns a notebook's kept arrays. The gpunb command links it, and cells do not.
package holder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/keep/wire"
	"github.com/gpunb/gpunb/internal/pool"
)

// Run serves the socket that is standard input, until the kernel ends or ctx does. args holds the kernel's process id.
// The caller then exits, which frees all memory.
func Run(ctx context.Context, args []string) error {
	kernel, err := strconv.Atoi(strings.Join(args, " "))
	if err != nil {
		return errors.New("only gpunb.Keep starts a holder")
	}
	socket, err := net.FileListener(os.Stdin)
	listener, ok := socket.(*net.UnixListener)
	if !ok {
		return errors.Join(errors.New("only gpunb.Keep starts a holder"), err)
	}
	listener.SetUnlinkOnClose(true)
	defer listener.Close()
	var ledger *pool.Ledger
	if folder := os.Getenv("GONB_TMP_DIR"); folder != "" {
		ledger, _ = pool.OpenLedger(folder) // where GoNB cannot write, no further cell is built
	}
	defer ledger.Close()
	go serve(listener, os.Geteuid(), ledger)

	ended := make(chan error, 1)
	go func() { ended <- awaitExit(kernel) }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return nil
	}
}

// table is what is kept.
type table struct {
	mu     sync.Mutex
	kept   map[string]item
	ledger *pool.Ledger
}

type item struct {
	entry wire.Entry
	block *block
}

// serve answers the given user until the listener is closed.
func serve(listener *net.UnixListener, user int, ledger *pool.Ledger) {
	t := &table{kept: map[string]item{}, ledger: ledger}
	for {
		switch conn, err := listener.AcceptUnix(); {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			time.Sleep(10 * time.Millisecond) // running out of descriptors is no reason to lose the arrays
		case wire.CheckPeer(conn, user) != nil:
			_ = conn.Close()
		default:
			go t.converse(conn)
		}
	}
}

// converse answers one connection, and ends its lease before it hangs up.
func (t *table) converse(conn *net.UnixConn) {
	var lease item
	defer conn.Close()
	defer func() { lease.block.release() }()
	for {
		var request wire.Request
		if _, err := wire.Receive(conn, &request); err != nil {
			if errors.Is(err, wire.ErrVersion) {
				_ = wire.Send(conn, wire.Reply{}, nil) // its header tells the cell this holder's version
			}
			return
		}
		leased := lease.block
		reply, err := t.answer(request, &lease)
		if err != nil {
			reply.Failure, reply.OutOfMemory = fault.In("", err).Message, errors.Is(err, fault.ErrOutOfMemory)
		}
		var file *os.File
		if lease.block != leased {
			reply.Entry, reply.Handle, file = lease.entry, lease.block.handle, lease.block.file
		}
		reply.Holder = os.Getpid()
		if wire.Send(conn, reply, file) != nil {
			return
		}
	}
}

func (t *table) answer(request wire.Request, lease *item) (reply wire.Reply, err error) {
	asked := request.Entry
	if leased := lease.block != nil; leased != (request.Op == wire.Commit) {
		return reply, fmt.Errorf("request %d is out of turn", request.Op)
	}
	if request.Op == wire.Reserve {
		*lease, err = reserve(asked, t.ledger)
		return reply, err
	}
	if request.Op == wire.Commit {
		asked = lease.entry
	}

	var dropped *block
	defer func() { dropped.release() }() // freeing may be slow, so it comes after the unlock
	t.mu.Lock()
	defer t.mu.Unlock()
	old, found := t.kept[asked.Name]
	switch op := request.Op; {
	case op == wire.List:
		reply.All = t.entries()
	case op == wire.Commit:
		t.kept[asked.Name], dropped = item{asked, lease.block.retain()}, old.block
	case !found || op == wire.Describe && old.entry.Block != asked.Block:
		reply.Missing, reply.All = true, t.entries()
	case op == wire.Attach:
		*lease = item{old.entry, old.block.retain()}
	case op == wire.Describe:
		old.entry.Type, old.entry.Layout, old.entry.Shape = asked.Type, asked.Layout, asked.Shape
		t.kept[asked.Name] = old
	case op == wire.Forget:
		delete(t.kept, asked.Name)
		dropped = old.block
	default:
		err = fmt.Errorf("request %d is unknown", op)
	}
	return reply, err
}

func (t *table) entries() []wire.Entry {
	var all []wire.Entry
	for _, kept := range t.kept {
		all = append(all, kept.entry)
	}
	slices.SortFunc(all, func(a, b wire.Entry) int { return cmp.Compare(a.Name, b.Name) })
	return all
}
