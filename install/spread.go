package install

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/gpunb/gpunb/internal/cuda"
	"github.com/gpunb/gpunb/internal/gpu"
)

// assignGPU returns the setting that shows this kernel's cells only one of the GPUs, or nothing if there is no choice
// to make. Kernels take the usable GPUs in turn.
func (h *home) assignGPU() []string {
	if device := strings.ToLower(strings.TrimSpace(os.Getenv("GPUNB_DEVICE"))); !slices.Contains([]string{"", "auto", "cuda"}, device) {
		return nil
	}
	const visible = "CUDA_VISIBLE_DEVICES"
	cards, _ := cuda.Cards() // the cells say why there is no GPU
	listed := strings.Split(os.Getenv(visible), ",")
	var usable []string
	for ordinal, card := range cards {
		name := strconv.Itoa(ordinal)
		if ordinal < len(listed) && listed[0] != "" { // the driver counts from the start of that list
			name = strings.TrimSpace(listed[ordinal])
		}
		if card.Properties().Arch >= gpu.MinArch {
			usable = append(usable, name)
		}
	}
	if len(usable) < 2 {
		return nil
	}
	return []string{visible + "=" + usable[h.takeSeat()%len(usable)]}
}

// takeSeat returns the lowest number that no other kernel of the installation has, whoever its user is. A seat is the name
// of an abstract socket, which needs no folder that all can write. Nothing listens there: the descriptor passes to GoNB,
// and the name is free again however the kernel ends.
func (h *home) takeSeat() int {
	socket, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return os.Getpid()
	}
	row := "@gpunb-seat-" + digest([]byte(h.dir))[:16] + "-"
	for seat := 0; ; seat++ {
		err := syscall.Bind(socket, &syscall.SockaddrUnix{Name: row + strconv.Itoa(seat)})
		if err == nil {
			return seat
		} else if !errors.Is(err, syscall.EADDRINUSE) {
			return os.Getpid() // which still spreads the kernels, if less evenly
		}
	}
}
