package task

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/cvalue"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/hook"
	"github.com/gpunb/gpunb/internal/units"
)

// check refuses what a launch would, before any data moves.
func (k *kernel) check(op string, c *Codelet, args []any) {
	if len(args) != len(k.params) {
		rule := "one for each column of a handle, and the plain ones"
		if k.fromGo == nil {
			rule = "one for each column of a handle, a length after the last of those, and the plain ones"
		}
		refuse(op, "the GPU version of codelet %s is `%s`, with %s, but it would get %s: %s",
			c.label(), k.Signature(), units.Plural(len(k.params), "parameter"), units.Plural(len(args), "argument"), rule)
	}
	for i, arg := range args {
		if err := k.mismatch(op, i, arg); err != nil {
			refuse(op, "the GPU version of codelet %s is `%s`, whose parameter %d is `%s`, but %s",
				c.label(), k.Signature(), i+1, k.declaration(i), fault.In("", err).Message)
		}
	}
}

func (k *kernel) declaration(i int) string { return k.fromGo.Declaration(i, &k.params[i]) }

// mismatch says why arg does not fit parameter i, in words that follow "but".
func (k *kernel) mismatch(op string, i int, arg any) error {
	want := &k.params[i].Type
	takesArray := want.Class == compiler.Pointer
	if k.fromGo != nil {
		takesArray = k.fromGo.Params[i].Elem != nil
	}
	if n, ok := arg.(length); ok && (takesArray || want.Class == compiler.Float) {
		return fmt.Errorf("it would get the length, the int %d, which comes right after the last handle's columns", n)
	}
	elem := hook.Gpunb.ElementsOf(op, arg)
	if stand, ok := arg.(column); ok {
		what, elem := stand.describe()
		if takesArray && k.holds(i, elem) {
			return nil
		}
		return fmt.Errorf("it would get %s, an array of %v", what, elem)
	}
	switch v := reflect.ValueOf(arg); {
	case !takesArray && k.fromGo != nil:
		return k.fromGo.Params[i].Encode(make([]byte, want.Size), arg)
	case !takesArray:
		return cvalue.Encode(make([]byte, want.Size), want, arg)
	case arg == nil:
		return nil
	case v.Kind() == reflect.Slice:
		elem, _ = element.Of(v.Type().Elem())
	}
	if elem == nil || !k.holds(i, elem) {
		return errors.New("it was given " + reflect.TypeOf(arg).String())
	}
	return nil
}

func (k *kernel) holds(i int, elem *element.Type) bool {
	if k.fromGo != nil {
		return k.fromGo.Params[i].Elem == elem
	}
	return cvalue.Holds(k.params[i].Type.Elem, elem)
}

var doubts sync.Map // the warnings that were given

// doubtOfLength describes a kernel that seems to want its length last, as many do. Both being integers, no check would fail.
func (k *kernel) doubtOfLength(args []any) string {
	at := slices.IndexFunc(args, func(arg any) bool { _, ok := arg.(length); return ok })
	isLength := func(p compiler.Param) bool {
		return slices.Contains([]string{"n", "N", "len", "length", "size", "count"}, p.Name)
	}
	if at < 0 || isLength(k.params[at]) || !isLength(k.params[len(args)-1]) {
		return ""
	}
	return fmt.Sprintf("in `%s`, the handle's length goes to `%s`, right after the columns, and not to `%s`; "+
		"move the length there or, if this is meant, rename the parameters", k.Signature(), k.declaration(at), k.declaration(len(args)-1))
}
