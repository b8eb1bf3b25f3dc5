package hub_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/notebooktest"
)

var crowd = flag.Bool("crowd", false, "run sixteen notebooks at once, on the device that GPUNB_DEVICE selects")

const (
	notebooks = 16
	greedy    = 5 // the notebook that goes over its cap
)

// keepCell declares meet, which returns once every notebook has called it. Each keeps 16 MiB of keys of its own.
const keepCell = importLibrary + `import ("fmt"; "os"; "path/filepath"; "slices"; "time")

const me, everyone, room, n = %d, %d, %q, 1 << 22

func key(i int) uint32 { return uint32(i+me*n) * 2654435761 }

func meet(place string) {
	os.WriteFile(filepath.Join(room, fmt.Sprint(place, me)), nil, 0o600)
	for start := time.Now(); time.Since(start) < 4*time.Minute; time.Sleep(20 * time.Millisecond) {
		if here, _ := filepath.Glob(filepath.Join(room, place+"*")); len(here) == everyone {
			return
		}
	}
	panic("not every notebook came to " + place)
}

func keys() []uint32 {
	all := make([]uint32, n)
	for i := range all {
		all[i] = key(i)
	}
	return all
}
%%%%
gpunb.Keep("keys", gpunb.Upload(keys()))
fmt.Print(gpunb.Default().Name())`

// workCell has all sixteen processes hold arrays on the device while one is refused, and then compute.
const workCell = `%%%%
kept := gpunb.Kept[uint32]("keys")
meet("start")
if me == %d {
	var hoard []*gpunb.Array[byte]
	err := gpunb.Try(func() {
		for range 64 {
			hoard = append(hoard, gpunb.Zeros[byte](32 << 20))
		}
	})
	fmt.Println(len(hoard), "arrays, then", err)
	meet("refused")
	for _, a := range hoard {
		a.Free()
	}
} else {
	meet("refused")
}
const part = 1 << 14
sum := gpunb.Zeros[uint32](part)
gpunb.MustCompile("__global__ void add(const unsigned *a, unsigned b, unsigned *c) {" +
	"int i = blockIdx.x * blockDim.x + threadIdx.x; c[i] = a[i] + b; }").Kernel("add").Launch(gpunb.Threads(part, 256), kept, me, sum)
for i, got := range sum.Download() {
	if got != key(i)+me {
		panic(fmt.Sprint("the kernel's element ", i, " is ", got))
	}
}
gpunb.Sort(kept)
fmt.Println("added")
if me == %[1]d {
	gpunb.Zeros[byte](1 << 30)
}`

const checkCell = `%%
kept, want := gpunb.Kept[uint32]("keys"), keys()
slices.Sort(want)
fmt.Println("sorted:", slices.Equal(kept.Download(), want))
for i := 1; i < n; i++ {
	want[i] += want[i-1]
}
fmt.Println("scanned:", slices.Equal(gpunb.Scan(kept, gpunb.Add).Download(), want))`

func TestSixteenNotebooksAtOnce(t *testing.T) {
	if !*crowd {
		t.Skip("this takes minutes on a small machine; ask for it with -crowd")
	}
	site, room := notebooktest.Shared(t), t.TempDir()
	// Each would otherwise start a thread for every core.
	env := []string{"GPUNB_MEMORY_CAP=128MiB", "GOMAXPROCS=4"}
	device := gpunb.Default().Name()
	together(t, "notebook", notebooks, func(t *testing.T, i int) {
		cells := site.RunCells(t, env, fmt.Sprintf(keepCell, i, notebooks, room), fmt.Sprintf(workCell, greedy), checkCell).Cells
		if cells[0].Stdout != device {
			t.Errorf("it ran on %q, want %q", cells[0].Stdout, device)
		}
		mentions(t, cells[1].Stdout, "added")
		mentions(t, cells[2].Stdout, "sorted: true", "scanned: true")
		for number, cell := range cells {
			if i == greedy && number == 1 {
				mentions(t, cell.Stdout, "3 arrays, then", "memory cap of 128 MiB", "96 MiB in use and 16 MiB kept")
				mentions(t, cell.Stderr, "panic:", "1 GiB more", "Whoever runs this server sets the cap, with GPUNB_MEMORY_CAP")
			} else if said := strings.TrimSpace(cell.Stderr + cell.Error); said != "" {
				t.Errorf("cell %d said: %s", number, said)
			}
		}
	})
}
