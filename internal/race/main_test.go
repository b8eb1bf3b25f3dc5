package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestAlternate(t *testing.T) {
	var order []time.Duration
	scripted := func(check error, times ...time.Duration) contender {
		return contender{check: func() error { return check }, measure: func() time.Duration {
			order, times = append(order, times[0]), times[1:]
			return order[len(order)-1]
		}}
	}
	medians, err := alternate(3, scripted(nil, 900, 3, 1, 2), scripted(nil, 800, 10, 30, 20))
	if err != nil || !slices.Equal(medians, []time.Duration{2, 20}) || !slices.Equal(order, []time.Duration{900, 800, 3, 10, 1, 30, 2, 20}) {
		t.Errorf("medians %v from runs %v, error %v", medians, order, err)
	}
	wrong := errors.New("wrong")
	if _, err := alternate(1, scripted(nil, 1, 1), scripted(wrong, 1, 1)); !errors.Is(err, wrong) {
		t.Errorf("a wrong contender gives %v", err)
	}
}

func TestChoose(t *testing.T) {
	for _, c := range []struct{ only, sizes, want string }{
		{"scan,*/zipf", "2^20,1_000", "scan/uint32 [1048576], scan/float32 [1048576], sort/zipf [1048576 1000], pairs/zipf [1048576 1000]"},
		{"pairs/999,copy", "10000", "pairs/999 [10000]"},
		{"scan,srot", "", `there is no family "srot"`},
		{"scan", "1000", `no chosen family has the size "1000"`},
		{"", "many", `no chosen family has the size "many"`},
	} {
		chosen, err := choose(c.only, c.sizes)
		var found []string
		for _, f := range chosen {
			found = append(found, fmt.Sprint(f.name, " ", f.sizes))
		}
		got := strings.Join(found, ", ")
		if err != nil {
			got, _, _ = strings.Cut(err.Error(), ";")
		}
		if got != c.want {
			t.Errorf("-only %q -sizes %q gives %s", c.only, c.sizes, got)
		}
	}
}

func TestTableMarksRowsAndOutlivesFailures(t *testing.T) {
	var out strings.Builder
	table, r := &table{out: &out, speeds: speeds{4e9, 2e9, 1e9}}, &round{n: 1024, samples: 1}
	taking := func(d time.Duration, check error) side {
		return side{func() {}, func() { r.reported = d }, func() error { return check }}
	}
	least, peer := traffic{4000, 4000, 4000}, taking(30*time.Microsecond, nil)
	table.race(family{name: "broken", rows: func(*round) []row { panic("no memory") }}, r)
	table.race(family{targets: targets{1024: 2}, rows: func(*round) []row {
		return []row{
			{"wrong", "peer", 1, least, taking(1, errors.New("bad\nkey")), peer},
			{"faulty", "peer", 1, least, side{reset: func() { panic("fault") }}, peer},
			{"slow", "peer", 1, least, taking(20*time.Microsecond, nil), peer},
			{"fast", "peer", 1, least, taking(10*time.Microsecond, nil), peer},
		}
	}}, r)
	const want = `| broken | | 2^10 | | | | | **failed**: no memory |
| wrong against peer | | 2^10 | | | | | **failed**: contender 1 is wrong: bad key |
| faulty against peer | | 2^10 | | | | | **failed**: fault |
| slow | peer | 2^10 | 20.0 | 30.0 | 7.0 | 1.50 | 2 **short** |
| fast | peer | 2^10 | 10.0 | 30.0 | 7.0 | 3.00 | 2 |
`
	if out.String() != want || table.failed != 3 || table.short != 1 {
		t.Errorf("%d failed and %d short in\n%s", table.failed, table.short, &out)
	}
}

func TestPeersAreKeptBySourceAndFlags(t *testing.T) {
	bin, dir := t.TempDir(), t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "nvcc"), []byte("#!/bin/sh\n: >\"$2\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	first, err := buildPeer(mainPeer, "source", "sm_90", dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir) // which has no nvcc
	if again, err := buildPeer(mainPeer, "source", "sm_90", dir); again != first || err != nil {
		t.Errorf("%s is found again as %q, with error %v", first, again, err)
	}
	for _, other := range [][2]string{{"edited", "sm_90"}, {"source", "sm_75"}} {
		if path, err := buildPeer(mainPeer, other[0], other[1], dir); err == nil {
			t.Errorf("%q takes %s", other, path)
		}
	}
}
