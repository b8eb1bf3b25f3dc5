package bugs

import (
	"reflect"
	"slices"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

func compile(t *testing.T, file, kernel string) *gpunb.Kernel {
	t.Helper()
	nvrtctest.Require(t)
	module, err := gpunb.CompileFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return module.Kernel(kernel)
}

// arguments returns the launch's arguments with its views on the device.
func (l launch) arguments() []any {
	args := slices.Clone(l.args)
	for i, arg := range args {
		if v, isView := arg.(view); isView {
			args[i] = gpunb.Upload(v.whole).Slice(0, v.n)
		}
	}
	return args
}

func TestTwinsGiveTheRightResult(t *testing.T) {
	for _, b := range loadBugs(t) {
		t.Run(b.kernel, func(t *testing.T) {
			l := b.twinLaunch()
			args := l.arguments()
			compile(t, b.file, b.twin).Launch(l.shape, args...)
			result := reflect.ValueOf(args[0])
			if array, isArray := args[0].(*gpunb.Array[float32]); isArray {
				result = reflect.ValueOf(array.Download())
			}
			for i := range result.Len() {
				if got := result.Index(i).Convert(reflect.TypeFor[float64]()).Float(); got != float64(b.want(i)) {
					t.Fatalf("element %d is %v, want %d", i, got, b.want(i))
				}
			}
		})
	}
}
