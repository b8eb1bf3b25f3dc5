package units

import (
	"math"
	"testing"
	"time"
)

func TestQuantities(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Count(0), "0"},
		{Count(999), "999"},
		{Count(-100000), "-100,000"},
		{Count(math.MaxInt64), "9,223,372,036,854,775,807"},
		{Plural(2, "branch"), "2 branches"},
		{Plural(1, "block"), "1 block"},
		{Plural(4096, "block"), "4,096 blocks"},
		{Size(0), "0"},
		{Size(512), "512"},
		{Size(1000), "1K"},
		{Size(1024), "1K"},
		{Size(1 << 28), "256M"},
		{Size(1e9), "1G"},
		{Size(1 << 62), "4E"},
		{Size(6214149), "6,214,149"},
		{Size(1_500_000), "1,500,000"},
		{Duration(0), "0 ns"},
		{Duration(12345), "12.3 µs"},
		{Duration(999_999), "1 ms"},
		{Duration(-1500 * time.Microsecond), "-1.5 ms"},
		{Duration(90 * time.Second), "90 s"},
		{Duration(time.Hour), "1h0m0s"},
		{Bytes(1000), "1000 B"},
		{Bytes(48 << 10), "48 KiB"},
		{Bytes(3 << 29), "1.5 GiB"},
		{Bandwidth(3.352e12), "3.35 TB/s"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
