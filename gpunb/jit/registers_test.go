package jit

import (
	"reflect"
	"runtime"
	"testing"
)

func TestProbeTellsConventionsApart(t *testing.T) {
	if runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		t.Skip("Map uses no registers on", runtime.GOARCH)
	}
	if !registersWork() {
		t.Fatalf("%s passes values in a new way, so Map falls back to reflection", runtime.Version())
	}
	// Each of these sees its registers as mixProbes would under some other convention.
	for name, fn := range map[string]func(p, q probe) probe{
		"arguments in reverse": func(p, q probe) probe { return mixProbes(q, p) },
		"bytes packed":         func(p, q probe) probe { p.b = 0; return mixProbes(p, q) },
		"one float fewer":      func(p, q probe) probe { q.z = complex(real(q.z), 0); return mixProbes(p, q) },
		"results in memory":    func(p, _ probe) probe { return p },
	} {
		if passesProbe(uncheckedRegisterLoop(reflect.ValueOf(fn))) {
			t.Errorf("the probe does not notice %s", name)
		}
	}
}
