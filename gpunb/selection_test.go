package gpunb

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestSelectDevice(t *testing.T) {
	first, second := &Device{}, &Device{}
	works := func(d *Device) card { return card{device: d, open: func() error { return nil }} }
	busy := card{open: func() error { return errors.New("the card is busy") }}
	old := card{problem: errors.New("the card is too old")}
	for _, test := range []struct {
		setting string
		cards   []card // nil for no driver
		want    *Device
		says    string
	}{
		{"", []card{works(first), works(second)}, first, ""},
		{"auto", []card{busy, old, works(second)}, second, ""},
		{" CUDA ", []card{works(first)}, first, ""},
		{"cuda:1", []card{works(first), works(second)}, second, ""},
		{"cpu", []card{works(first)}, CPU(), "GPUNB_DEVICE is cpu"},
		{"", nil, CPU(), "no driver"},
		{"", []card{old, busy}, CPU(), "too old"},
		{"cuda", nil, nil, "GPUNB_DEVICE is cuda (auto would fall back to cpu), but no driver"},
		{"cuda:0", []card{busy, works(second)}, nil, "busy"},
		{"cuda:2", []card{works(first), works(second)}, nil, "has 2 GPUs"},
		{"gpu", nil, nil, `"gpu"; set it to auto, cuda, cuda:N, cpu or sim`},
		{"cuda:-1", nil, nil, "set it to"},
		{"cuda:", nil, nil, "set it to"},
		{"0", nil, nil, "set it to"},
	} {
		got := selectDevice(test.setting, func() ([]card, error) {
			if test.cards == nil {
				return nil, errors.New("no driver")
			}
			return test.cards, nil
		})
		if said := fmt.Sprint(got.noGPU, got.err); got.device != test.want || (got.err != nil) != (test.want == nil) || !strings.Contains(said, test.says) {
			t.Errorf("%q with %d cards: got device %p and %s; want %p and %q", test.setting, len(test.cards), got.device, said, test.want, test.says)
		}
	}
}

func TestUse(t *testing.T) {
	defer Use(Default())
	Use(CPU())
	if info := Info(); Zeros[int](1).Device() != CPU() || info.Device != CPU() || info.NoGPU == nil || CPU().IsGPU() {
		t.Errorf("after Use(CPU()): %v", info)
	}
}
