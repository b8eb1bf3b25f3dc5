package notebooks_test

import (
	"net"
	"strings"
	"testing"
	"time"

	"github.com/gpunb/gpunb/internal/keep/wire"
	"github.com/gpunb/gpunb/internal/notebooktest"
)

// Package keep's own tests cover the rest, with processes that stand in for GoNB.
func TestKeptArraysOutliveTheirCells(t *testing.T) {
	const both = "import (\"fmt\"; \"os\"; \"github.com/gpunb/gpunb/gpunb\")\n"
	cells := notebooktest.Shared(t).RunCells(t, nil,
		both+"%%\ngpunb.Keep(\"keys\", gpunb.Upload([]int32{3, 1, 2}))\nfmt.Print(os.Getenv(\"GONB_TMP_DIR\"))\npanic(\"oops\")",
		"var keys = gpunb.Kept[int32](\"keys\")\n%%\ngpunb.Sort(keys)",
		"%reset",
		both+"%%\nfmt.Print(gpunb.Kept[int32](\"keys\"))\ngpunb.Show(gpunb.KeptArrays())",
		"var again = gpunb.Keep(\"again\", gpunb.Iota[int](2))\n%%\ngpunb.Sort(again)\ngpunb.Sort[int](nil)",
		"var lost = gpunb.Kept[int32](\"kyes\")",
	).Cells
	wantIn(t, cells[0].Stderr, "panic: oops")
	if cells[1].Stderr+cells[1].Error != "" || cells[3].Stdout != "[1 2 3]" {
		t.Errorf("the cells gave %+v", cells)
	}
	wantIn(t, cells[3].Plain, "1 kept array", "keys", "int32", "12 B")
	wantIn(t, cells[4].Stderr, "Sort may change the array of var again", "after a cell's %%", `keys is nil`, `call Keep("name", a) there`)
	wantIn(t, cells[5].Stderr, `no array is kept as "kyes"`, `"keys" (3 × int32)`, "%rm lost")

	folder := strings.TrimSpace(cells[0].Stdout)
	wantIn(t, folder, "gonb_")
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		conn, err := net.DialUnix("unix", nil, wire.Address(folder))
		if err != nil {
			break
		}
		if _ = conn.Close(); time.Since(start) > time.Minute {
			t.Fatal("the holder has outlived its kernel")
		}
	}
}
