package notebook

import (
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressRewritesOneLineOfATerminal(t *testing.T) {
	var got strings.Builder
	(&Progress{stderr: &got, terminal: true}).End()
	p := &Progress{stderr: &got, terminal: true}
	p.Update("two\nlines", math.NaN())
	p.Update(strings.Repeat("é", 200), 1.5)
	p.End()
	p.Update("late", 0)
	p.End()
	want := clearLine + "gpunb: two lines" + clearLine + "gpunb: " + strings.Repeat("é", 65) + " (100%)" + clearLine
	if got.String() != want {
		t.Errorf("got %q, want %q", got.String(), want)
	}
}

func TestProgressLogsEveryTenSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var got strings.Builder
		p := &Progress{stderr: &got}
		for step := range 32 {
			p.Update("busy", float64(step)/32)
			time.Sleep(time.Second / 2)
		}
		p.End()
		if want := "gpunb: busy (0%)\ngpunb: busy (62%)\n"; got.String() != want {
			t.Errorf("got %q, want %q", got.String(), want)
		}
	})
}

func TestProgressHasABarOnlyIfTheShareIsKnown(t *testing.T) {
	if got := progressHTML("k<int>", 0.25); !strings.Contains(got, "width:25%") || !strings.Contains(got, "k&lt;int&gt;") {
		t.Errorf("a quarter is drawn as %s", got)
	}
	if got := progressHTML("k", -1); strings.Contains(got, "width") {
		t.Errorf("an unknown share is drawn as %s", got)
	}
}
