package data

import (
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/gpunb/gpunb/internal/fault"
)

// refusal is an error in what a file holds.
func refusal(format string, args ...any) error { return fault.New(fault.ErrArgument, format, args...) }

// failed names the call and the file in err.
func (r *request) failed(err error) error {
	message := err.Error()
	if own, ok := errors.AsType[*fault.Error](err); ok {
		message, err = own.Message, own.Err
	} else if system, ok := errors.AsType[*fs.PathError](err); ok {
		message = system.Err.Error()
	}
	return &fault.Error{Op: r.op, Message: r.path + ": " + message, Err: err}
}

// quote makes a piece of a file fit for a message.
func quote(text string) string {
	const most = 40
	letters := []rune(asUTF8(text))
	if len(letters) > most {
		letters = append(letters[:most], '…')
	}
	return strconv.Quote(string(letters))
}

func inWords(items []string) string {
	const most = 12
	switch last := len(items) - 1; {
	case last < 1:
		return strings.Join(items, "")
	case last > most:
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	default:
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
}
