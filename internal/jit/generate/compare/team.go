package compare

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/jit"
	"github.com/gpunb/gpunb/internal/jit/generate"
)

// Team is a package that generate.Team wrote.
type Team struct {
	Seed   int
	Oracle func(values, totals []uint64)
	Kernel func(t jit.Thread, values, totals []uint64)
}

// Teams is like Main for kernels whose threads work together.
func Teams(teams []Team) {
	failures := 0
	for _, team := range teams {
		if err := team.compare(); err != nil {
			failures++
			fmt.Printf("seed %d: %v\n%s\n", team.Seed, err, generate.Team("team", team.Seed)["team.go"])
		}
	}
	fmt.Printf("%d kernels agree on %s; %d do not\n", len(teams)-failures, gpunb.Default(), failures)
	os.Exit(min(failures, 1))
}

func (t Team) compare() error {
	const threads = generate.TeamBlocks * generate.TeamThreads
	random := rand.New(rand.NewPCG(uint64(t.Seed), 4))
	want := make([]uint64, threads+generate.TeamTotals)
	for i := range want {
		want[i] = random.Uint64()
	}
	values, totals := slices.Clone(want[:threads]), slices.Clone(want[threads:])
	t.Oracle(want[:threads], want[threads:])

	var options []jit.Option
	if t.Seed%2 == 1 {
		options = append(options, jit.Unchecked)
	}
	err := gpunb.Try(func() {
		jit.MustCompile(t.Kernel, options...).Launch(gpunb.Threads(threads, generate.TeamThreads), values, totals)
	})
	if err != nil {
		return err
	}
	for i, got := range slices.Concat(values, totals) {
		if got != want[i] {
			return fmt.Errorf("word %d of the values and totals is %#x, not %#x", i, got, want[i])
		}
	}
	return nil
}
