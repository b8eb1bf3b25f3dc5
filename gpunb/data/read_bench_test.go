package data_test

import (
	"encoding/csv"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gpunb/gpunb/gpunb"
)

// BenchmarkRead reports each reader's time as a multiple of a plain loop's, which checks nothing, on the same file.
func BenchmarkRead(b *testing.B) {
	const n = 500_000
	random := rand.New(rand.NewPCG(1, 2))
	var table, entries strings.Builder
	for i := range n {
		fmt.Fprintf(&table, "%.4f,%d,item %d,2024-01-02\n", random.Float64()*1e4, i, i%100)
		fmt.Fprintf(&entries, "%d %d %.9e\n", 1+random.IntN(n/10), 1+random.IntN(n/10), random.NormFloat64())
	}
	clean := "price,id,name,date\n" + table.String()
	german := strings.NewReplacer(",", ";", ".", ",", "\n", "\r\n").Replace(clean)
	matrix := fmt.Sprintf("%s%d %d %d\n%s", general, n/10, n/10, n, &entries)
	array := npy("<f8", fmt.Sprintf("(%d,)", 8*n), strings.Repeat("12345678", 8*n))

	for _, c := range []struct {
		name, content string
		read          reader
		plain         func(path string)
	}{
		{"CSV", clean, asCSV, func(path string) { plainLoop(b, path, ',', 0) }},
		{"CSV-decimal-commas", german, asCSV, func(path string) { plainLoop(b, path, ';', 1) }},
		{"MatrixMarket", matrix, asMatrix, func(path string) { plainLoop(b, path, ' ', 0, 1, 2) }},
		{"NPY", array, asNPY, func(path string) {
			content, _ := os.ReadFile(path)
			gpunb.Upload(content, gpunb.On(gpunb.CPU()))
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			path := file(b, c.content)
			b.SetBytes(int64(len(c.content)))
			b.ReportAllocs()
			var plain time.Duration
			for b.Loop() {
				_, err := c.read(path)
				must(b, err)
				b.StopTimer()
				start := time.Now()
				c.plain(path)
				plain += time.Since(start)
				b.StartTimer()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(plain), "×plain")
		})
	}
}

func plainLoop(b *testing.B, path string, separator rune, columns ...int) {
	f, err := os.Open(path)
	must(b, err)
	defer f.Close()
	r := csv.NewReader(f)
	r.Comma, r.ReuseRecord, r.FieldsPerRecord = separator, true, -1
	var values []float64
	for cells, err := r.Read(); err != io.EOF; cells, err = r.Read() {
		for _, column := range columns {
			x, _ := strconv.ParseFloat(cells[column], 64)
			values = append(values, x)
		}
	}
	gpunb.Upload(values, gpunb.On(gpunb.CPU()))
}
