package schedule

import (
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"
)

func TestRandomTasksOnCutsMadeMeanwhile(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 1))
		r := newRig(t, func(c *Config) { c.Eager = seed%2 == 0 })
		data, want := r.register("data", make([]int, 23)...), make([]int, 23)
		views := []*View{data.View}
		mix := func(to, from []int, salt int, mode Mode) {
			for _, x := range from {
				salt += x
			}
			for i := range to {
				if mode == Write {
					to[i] = 0
				}
				to[i] = to[i]*31 + salt + i
			}
		}
		for salt := range 200 {
			to, from := views[random.IntN(len(views))], views[random.IntN(len(views))]
			if salt%20 == 0 {
				cut, _ := r.Cut(to, 1+random.IntN(5))
				for i := range cut {
					views = append(views, &cut[i])
				}
			}
			mode := Write | Mode(random.IntN(2))
			mix(want[to.Lo:to.Hi], want[from.Lo:from.Hi], salt, mode)
			r.start(Side(1+random.IntN(3)), func(side Side) error {
				mix(on(side, to), on(side, from), salt, mode)
				return nil
			}, Use{to, mode}, Use{from, Read})
		}
		wantError(t, r.Close(), nil)
		wantEqual(t, data.values[CPU], want...)
	}
}

func TestOnlyStaleStretchesMove(t *testing.T) {
	r := newRig(t, nil)
	data := r.register("data", make([]int, 8)...)
	pieces := data.cut(4)
	r.increment(GPU, pieces[1])
	r.increment(GPU, pieces[1])
	r.increment(GPU, data.View)
	r.start(CPU, nothing, Use{pieces[0], Write})
	wantError(t, r.Close(), nil)
	wantEqual(t, data.moves, "up 2:4", "up 0:2", "up 4:8", "down 2:8")
}

func TestReadersShareAMoveThatIsCutMeanwhile(t *testing.T) {
	r := newRig(t, nil)
	data := r.register("data", 1, 2, 3, 4)
	hold, moving, release := gate()
	data.onMove = func() { _ = hold(GPU) }
	r.start(GPU, nothing, Use{data.View, Read})
	<-moving
	back := data.cut(2)[1]
	r.start(GPU, func(Side) error {
		wantEqual(t, on(GPU, back), 3, 4)
		return nil
	}, Use{back, Read})
	close(release)
	wantError(t, r.Close(), nil)
	wantEqual(t, data.moves, "up 0:4")
}

func TestEveryWorkerCanBeBusyAtOnce(t *testing.T) {
	r := newRig(t, func(c *Config) { c.Eager = true })
	var all sync.WaitGroup
	all.Add(5)
	for range 5 {
		r.start(Both, func(Side) error {
			all.Done()
			all.Wait()
			return nil
		})
	}
	wantError(t, r.Wait(), nil)
}

func TestFinishedReadersAreDropped(t *testing.T) {
	r := newRig(t, nil)
	data := r.register("data", 1)
	for range 1000 {
		wantError(t, r.outcome(r.start(CPU, nothing, Use{data.View, Read})), nil)
	}
	if kept := len(data.first.readers); kept > 8 {
		t.Errorf("%d readers are kept", kept)
	}
}

func TestCuttingAPieceCostsNothingForTheOthers(t *testing.T) {
	const pieces, mostBytesEach = 2000, 2000
	cut := newRig(t, nil).register("data", make([]int, 2*pieces)...)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for _, piece := range cut.cut(pieces) {
		if _, err := cut.rig.Cut(piece, 2); err != nil {
			t.Fatal(err)
		}
	}
	runtime.ReadMemStats(&after)
	if each := (after.TotalAlloc - before.TotalAlloc) / pieces; each > mostBytesEach {
		t.Errorf("each cut took %d bytes", each)
	}
}

func TestLogIsBounded(t *testing.T) {
	r := newRig(t, nil)
	c := newCodelet()
	for range MaxEvents + 7 {
		_ = r.Submit(&Task{Codelet: c, Job: jobFunc(nothing), Allowed: CPU})
	}
	wantError(t, r.Wait(), nil)
	wantEqual(t, []int{len(r.Events()), r.Summary().Dropped}, MaxEvents, 7)
}
