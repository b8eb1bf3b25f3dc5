package install

import (
	"fmt"
	"io"
	"time"
)

// progress tells the user what is happening.
type progress struct{ out io.Writer }

func (p progress) say(format string, args ...any) {
	fmt.Fprintf(p.out, format+"\n", args...)
}

// step runs work, printing a dot every two seconds so that a long step does not look like a hang.
func (p progress) step(title string, work func() error) error {
	fmt.Fprint(p.out, title, " .")
	start := time.Now()
	ticker := time.NewTicker(2 * time.Second)
	defer ticker.Stop()
	done := make(chan error)
	go func() { done <- work() }()
	for {
		select {
		case <-ticker.C:
			fmt.Fprint(p.out, ".")
		case err := <-done:
			if err != nil {
				p.say(" failed")
			} else {
				p.say(" %.0f s", time.Since(start).Seconds())
			}
			return err
		}
	}
}
