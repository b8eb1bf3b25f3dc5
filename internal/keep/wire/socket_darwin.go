package wire

import (
	"net"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// Address returns the socket of the kernel that builds its cells in folder. It is a file there, so it goes with the folder.
func Address(folder string) *net.UnixAddr {
	return &net.UnixAddr{Net: "unix", Name: filepath.Join(folder, "keep.sock")}
}

// Listen claims an address. It fails with EADDRINUSE if a live process has done so.
func Listen(address *net.UnixAddr) (*net.UnixListener, error) {
	// Without the lock, two cells that find a dead holder's file could each remove the other's new one.
	folder, err := os.Open(filepath.Dir(address.Name))
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	if err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX); err != nil {
		return nil, err
	}
	if conn, err := net.DialUnix("unix", nil, address); err == nil {
		_ = conn.Close()
		return nil, syscall.EADDRINUSE
	}
	_ = os.Remove(address.Name) // if a file stays, listening says so
	return net.ListenUnix("unix", address)
}

func peerUser(fd int) (int, error) {
	peer, err := unix.GetsockoptXucred(fd, unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	if err != nil {
		return 0, err
	}
	return int(peer.Uid), nil
}
