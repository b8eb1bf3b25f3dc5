//go:build !gorgonia || !cgo

package gorgonia

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestImportingTheEmptyPackageSaysWhy(t *testing.T) {
	printed, err := exec.CommandContext(t.Context(), os.Args[0], "-test.list=^$").CombinedOutput()
	if err != nil || !strings.Contains(string(printed), "is empty") || !strings.Contains(string(printed), "-tags gorgonia") {
		t.Errorf("it printed %q (%v)", printed, err)
	}
}
