package keep

import (
	"github.com/gpunb/gpunb/internal/cpu"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
)

// interruptedCopy is the cpu, with a copy that writes one byte and then runs the test's code.
type interruptedCopy struct {
	*cpu.Driver
	during func()
}

func (d interruptedCopy) Copy(dst, _ driver.Memory, _ driver.Stream) error {
	dst.Host[0] = 0xff
	d.during()
	return nil
}

// PutOnCPU keeps size bytes, and calls during in the middle of the copy.
func PutOnCPU(name string, size int, during func()) {
	device.New(interruptedCopy{cpu.New("cpu"), during}).Do("Keep", nil, func(c *device.Call) {
		_, _, err := Put(c, Entry{Name: name, Place: "cpu"}, driver.Memory{Size: size})
		c.Check(err)
	})
}

// ListAs asks the notebook's holder as a cell of the given user would.
func ListAs(user int) error {
	s := currentStore().(*remote)
	s.user = user
	_, err := s.list()
	return err
}
