package ptx_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
	"github.com/gpunb/gpunb/internal/ptx"
)

func compiled(t *testing.T, path string, unoptimized bool) string {
	t.Helper()
	nvrtctest.Require(t)
	t.Setenv("GPUNB_CACHE", t.TempDir())
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	program, err := compiler.Compile(compiler.Request{Source: string(source), Unoptimized: unoptimized})
	if err != nil {
		t.Fatal(err)
	}
	return program.LinedPTX
}

func parsed(t *testing.T, text string) *ptx.Module {
	t.Helper()
	m, err := ptx.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestWhatNVRTCEmits(t *testing.T) {
	for _, unoptimized := range []bool{false, true} {
		m := parsed(t, compiled(t, "testdata/syntax.cu", unoptimized))
		addresses := map[string][]ptx.InitialAddress{}
		for _, v := range m.Variables {
			addresses[v.Name] = v.Addresses
		}
		var packed []ptx.InitialAddress
		for i := range 8 {
			packed = append(packed, ptx.InitialAddress{Offset: 1 + i, Size: 1, FirstByte: i, Symbol: "table", Add: 8})
		}
		for name, want := range map[string][]ptx.InitialAddress{
			"inside": {{Size: 8, Symbol: "table", Add: 16}},
			"steps":  {{Size: 8, Symbol: "_Z5twicef"}, {Offset: 8, Size: 8, Symbol: "_Z6thricef"}},
			"packed": packed,
		} {
			if diff := cmp.Diff(want, addresses[name]); diff != "" {
				t.Errorf("%s:\n%s", name, diff)
			}
		}
		loops := 0
		for _, f := range m.Functions {
			for i, in := range f.Body {
				if in.Opcode == "bra" && in.Operands[0].Name == "again" && in.Operands[0].Index == i-2 {
					loops++
				}
			}
		}
		if loops != 2 {
			t.Errorf("%d of the two copies of the inline assembly branch to their own label", loops)
		}
	}
}

func shapes(m *ptx.Module) (all []string) {
	variables := m.Variables
	for _, f := range m.Functions {
		variables = slices.Concat(variables, f.Variables)
		for _, l := range f.Locals {
			all = append(all, fmt.Sprint("local ", l.Shape, l.Size))
		}
	}
	for _, v := range variables {
		if v.Shape.Name != "" && !strings.Contains(v.Name, "gpunb_probe") && !strings.Contains(v.Name, "2nv6target") {
			all = append(all, fmt.Sprint(v.Shape, v.Size))
		}
	}
	slices.Sort(all)
	return all
}

func TestShapes(t *testing.T) {
	text := compiled(t, "testdata/shapes.cu", true)
	m := parsed(t, text)
	want := []string{
		"local {byValue 12 []} 12", "local {nested 12 [2 2]} 48", "local {ofInlined 1 [7]} 7", "local {ofMember 2 [9]} 18",
		"local {single 4 []} 4", "local {smalls 1 [6]} 6",
		"{counter 4 []} 4", "{flag 4 []} 4", "{ofStatic 2 [3 3]} 18", "{open 12 [0]} 0", "{pointers 8 [5]} 40", "{stage 4 [3 2]} 24",
		"{tile 1 [2 5]} 10", "{tile 4 [17 4]} 272", "{tile 4 [4 17]} 272", "{weights 8 [2 3]} 48",
	}
	if diff := cmp.Diff(want, shapes(m)); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
	for _, f := range m.Functions {
		for i := 1; i < len(f.Locals); i++ {
			if a, b := f.Locals[i-1], f.Locals[i]; a.Offset+a.Size > b.Offset {
				t.Errorf("%s overlaps %s", a.Name, b.Name)
			}
		}
	}

	code, sections, _ := strings.Cut(text, ".debug_info")
	if got := shapes(parsed(t, code+".debug_info"+strings.Replace(sections, ".b8", ".b16", 1))); got != nil {
		t.Errorf("damaged information gave %q", got)
	}
}
