package notebook

import (
	"fmt"
	"html"
	"io"
	"os"
	"strings"
	"time"

	"github.com/janpfeifer/gonb/gonbui"
)

const (
	// logInterval is the least time between lines of progress that cannot be rewritten.
	logInterval = 10 * time.Second
	// terminalLine is short enough not to wrap, after which a line could not be rewritten.
	terminalLine = 79
	clearLine    = "\r\x1b[K"
)

// Progress shows how far slow work has come. Its methods may be called from any goroutine.
type Progress struct {
	stderr    io.Writer
	terminal  bool
	displayID string    // empty until a notebook shows something
	written   time.Time // zero until stderr does
	ended     bool
}

// NewProgress returns a Progress that shows nothing until its first update.
func NewProgress() *Progress {
	info, err := os.Stderr.Stat()
	return &Progress{stderr: os.Stderr, terminal: err == nil && info.Mode()&os.ModeCharDevice != 0 && os.Getenv("TERM") != "dumb"}
}

// Update replaces what is shown. share runs from 0 to 1, and is negative if it is unknown.
func (p *Progress) Update(text string, share float64) {
	output.Lock()
	defer output.Unlock()
	var percent string
	if share = min(share, 1); share >= 0 {
		percent = fmt.Sprintf(" (%d%%)", int(100*share))
	}
	line := []rune("gpunb: " + strings.Join(strings.Fields(text), " "))
	switch {
	case p.ended:
	case Active() && gonbui.Open() == nil:
		if p.displayID == "" {
			p.displayID = "gpunb-progress-" + gonbui.UniqueId()
			awaitPrinted()
		}
		gonbui.UpdateHTML(p.displayID, progressHTML(text+percent, share))
	case p.terminal:
		p.written = time.Now()
		_, _ = fmt.Fprint(p.stderr, clearLine, string(line[:min(len(line), terminalLine-len(percent))]), percent)
	case time.Since(p.written) >= logInterval:
		p.written = time.Now()
		_, _ = fmt.Fprintln(p.stderr, string(line)+percent)
	}
}

// End removes what can be removed. Later updates are ignored.
func (p *Progress) End() {
	output.Lock()
	defer output.Unlock()
	switch {
	case p.ended:
	case p.displayID != "":
		gonbui.UpdateHTML(p.displayID, "")
		gonbui.Sync()
	case p.terminal && !p.written.IsZero():
		_, _ = fmt.Fprint(p.stderr, clearLine)
	}
	p.ended = true
}

func progressHTML(text string, share float64) string {
	var bar string
	if share >= 0 {
		bar = fmt.Sprintf(`<div style="display:inline-block;width:200px;margin-right:10px;border-radius:4px;background-color:rgba(128,128,128,0.25)">`+
			`<div style="width:%.0f%%;height:8px;border-radius:4px;background-color:rgb(66,146,230)"></div></div>`, 100*share)
	}
	return `<div class="tex2jax_ignore mathjax_ignore" style="font-size:13px">` + bar + html.EscapeString(text) + "</div>"
}
