package jit

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"reflect"
	"strings"
	"sync"

	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/hook"
	"github.com/gpunb/gpunb/internal/jit/load"
	"github.com/gpunb/gpunb/internal/jit/translate"
	"github.com/gpunb/gpunb/internal/module"
	"github.com/gpunb/gpunb/internal/notebook"
)

// A translation is a Go function as CUDA C, with the way back.
type translation struct {
	hook.Function
	source  *load.Function
	listing *load.Listing
	checks  []translate.Check
	goNames map[string]string

	// A mapped function has no gpunb.Kernel to hold its builds.
	mapped  bool
	mu      sync.Mutex
	kernels map[*device.Device]*module.Kernel
}

// translationKey needs no more of a closure than its code, since one that captures anything is refused.
type translationKey struct {
	code      uintptr
	signature reflect.Type
	broadcast string
	options   Option
}

var translations sync.Map // translationKey to *translation

// translated takes a nil broadcast for a kernel.
func translated(fn reflect.Value, broadcast []bool, options Option) (t *translation, err error) {
	key := translationKey{fn.Pointer(), fn.Type(), "", options}
	for _, one := range broadcast {
		key.broadcast += fmt.Sprint(one)
	}
	known, ok := translations.Load(key)
	if !ok {
		if device.Compiling(func() { t, err = newTranslation(fn, broadcast, options) }); err != nil {
			return nil, err
		}
		known, _ = translations.LoadOrStore(key, t)
	}
	return known.(*translation), nil
}

func newTranslation(fn reflect.Value, broadcast []bool, options Option) (*translation, error) {
	if options&^(Unchecked|Unfused) != 0 {
		return nil, fault.New(fault.ErrArgument, "there is no option %d; it takes Unchecked and Unfused", options)
	}
	source, err := load.Func(fn)
	if err != nil {
		return nil, refusal(source, err)
	}
	return translateSource(source, fn.Type(), broadcast, options)
}

func translateSource(source *load.Function, signature reflect.Type, broadcast []bool, options Option) (*translation, error) {
	in := source.Input
	in.Broadcast, in.Unchecked = broadcast, options&Unchecked != 0
	out, err := translate.Translate(in)
	if err != nil {
		return nil, refusal(source, err)
	}

	t := &translation{source: source, checks: out.Checks, goNames: out.GoNames, mapped: broadcast != nil}
	t.listing = source.List(out, notebook.Active() && source.Pkg.Name() == "main")
	t.Function = hook.Function{Name: out.Kernel, CUDA: out.CUDA, Request: compiler.Request{Source: t.listing.CUDA}, Kernel: out.Kernel, Origin: t}
	if d, ok := source.Func.(*ast.FuncDecl); ok {
		t.Name = d.Name.Name
	}
	if options&Unfused != 0 {
		t.Request.Flags = []string{load.UnfusedFlag}
	}
	return t, t.describeParams(signature)
}

func (t *translation) describeParams(signature reflect.Type) error {
	first := 1 // after the Thread
	if t.mapped {
		first = 0
	}
	for i := first; i < signature.NumIn(); i++ {
		declared, goType := t.source.Signature.Params().At(i), signature.In(i)
		p := hook.Param{Name: cmp.Or(declared.Name(), "_"), Type: t.typeName(goType)}
		held := goType
		if goType.Kind() == reflect.Slice {
			held = goType.Elem()
		}
		elem, err := element.Of(held)
		if err != nil {
			return refusal(t.source, &translate.Error{Pos: t.source.Fset.Position(declared.Pos()), Message: fault.In("", err).Message})
		}
		if held != goType {
			p.Elem = elem
		} else {
			p.Encode = encoder(elem)
		}
		t.Params = append(t.Params, p)
	}
	return nil
}

// typeName writes a type as the function's own package would.
func (t *translation) typeName(goType reflect.Type) string {
	return strings.ReplaceAll(goType.String(), t.source.Pkg.Name()+".", "")
}

// refusal takes a nil source if that was not found.
func refusal(source *load.Function, err error) error {
	message := err.Error()
	if refused, ok := errors.AsType[*translate.Error](err); ok {
		message = placed(source, refused.Message, refused.Pos)
	}
	return fault.New(fault.ErrCompile, "%s", message)
}

// placed adds positions to a message, with their lines' text. GoNB adds a cell and a line to each whole path on standard
// error, but dies if two colons come before one on its line. So in a notebook each position starts a line.
func placed(source *load.Function, message string, positions ...token.Position) string {
	for i, pos := range positions {
		place, text := pos.String()+": ", ""
		if source != nil {
			text = strings.TrimSpace(source.Line(pos.Filename, pos.Line))
		}
		if i == 0 && !notebook.Active() {
			message, place = place+message, ""
		}
		if line := strings.TrimSuffix(place+text, ": "); line != "" {
			message += "\n    " + line
		}
	}
	return message
}
