package pool

import "testing"

func TestCapSettings(t *testing.T) {
	const refused = -1
	for setting, want := range map[string]int{
		"": 0, "64KiB": 64 << 10, "512MiB": 512 << 20, "1.5 GiB": 3 << 29, "2TiB": 2 << 40,
		"4": refused, "4G": refused, "4GB": refused, "GiB": refused, "0GiB": refused, "-1GiB": refused,
		"NaNGiB": refused, "InfGiB": refused, "1e30GiB": refused,
	} {
		t.Setenv("GPUNB_MEMORY_CAP", setting)
		got, err := Cap()
		if err != nil {
			got = refused
		}
		if got != want {
			t.Errorf("%q gave %d (%v), want %d", setting, got, err, want)
		}
	}
}
