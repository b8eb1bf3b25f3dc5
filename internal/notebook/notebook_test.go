//go:build unix

package notebook

import (
	"encoding/gob"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/janpfeifer/gonb/gonbui/protocol"
)

const (
	cellVariable = "GPUNB_TEST_CELL"
	senders      = 8
)

// The test binary doubles as a cell. It sends during package initialisation, as a top-level variable would.
func init() {
	if os.Getenv(cellVariable) == "" {
		return
	}
	fmt.Println("active:", Active())
	Warn("take care\n")
	var all sync.WaitGroup
	for i := range senders {
		all.Go(func() { Send(fmt.Sprintf("<b>%d</b>", i), fmt.Sprint(i)) })
	}
	all.Wait()
	os.Exit(0)
}

func runCell(t *testing.T, pipe, pipeBack string) (stdout []string) {
	t.Helper()
	cell := exec.CommandContext(t.Context(), os.Args[0])
	cell.Env = append(os.Environ(), cellVariable+"=1",
		protocol.GONB_PIPE_ENV+"="+pipe, protocol.GONB_PIPE_BACK_ENV+"="+pipeBack)
	var stderr strings.Builder
	cell.Stderr = &stderr
	printed, err := cell.Output()
	if err != nil || stderr.String() != "gpunb: take care\n" {
		t.Fatalf("the cell ended with %v and wrote %q on stderr", err, stderr.String())
	}
	return slices.Sorted(slices.Values(strings.Split(strings.TrimSuffix(string(printed), "\n"), "\n")))
}

// serveLikeGoNB collects displays and acknowledges syncs until the cell closes its pipe.
func serveLikeGoNB(pipe, pipeBack string) (displays []string, err error) {
	from, err := os.Open(pipe)
	if err != nil {
		return nil, err
	}
	defer func() { _ = from.Close() }()
	to, err := os.OpenFile(pipeBack, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = to.Close() }()
	decoder, encoder := gob.NewDecoder(from), gob.NewEncoder(to)
	for {
		var message protocol.DisplayData
		if decoder.Decode(&message) != nil {
			return displays, nil
		}
		request, isSync := message.Data[protocol.MIMECommValue].(protocol.CommValue)
		if !isSync {
			displays = append(displays, fmt.Sprint(message.Data[protocol.MIMETextHTML], "|", message.Data[protocol.MIMETextPlain]))
			continue
		}
		displays[len(displays)-1] += "|synced"
		if err := encoder.Encode(protocol.CommValue{Address: protocol.GonbuiSyncAckAddress, Value: request.Value}); err != nil {
			return nil, err
		}
	}
}

func TestEachDisplayCarriesBothFormsAndIsSynced(t *testing.T) {
	pipe, pipeBack := filepath.Join(t.TempDir(), "pipe"), filepath.Join(t.TempDir(), "back")
	for _, path := range []string{pipe, pipeBack} {
		if err := syscall.Mkfifo(path, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	served := make(chan []string, 1)
	go func() {
		displays, err := serveLikeGoNB(pipe, pipeBack)
		if err != nil {
			displays = []string{err.Error()}
		}
		served <- displays
	}()
	if printed := runCell(t, pipe, pipeBack); !slices.Equal(printed, []string{"active: true"}) {
		t.Fatalf("the cell printed %q", printed)
	}
	var want []string
	for i := range senders {
		want = append(want, fmt.Sprintf("<b>%d</b>|%d|synced", i, i))
	}
	if got := slices.Sorted(slices.Values(<-served)); !slices.Equal(got, want) {
		t.Errorf("GoNB received %q, want %q", got, want)
	}
}

func TestTextIsPrintedWhenNoNotebookListens(t *testing.T) {
	for pipe, active := range map[string]bool{"": false, filepath.Join(t.TempDir(), "gone"): true} {
		want := append(strings.Fields("0 1 2 3 4 5 6 7"), fmt.Sprint("active: ", active))
		if got := runCell(t, pipe, pipe); !slices.Equal(got, want) {
			t.Errorf("with pipe %q the cell printed %q, want %q", pipe, got, want)
		}
	}
}
