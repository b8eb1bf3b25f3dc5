package ptx

import (
	"strings"
	"testing"
)

// FuzzParse checks the promises on which the simulator indexes without checks of its own.
func FuzzParse(f *testing.F) {
	f.Add(wholeFile)
	f.Add(withLocal)
	for _, c := range bodies {
		f.Add(inKernel(c.text))
	}
	for _, c := range declarations {
		f.Add(c.text)
	}
	for _, c := range mistakes {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := Parse(text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "PTX line ") {
				t.Errorf("%q gives no line", err)
			}
			return
		}
		checkModule(t, m)
	})
}

func checkModule(t *testing.T, m *Module) {
	checkVariables(t, m.Variables)
	for _, f := range m.Functions {
		for _, list := range [][]*Variable{f.Params, f.Results, f.Variables} {
			checkVariables(t, list)
		}
		for _, l := range f.Locals {
			if l.In == nil || l.Offset < 0 || l.Size <= 0 || l.Offset+l.Size > l.In.Size {
				t.Errorf("%+v lies outside its variable", l)
			}
		}
		used := map[int]bool{}
		for _, in := range f.Body {
			if in.Position == nil {
				t.Errorf("%s has no position", in.Opcode)
			}
			if in.Guard != nil {
				checkOperands(t, f, []Operand{*in.Guard}, used)
			}
			checkOperands(t, f, in.Operands, used)
		}
		if len(used) != f.Registers {
			t.Errorf("%s counts %d registers and uses %d", f.Name, f.Registers, len(used))
		}
	}
}

func checkVariables(t *testing.T, variables []*Variable) {
	for _, v := range variables {
		if len(v.Init) > v.Size || v.Align < 1 || v.Align&(v.Align-1) != 0 {
			t.Errorf("%s has %d bytes, %d initial ones and the alignment %d", v.Name, v.Size, len(v.Init), v.Align)
		}
		for _, a := range v.Addresses {
			if a.Offset < 0 || a.Offset+a.Size > len(v.Init) || a.FirstByte+a.Size > 8 {
				t.Errorf("%+v lies outside %s", a, v.Name)
			}
		}
	}
}

func checkOperands(t *testing.T, f *Function, operands []Operand, used map[int]bool) {
	for _, o := range operands {
		ok := true
		switch o.Kind {
		case Register:
			ok, used[o.Index] = o.Index >= 0 && o.Index < f.Registers, true
		case Label:
			ok = o.Index >= 0 && o.Index <= len(f.Body)
		case Symbol:
			ok = o.Variable != nil
		case Callee:
			ok = o.Function != nil
		case Address:
			ok = len(o.Items) > 0
		case Pair:
			ok = len(o.Items) == 2
		}
		if !ok {
			t.Errorf("%s has the operand %+v", f.Name, o)
		}
		checkOperands(t, f, o.Items, used)
	}
}
