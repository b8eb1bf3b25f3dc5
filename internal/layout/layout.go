// Package layout converts between an array of structs and a struct of arrays, for types that are known at run time.
//
// The columns of n elements lie in one piece of memory, of [Layout.Bytes] bytes, so one copy moves them all.
// A [Job] converts in either direction: [Layout.Native] runs it in Go, and [Layout.Queue] as CUDA on any device.
// hook.Arrays gives the *device.Call for that.
package layout

import (
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/units"
)

const (
	// maxColumns bounds the code that is compiled for a type, and the launches that convert it.
	maxColumns = 1024
	// columnAlign is the number of bytes that each column's offset is a multiple of.
	columnAlign = 256
)

// Layout is a type as columns. It is shared, and must not be changed.
type Layout struct {
	Elem   *element.Type
	Fields []Field
	// Packed is the size of all fields together. The rest of Elem.Size is padding.
	Packed int

	narrowest, widest int // sizes of fields
}

// Field is a number or a bool somewhere in the type. Its name is "" if it is the whole type.
type Field struct {
	Name   string
	Elem   *element.Type
	Offset int

	before int // the size of all earlier fields together
}

func (f Field) end() int { return f.Offset + f.Elem.Size }

var layouts sync.Map // reflect.Type to *Layout

// Of returns t's layout, or says why it has none. Equal types give the same pointer.
func Of(t reflect.Type) (*Layout, error) {
	if known, ok := layouts.Load(t); ok {
		return known.(*Layout), nil
	}
	elem, err := element.Of(t)
	if err != nil {
		return nil, err
	}
	switch columns := countColumns(t); {
	case columns == 0:
		return nil, fault.New(fault.ErrArgument, "type %v has only blank fields, so it has no columns; give a field a name", t)
	case columns > maxColumns:
		return nil, fault.New(fault.ErrArgument,
			"type %v would have %s columns, one for each number in it, and the limit is %s; keep its long arrays in slices of their own",
			t, units.Count(columns), units.Count(maxColumns))
	}
	l := &Layout{Elem: elem, narrowest: elem.Size}
	l.addFields(t, "", 0)
	known, _ := layouts.LoadOrStore(t, l)
	return known.(*Layout), nil
}

func countColumns(t reflect.Type) (columns int) {
	switch t.Kind() {
	case reflect.Array:
		return t.Len() * countColumns(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if field.Name != "_" {
				columns += countColumns(field.Type)
			}
		}
		return columns
	default:
		return 1
	}
}

func (l *Layout) addFields(t reflect.Type, path string, offset int) {
	switch {
	case countColumns(t) == 0:
	case t.Kind() == reflect.Array:
		for i := range t.Len() {
			l.addFields(t.Elem(), fmt.Sprintf("%s[%d]", path, i), offset+i*int(t.Elem().Size()))
		}
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			if field.Name != "_" {
				l.addFields(field.Type, path+"."+field.Name, offset+int(field.Offset))
			}
		}
	default:
		elem, _ := element.Of(t) // the whole type has passed
		l.Fields = append(l.Fields, Field{Name: strings.TrimPrefix(path, "."), Elem: elem, Offset: offset, before: l.Packed})
		l.Packed += elem.Size
		l.narrowest, l.widest = min(l.narrowest, elem.Size), max(l.widest, elem.Size)
	}
}

// Plain reports whether the type is one column and nothing else, so that both forms are the same bytes.
func (l *Layout) Plain() bool { return l.Fields[0].Elem.Size == l.Elem.Size }

// pitch returns how many elements each column has room for, if it holds n.
func (l *Layout) pitch(n int) int {
	step := columnAlign / l.narrowest
	return (n + step - 1) / step * step
}

// Offset returns the byte at which a field's column starts, among the columns of n elements.
func (l *Layout) Offset(field, n int) int { return l.pitch(n) * l.Fields[field].before }

// Bytes returns the size of the columns of n elements.
func (l *Layout) Bytes(n int) int {
	last := len(l.Fields) - 1
	return l.Offset(last, n) + n*l.Fields[last].Elem.Size
}
