package plotting

import (
	"flag"
	"os"
	"testing"
)

// TestMain gives the property tests a fixed seed, which the command line can change.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}
