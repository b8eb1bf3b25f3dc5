// Package fault defines the error type that every layer of gpunb reports.
package fault

import (
	"errors"
	"fmt"
)

// The kinds of error. Package gpunb documents them for users.
var (
	ErrArgument    = errors.New("bad argument")
	ErrFreed       = errors.New("use after Free")
	ErrOutOfMemory = errors.New("out of memory")
	ErrUnavailable = errors.New("not available on this machine")
	ErrCompile     = errors.New("compilation failed")
	ErrDevice      = errors.New("device fault")
	ErrMismatch    = errors.New("results differ")
)

// Error is a refused call or a failure of the device.
type Error struct {
	// Op names the call that failed, such as "Sort" or "Launch vecAdd".
	Op string
	// Message says in its first line what went wrong and what to do.
	Message string
	// Err is the kind of error, for errors.Is.
	Err error
}

// Error returns the call's name and the message.
func (e *Error) Error() string {
	if e.Op == "" {
		return "gpunb: " + e.Message
	}
	return "gpunb: " + e.Op + ": " + e.Message
}

// Unwrap returns the kind of error.
func (e *Error) Unwrap() error { return e.Err }

// New returns an error of the given kind. The public call that meets it adds its name with In.
func New(kind error, format string, args ...any) *Error {
	return &Error{Message: fmt.Sprintf(format, args...), Err: kind}
}

// In returns a copy of err that names op as the call that failed.
func In(op string, err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return &Error{Op: op, Message: known.Message, Err: known.Err}
	}
	return &Error{Op: op, Message: err.Error(), Err: err}
}
