package bugs

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/cuda"
	"github.com/gpunb/gpunb/internal/cvalue"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/module"
	"github.com/gpunb/gpunb/internal/report"
)

var (
	launchNames = flag.String("launch", "", "launch these bugs on the GPU, for the sanitizer that started this process")
	launchTwins = flag.Bool("twins", false, "with -launch, launch the twins instead")
	launchBuild = flag.String("build", "-lineinfo", "with -launch, the flag for NVRTC")
)

// launchEnded starts the line that says how a launch ended.
const launchEnded = "launch ended: "

// launchExactly goes below package gpunb, whose pool would hide from the sanitizer where each array ends.
func launchExactly(t *testing.T, bugs []*bug) {
	t.Helper()
	cards, err := cuda.Cards()
	if err != nil {
		t.Fatal(err)
	}
	gpu := device.New(cards[0])
	for _, b := range bugs {
		kernel, l := b.kernel, b.launch
		switch {
		case !slices.Contains(strings.Split(*launchNames, ","), b.kernel):
			continue
		case *launchTwins:
			kernel, l = b.twin, b.twinLaunch()
		case b.kind() == report.Hang:
			t.Fatalf("%s would never leave the GPU", kernel)
		}
		source, err := os.ReadFile(b.file)
		if err != nil {
			t.Fatal(err)
		}
		m, _, err := module.Compile(nil, gpu, compiler.Request{Name: b.file, Source: string(source), Flags: []string{*launchBuild}})
		if err != nil {
			t.Fatal(err)
		}
		shape := device.Shape{
			Grid: [3]int{l.shape.Grid.X, l.shape.Grid.Y, 1}, Block: [3]int{l.shape.Block.X, l.shape.Block.Y, 1},
			SharedBytes: l.shape.SharedBytes,
		}
		gpu.Do(kernel, nil, func(c *device.Call) {
			passExactly(c, l.args)
			m.Kernel(c, kernel).With(c, func(k device.Kernel) { c.Launch(k, shape) })
			fmt.Println(launchEnded+kernel, gpu.Driver.Sync(0))
		})
	}
}

// passExactly gives each slice an allocation of just its size.
func passExactly(c *device.Call, args []any) {
	uploaded := map[*byte]driver.Ptr{}
	for _, arg := range args {
		if v, isView := arg.(view); isView {
			arg = v.whole
		}
		switch arg := arg.(type) {
		case nil:
			c.Word(0)
		case int:
			c.Word(uint64(arg))
		default:
			host := cvalue.Bytes(reflect.ValueOf(arg))
			if uploaded[&host[0]] == 0 {
				memory, err := c.Device.Driver.Alloc(len(host))
				c.Check(err)
				c.Upload(memory, host)
				uploaded[&host[0]] = memory.Ptr
			}
			c.Word(uint64(uploaded[&host[0]]))
		}
	}
}
