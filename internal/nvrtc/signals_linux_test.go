package nvrtc

import (
	"syscall"
	"testing"
)

func TestCompilingLeavesSignalHandlersAlone(t *testing.T) {
	library, err := Find(Target{})
	if err != nil {
		t.Skip(err)
	}
	var before, after action
	sigaction(int(syscall.SIGINT), nil, &before)
	if _, err := library.Compile(Input{Source: File{"k.cu", "__global__ void k() {}"}, Options: []string{"-arch=sm_75"}}); err != nil {
		t.Fatal(err)
	}
	if sigaction(int(syscall.SIGINT), nil, &after); after != before || before == (action{}) {
		t.Errorf("the action for SIGINT went from %#x to %#x", before, after)
	}
}
