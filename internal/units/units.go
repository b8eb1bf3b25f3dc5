// Package units writes quantities for people to read.
package units

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// Count writes n with commas between thousands: "1,048,576".
func Count(n int) string {
	digits := strconv.Itoa(n)
	first := len(digits) - len(strings.TrimPrefix(digits, "-"))
	for at := len(digits) - 3; at > first; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Plural writes a count of things: "1 block", "4,096 blocks".
func Plural(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ch"):
		noun += "es"
	default:
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Size writes a problem's size briefly and without rounding. Powers of two and round decimal numbers
// both take the usual letters, so 1,024 and 1,000 are each "1K"; any other size is written out.
func Size(n int) string {
	for _, base := range []int{1000, 1024} {
		rest, letter := n, 0
		for rest != 0 && rest%base == 0 {
			rest, letter = rest/base, letter+1
		}
		if letter > 0 && rest < base {
			return strconv.Itoa(rest) + "KMGTPE"[letter-1:letter]
		}
	}
	return Count(n)
}

// Duration writes d to three significant digits: "12.3 µs".
func Duration(d time.Duration) string {
	if d.Abs() >= 1000*time.Second {
		return d.Round(time.Second).String()
	}
	return scaled(float64(d), 1000, "ns", "µs", "ms", "s")
}

// Bytes writes an amount of memory to three significant digits: "79.2 GiB".
func Bytes(n int) string {
	return scaled(float64(n), 1024, "B", "KiB", "MiB", "GiB", "TiB", "PiB")
}

// Bandwidth writes bytes a second to three significant digits: "3.35 TB/s".
func Bandwidth(bytesPerSecond float64) string {
	return scaled(bytesPerSecond, 1000, "B/s", "kB/s", "MB/s", "GB/s", "TB/s")
}

// Number writes x to three significant digits, or as a whole number if it has more before the point.
func Number(x float64) string {
	if math.Abs(x) >= 100 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}

func scaled(x, base float64, names ...string) string {
	for len(names) > 1 && math.Round(math.Abs(x)) >= base {
		x, names = x/base, names[1:]
	}
	return Number(x) + " " + names[0]
}
