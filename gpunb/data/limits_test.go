package data_test

import (
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/data"
)

// Each reader works on cpu, and returns the device of its result.
type reader func(path string, with ...data.Option) (*gpunb.Device, error)

func placeOf[R interface{ Device() *gpunb.Device }](result R, err error) (*gpunb.Device, error) {
	if err != nil {
		return nil, err
	}
	return result.Device(), nil
}

func onCPU(with options) options { return append(options{data.On(gpunb.CPU())}, with...) }

func asNPY(path string, with ...data.Option) (*gpunb.Device, error) {
	return placeOf(data.ReadNPY[float64](path, onCPU(with)...))
}

func asCSV(path string, with ...data.Option) (*gpunb.Device, error) {
	return placeOf(data.ReadCSV[float64](path, 0, onCPU(with)...))
}

func asMatrix(path string, with ...data.Option) (*gpunb.Device, error) {
	return placeOf(data.ReadMatrixMarket[float64](path, onCPU(with)...))
}

func allocatedBy(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestClaimsAreRefusedBeforeMemoryIsTaken(t *testing.T) {
	const mib = 1 << 20
	gpunb.CPU()
	// Members of a gzip file follow each other.
	flood := func(head, filler string) string {
		return zipped(head) + strings.Repeat(zipped(strings.Repeat(filler, mib/len(filler))), 32)
	}
	small := options{data.Limit(16 * mib)}
	for _, c := range []struct {
		name    string
		read    reader
		content string
		with    options
		want    string
		most    uint64
	}{
		{"shape", asNPY, npy("<f8", "(100000000,)", "12345678"), nil, "800000000 bytes, but 8 follow", mib},
		{"shape in gzip", asNPY, zipped(npy("<f8", "(100000000,)", "12345678")), nil, "but 8 follow", mib},
		{"shape that wraps to 0", asNPY, npy("<f8", "(4294967296, 4294967296)", ""), nil, "no array", mib},
		{"header length", asNPY, "\x93NUMPY\x02\x00\xff\xff\xff\xff{", nil, "claims 4294967307 bytes", mib},
		{"widening", asNPY, npy("|u1", "(4194304,)", strings.Repeat("a", 4*mib)), small, "32 MiB … Limit(32<<20)", mib},
		{"npy flood", asNPY, flood(npy("<f8", "(4194304,)", ""), "\x00"), small, "expands … limit of 16 MiB", mib},
		{"CSV flood", asCSV, flood("x\n", "1\n"), small, "expands", mib},
		{"matrix flood", asMatrix, flood(general+"1 1 4194304\n", "1 1 1.0\n"), small, "expands", mib},
		{"a billion rows", asMatrix, general + "1000000000 1 0\n", nil, "1,000,000,000 rows … limit is 1 GiB", mib},
		{"entries", asMatrix, general + "9 9 50000000\n1 1 1\n", nil, "claims 50,000,000 entries", mib},
		{"dense", asMatrix, banner + "array real general\n2000000000 2000000000\n1\n", nil, "no machine has", mib},
		{"one entry short", asMatrix, general + "9 9 200001\n" + strings.Repeat("1 1 1.5\n", 200_000), nil, "ends after 200,000", mib},
		{"cut in the last line", asMatrix, zipped(general + "9 9 200001\n" + strings.Repeat("1 1 1.5\n", 200_000) + "1 1"), nil, "should be", mib},
		{"endless line", asCSV, flood("x\n", "1"), nil, "no row ends within 1 MiB after line 1", 16 * mib},
		{"endless quote", asCSV, flood("a,b\n1,\"", "\n"), nil, "no row ends", 16 * mib},
		{"endless comment", asMatrix, flood(general, "%"), nil, "no row ends", 16 * mib},
	} {
		t.Run(c.name, func(t *testing.T) {
			path := file(t, c.content)
			var err error
			if took := allocatedBy(func() { _, err = c.read(path, c.with...) }); took > c.most || !isRefusal(err) {
				t.Fatalf("took %d bytes, and gave %v", took, err)
			}
			expect(t, err.Error(), c.want)
		})
	}
}

func TestLimitIsExact(t *testing.T) {
	for _, c := range []struct {
		read    reader
		content string
		needs   int
	}{
		{asNPY, npy("|u1", "(3,)", "abc"), 24},
		{asCSV, "1\n5\n2\n", 24},
		{asCSV, zipped("1.00000000\n"), 11},
		{asMatrix, general + "2 2 1\n1 1 1\n", 48},
	} {
		path := file(t, c.content)
		if device, err := c.read(path, data.Limit(c.needs)); device != gpunb.CPU() {
			t.Errorf("%q is on %v: %v", c.content, device, err)
		}
		if _, err := c.read(path, data.Limit(c.needs-1)); !isRefusal(err) || !strings.Contains(err.Error(), "data.Limit") {
			t.Errorf("%q: %v", c.content, err)
		}
	}
}

func TestFileErrors(t *testing.T) {
	write := func(path string, _ ...data.Option) (*gpunb.Device, error) {
		return nil, data.WriteNPY(path, gpunb.Iota[int](1))
	}
	for _, use := range []reader{asNPY, asCSV, asMatrix, write} {
		path := filepath.Join(t.TempDir(), "absent", "file")
		if _, err := use(path); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), path) {
			t.Errorf("a missing file gave %v", err)
		}
		if _, err := use(t.TempDir()); !isRefusal(err) {
			t.Errorf("a folder gave %v", err)
		}
	}
}

func TestMisusePanics(t *testing.T) {
	csv := func(with ...data.Option) func() { return func() { _, _ = data.ReadCSV[uint8]("", 0, with...) } }
	for want, call := range map[string]func(){
		"ReadNPY: it has no use for Lines; it takes On and Limit": func() { _, _ = data.ReadNPY[int]("", data.Lines(1, 0)) },
		"WriteNPY: the array is nil":                              func() { _ = data.WriteNPY[int]("", nil) },
		"the column is -1":                                        func() { _, _ = data.ReadCSV[int]("", -1) },
		"the zero Option":                                         csv(data.Option{}),
		"Limit is given twice":                                    csv(data.Limit(1), data.Limit(2)),
		"Limit is 0":                                              csv(data.Limit(0)),
		"both given":                                              csv(data.DecimalComma, data.DecimalPoint),
		"Lines(0, 5)":                                             csv(data.Lines(0, 5)),
		"cannot separate":                                         csv(data.Separator('"')),
		"Missing, -1, is out of the range of uint8":               csv(data.Missing(-1)),
		"the device of On is nil":                                 csv(data.On(nil)),
	} {
		if err := gpunb.Try(call); !isRefusal(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
