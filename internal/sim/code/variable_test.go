package code

import "testing"

func TestLastName(t *testing.T) {
	for symbol, want := range map[string]string{
		"tile": "tile", "_ZZ9transposePfE4tile": "tile", "_ZN2ns4tileE": "tile", "_ZZ1kvE4tile_0": "tile", "_ZZ1kvE2s1": "s1",
		"_ZZ1kPiE3s_1": "s_1", "_ZZ3sumILi256EEvPfE12partial_sums": "partial_sums", "_ZZ1kvE6tile1d": "tile1d", "_ZZ1kvE4SIZE": "SIZE",
		"_ZN39_INTERNAL_00000000_9_kernel_cu_27ab12cd5callsE": "calls", "_ZN3ns25tableE": "table", "_Z": "_Z",
	} {
		if got := lastName(symbol); got != want {
			t.Errorf("%s gives %q, want %q", symbol, got, want)
		}
	}
}
