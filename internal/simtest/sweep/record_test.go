package sweep

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

var recording = flag.Bool("record", false, "write what the GPU gives to testdata")

// A record is gzipped text: this line, a line that names the card, and a line for each column. That has the column's
// name, a tab, and the values in hexadecimal, or a digest of them if they are exact. The version goes up when the
// inputs or the format change.
const recordVersion = "gpunb sweep 1"

func recordPath(name string) string { return filepath.Join("testdata", name+".txt.gz") }

func (c column) digest() string {
	data := make([]byte, 0, 8*len(c.values))
	for _, x := range c.values {
		data = binary.LittleEndian.AppendUint64(data, x)
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:6])
}

func writeRecord(t *testing.T, name string, columns []column) {
	t.Helper()
	info := gpunb.Info()
	if !info.Device.IsGPU() {
		t.Fatal("-record needs a GPU: ", info.NoGPU)
	}
	text := fmt.Appendf(nil, "%s\n%s, driver for CUDA %s, NVRTC %s\n", recordVersion, info.Device.Name(), info.Driver, info.NVRTC)
	for _, c := range columns {
		entry := c.digest()
		if c.bound != nil {
			entry = strings.Trim(fmt.Sprintf("%x", c.values), "[]")
		}
		text = fmt.Appendf(text, "%s\t%s\n", c.name, entry)
	}
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	if _, err := w.Write(text); err != nil {
		t.Fatal(err)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(recordPath(name), packed.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
}

func readRecord(t *testing.T, name string) (card string, entries map[string]string) {
	t.Helper()
	file, err := os.Open(recordPath(name))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	r, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	if len(lines) < 2 || lines[0] != recordVersion {
		t.Fatalf("%s is not a record of %q: run the test on a GPU with -record", file.Name(), recordVersion)
	}
	entries = map[string]string{}
	for _, line := range lines[2:] {
		name, entry, _ := strings.Cut(line, "\t")
		entries[name] = entry
	}
	return lines[1], entries
}

// checkOrRecord is check, but with -record it first replaces the record.
func checkOrRecord(t *testing.T, name string, columns []column) {
	t.Helper()
	if *recording && !t.Failed() {
		writeRecord(t, name, columns)
	}
	check(t, name, columns)
}

// check holds columns to the named record.
func check(t *testing.T, name string, columns []column) {
	t.Helper()
	card, entries := readRecord(t, name)
	total, approximate := 0, 0
	for _, c := range columns {
		total += len(c.values)
		entry, ok := entries[c.name]
		switch {
		case !ok:
			t.Errorf("%s is not on record: run the test on a GPU with -record", c.name)
		case c.bound != nil:
			approximate++
			if text := c.differences(parseValues(t, entry)); text != "" {
				t.Error(text)
			}
		case c.digest() != entry:
			t.Errorf("%s differs from what the card gave", c.name)
		}
	}
	t.Logf("%d values in %d columns, of which %d are approximate, against %s", total, len(columns), approximate, card)
}

func parseValues(t *testing.T, entry string) (values []uint64) {
	t.Helper()
	for word := range strings.FieldsSeq(entry) {
		x, err := strconv.ParseUint(word, 16, 64)
		if err != nil {
			t.Fatal(err)
		}
		values = append(values, x)
	}
	return values
}
