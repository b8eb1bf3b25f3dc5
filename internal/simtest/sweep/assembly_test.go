package sweep

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// batch is forms that take the same inputs.
type batch []form

// batches groups forms, in small numbers since the compiler's time grows faster than a kernel's length.
func batches(forms []form) (all []batch) {
	const most = 128
	open := map[string]int{}
	for _, f := range forms {
		key := fmt.Sprint(f.sources, f.size(), f.register(f.sources[0]))
		i, ok := open[key]
		if !ok || len(all[i]) == most {
			i, all = len(all), append(all, nil)
			open[key] = i
		}
		all[i] = append(all[i], f)
	}
	return all
}

func (b batch) inputs(seed int) [][]uint64 {
	return inputs(fmt.Sprint(seed, b[0].sources), b[0].sources, b[0].size())
}

func (f form) columns() (columns []column) {
	for i, t := range f.results {
		c := column{name: f.name, result: t, bound: f.bound()}
		if i > 0 {
			c.name += fmt.Sprint(", result ", i+1)
		}
		columns = append(columns, c)
	}
	return columns
}

// evaluate returns the batch's columns as package alu computes them.
func (b batch) evaluate(seed, shared int) (columns []column) {
	in := b.inputs(seed)
	for _, f := range b {
		values := f.evaluate(in, shared)
		for i, c := range f.columns() {
			c.inputs, c.values = in, values[i]
			columns = append(columns, c)
		}
	}
	return columns
}

// kernel is one asm statement that loads the sources, and stores the results of each form in turn.
func (b batch) kernel(seed int) kernel {
	k := kernel{inputs: b.inputs(seed)}
	var text strings.Builder
	emit := func(format string, args ...any) {
		text.WriteString(strconv.Quote(fmt.Sprintf(format+"\n", args...)) + "\n")
	}
	emit("{ .reg .b32 word; .reg .pred dpred_<2>; .reg .b8 db8_<4>; .reg .b16 db16_<4>; .reg .b32 db32_<2>; .reg .b64 db64_<1>;")
	for i, t := range b[0].sources {
		register, offset := b[0].register(t), 8*i*k.rows()
		emit(".reg .%s source%d;", register, i)
		switch t {
		case pred:
			emit("ld.b32 word, [%%0+%d]; and.b32 word, word, 1; setp.ne.b32 source%d, word, 0;", offset, i)
		case carry:
			emit("ld.b32 word, [%%0+%d]; and.b32 source%d, word, 1;", offset, i)
		default:
			emit("ld.%s source%d, [%%0+%d];", register, i, offset)
		}
	}
	for _, f := range b {
		if i := slices.Index(f.sources, carry); i >= 0 {
			emit("add.cc.u32 word, source%d, 0xffffffff;", i)
		}
		emit("%s", f.assembly())
		for i, c := range f.columns() {
			offset := 8 * len(k.columns) * k.rows()
			switch c.result {
			case pred:
				emit("selp.b32 word, 1, 0, %s; st.b32 [%%1+%d], word;", f.resultName(i), offset)
			case carry:
				emit("addc.u32 word, 0, 0; st.b32 [%%1+%d], word;", offset)
			default:
				emit("st.%s [%%1+%d], %s;", f.register(c.result), offset, f.resultName(i))
			}
			k.columns = append(k.columns, c)
		}
	}
	emit("}")
	k.body = "asm volatile(" + text.String() + `:: "l"(in), "l"(out) : "memory");` + "\n"
	return k
}

func (f form) resultName(i int) string { return fmt.Sprintf("d%s_%d", f.register(f.results[i]), i) }

func (f form) assembly() string {
	var results, sources []string
	for i, t := range f.results {
		if t != carry {
			results = append(results, f.resultName(i))
		}
	}
	for i, t := range f.sources {
		if t != carry {
			sources = append(sources, fmt.Sprint("source", i))
		}
	}
	if f.immediate != "" {
		sources = append(sources, f.immediate)
	}
	list := func(names []string) string {
		if f.opcode == "mov" && len(names) > 1 {
			return "{" + strings.Join(names, ", ") + "}"
		}
		return strings.Join(names, ", ")
	}
	written := list(results)
	if f.opcode == "setp" {
		written = strings.Join(results, "|")
	}
	return fmt.Sprintf("%s.%s %s, %s;", f.opcode, strings.Join(f.modifiers, "."), written, list(sources))
}
