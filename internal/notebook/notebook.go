// Package notebook sends output to the GoNB cell that runs this program, or to the terminal if there is none.
package notebook

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

const (
	// drainLimit bounds the wait for GoNB to read what was printed, since another goroutine may never stop printing.
	drainLimit = 500 * time.Millisecond
	// publishPause is the time that GoNB gets to publish text that it has read.
	publishPause = 3 * time.Millisecond
)

// output keeps concurrent displays and notices whole.
var output sync.Mutex

// Active reports whether the program is a GoNB cell.
func Active() bool { return gonbui.IsNotebook }

// Send shows one display, after all that was printed before it, and returns when GoNB has published it.
// Outside a notebook, or if GoNB cannot be reached, it prints text on standard output.
func Send(html, text string) {
	output.Lock()
	defer output.Unlock()
	if Active() && publish(html, text) == nil {
		return
	}
	fmt.Println(strings.TrimSuffix(text, "\n"))
}

// WithoutPlaces drops a position in the cell's program, such as "/tmp/gonb_1/main.go:7:2: ", from the start of each line.
// GoNB turns these into a cell and a line on standard error only, and elsewhere they mean nothing to the reader.
func WithoutPlaces(text string) string {
	folder := os.Getenv("GONB_TMP_DIR")
	if folder == "" {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if indent, rest, found := strings.Cut(line, folder+"/main.go:"); found && strings.TrimSpace(indent) == "" {
			lines[i] = indent + strings.TrimPrefix(strings.TrimLeft(rest, "0123456789:"), " ")
		}
	}
	return strings.Join(lines, "\n")
}

// Warn prints a notice on standard error.
func Warn(message string) {
	output.Lock()
	defer output.Unlock()
	fmt.Fprintln(os.Stderr, "gpunb: "+strings.TrimSuffix(message, "\n"))
}

func publish(html, text string) error {
	if err := gonbui.Open(); err != nil {
		return err
	}
	awaitPrinted()
	gonbui.SendData(&protocol.DisplayData{Data: map[protocol.MIMEType]any{
		protocol.MIMETextHTML:  html,
		protocol.MIMETextPlain: text,
	}})
	// GoNB drops displays that are still in its pipe when the program ends.
	gonbui.Sync()
	return gonbui.Error()
}

// awaitPrinted lets printed text reach the notebook first. GoNB reads text and displays from separate
// pipes and acknowledges only displays, so an empty pipe and a pause are the best sign there is.
func awaitPrinted() {
	deadline := time.Now().Add(drainLimit)
	for (hasUnread(os.Stdout) || hasUnread(os.Stderr)) && time.Now().Before(deadline) {
		time.Sleep(200 * time.Microsecond)
	}
	time.Sleep(publishPause)
}
