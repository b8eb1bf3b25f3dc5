package wire

import (
	"crypto/sha256"
	"fmt"
	"net"
	"syscall"
)

// Address returns the socket of the kernel that builds its cells in folder.
// It is abstract: it has no file, and goes when its process does.
func Address(folder string) *net.UnixAddr {
	digest := sha256.Sum256([]byte(folder))
	return &net.UnixAddr{Net: "unix", Name: fmt.Sprintf("@gpunb-keep-%x", digest[:16])}
}

// Listen claims an address. It fails with EADDRINUSE if another process has done so.
func Listen(address *net.UnixAddr) (*net.UnixListener, error) { return net.ListenUnix("unix", address) }

func peerUser(fd int) (int, error) {
	peer, err := syscall.GetsockoptUcred(fd, syscall.SOL_SOCKET, syscall.SO_PEERCRED)
	if err != nil {
		return 0, err
	}
	return int(peer.Uid), nil
}
