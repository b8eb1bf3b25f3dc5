package data_test

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/data"
)

func readColumn[T gpunb.Number](path string, column any, with ...data.Option) string {
	if name, ok := column.(string); ok {
		return outcome(data.ReadCSV[T](path, name, with...))
	}
	return outcome(data.ReadCSV[T](path, column.(int), with...))
}

// savedForms returns a text as several programs store it.
func savedForms(t testing.TB, text string) map[string]string {
	encode := func(e encoding.Encoding) string {
		encoded, err := e.NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		must(t, err)
		return encoded
	}
	return map[string]string{
		"LF":             text,
		"CR":             strings.ReplaceAll(text, "\n", "\r"),
		"mixed ends":     strings.Replace(text, "\n", "\r\n", 2),
		"no last end":    strings.TrimSuffix(text, "\n"),
		"blank end":      text + "\n  \n\n",
		"upper case":     strings.ToUpper(text),
		"BOM":            encode(unicode.UTF8BOM),
		"UTF-16":         encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16BE":       encode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"Windows-1252":   encode(charmap.Windows1252),
		"gzip":           zipped(text),
		"gzip of UTF-16": zipped(encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM))),
	}
}

// oneTable has the same second column in every form.
var oneTable = map[string]string{
	"clean":               "city,Größe,n\nBern,1234.5,3\nOslo,-0.25,1\nRome,7,9\n",
	"semicolons":          "city;Größe;n\nBern;1234.5;3\nOslo;-0.25;1\nRome;7;9\n",
	"tabs":                "city\tGröße\tn\n\t1234.5\t3\nOslo\t-0.25\t\nRome\t7\t9\n",
	"bars":                "city|Größe|n\nBern|1234.5|3\nOslo|-0.25|1\nRome|7|9\n",
	"spaces":              "# a Größe n\n1   1234.5 3\n 2 -0.25  1\n3 7 9\n",
	"decimal commas":      "city;Größe;n\nBern;1234,5;3,5\nOslo;-0,25;1,5\nRome;7;9,5\n",
	"quoted commas":       "city,Größe,n\nBern,\"1234,5\",3\nOslo,\"-0,25\",1\nRome,7,9\n",
	"thousands commas":    "city,Größe,n\nBern,\"1,234.5\",3\nOslo,-0.25,1\nRome,7,9\n",
	"thousands points":    "city;Größe;n\nBern;1.234,5;3\nOslo;-0,25;1\nRome;7;9\n",
	"thousands spaces":    "city;Größe;n\nBern;1\u00a0234,5;3\nOslo;-0,25;1\nRome;7;9\n",
	"apostrophes":         "city;Größe;n\nBern;1’234.5;3\nOslo;-0.25;1\nRome;7;9\n",
	"exponents":           "city,Größe,n\nBern,1.2345e+03,3\nOslo,-.25,1\nRome,+7.,9\n",
	"quotes":              "\"city\",\"Größe\"\n\"Bern; \"\"old\"\"\",\"1234.5\"\n\"Oslo,\nNorway\",\"-0.25\"\n5\" Rome,\"7\"\n",
	"padding":             " city , Größe , n\nBern , 1234.5 , 3\n \"Oslo, N\",  -0.25, 1\nRome, 7, 9\n",
	"blank rows":          "\ncity,Größe,n\n\nBern,1234.5,3\n,,\n  \nOslo,-0.25,1\nRome,7,9\n,,\n",
	"trailing separators": "city,Größe,n,\nBern,1234.5,3,\nOslo,-0.25,1,\nRome,7,9,\n",
	"some trailing":       "city,Größe,n\nBern,1234.5,3,\nOslo,-0.25,1\nRome,7,9,\n",
	"title":               "Sizes, by city, in 2024\nRows;3\n\ncity;Größe;n\nBern;1234,5;3\nOslo;-0,25;1\nRome;7;9\n",
	"padded title":        "Größe,,\n,,\ncity,Größe,n\nBern,1234.5,3\nOslo,-0.25,1\nRome,7,9\n",
	"wide title":          "Sizes,all cities\n\ncity,Größe\nBern,1234.5\nOslo,-0.25\nRome,7\n",
	"sep line":            "sep=:\ncity:Größe:n\nBern:1234.5:3\nOslo:-0.25:1\nRome:7:9\n",
	"pandas":              ",Größe,n\n0,1234.5,3\n1,-0.25,1\n2,7,9\n",
	"lists in a cell":     "city\tGröße\tn\nBern\t1234.5\t1,22222,33333\nOslo\t-0.25\t4,55555,66666\nRome\t7\t7,88888,99999\n",
	"tags in a cell":      "city,Größe,tags\nBern,1234.5,a;1\nOslo,-0.25,b;2\nRome,7,c;3\n",
	"Markdown":            "```csv\ncity,Größe,n\nBern,1234.5,3\nOslo,-0.25,1\nRome,7,9\n```\n",
}

func TestOneTableHoweverItIsSaved(t *testing.T) {
	for layout, text := range oneTable {
		for form, content := range savedForms(t, text) {
			path := file(t, content)
			for _, column := range []any{"größe", 1} {
				if got := readColumn[float64](path, column); got != "[1234.5 -0.25 7]" {
					t.Errorf("%s, %s, column %v: %s", layout, form, column, got)
				}
			}
		}
	}
}

var csvCases = []struct {
	name, content string
	column        any
	with          options
	want          string
}{
	{"no header", "1.5,2\n3,4.5\n", 0, nil, "[1.5 3]"},
	{"no header, with words", "a,2\nb,4\n", 1, nil, "[2 4]"},
	{"no header, with a title", "Run\n1.5;2\n3;4\n", 1, nil, "[2 4]"},
	{"one value", "5", 0, nil, "[5]"},
	{"header only", "a,b\n", "b", nil, "[]"},
	{"comments above one column", "# from\n# here\nx\n1\n2\n", 0, nil, "[1 2]"},
	{"savetxt", "# x,y\n1,2\n", "x", nil, "[1]"},
	{"savetxt with a footer", "# my run\n# x y\n1 2.5\n3 4\n# end\n", "y", nil, "[2.5 4]"},
	{"savetxt with numbers above", "# n = 3, dt = 0.5\n1.000 2.500\n", 1, nil, "[2.5]"},
	{"savetxt with spaces in the header", "# x y\n1.5,2\n", "y", nil, "[2]"},
	{"savetxt with commas in the header", "# x, y\n1.5 2\n", "x", nil, "[1.5]"},
	{"commented out", "#x y\n#0 7\n1 2.5\n#2 9\n# 2 9\n3 4\n", "y", nil, "[2.5 4]"},
	{"perhaps commented out", "a,b\nx,1\n# y,9\nz,2\n", "b", nil, `line 3 starts with "# y" … Lines(2, 4)`},
	{"ranks and colours", "#,b\n#1,5\n#ff0000,7\n", "b", nil, "[5 7]"},
	{"a name with #", "# of runs,b\n1,5\n", "# of runs", nil, "[1]"},
	{"an error is no comment", "x\n1\n#DIV/0!\n", "x", nil, "line 3 … not a number"},
	{"nvidia-smi", "name, power.draw [W]\nH100, 70.12 W\nH100, [N/A]\n", 1, options{data.Missing(0)}, "[70.12 0]"},
	{"another unit", "name, memory [MiB]\nH100, 7 GiB\n", 1, nil, "is not a number"},
	{"nvidia-smi dmon", "# gpu  pwr mtemp\n# Idx    W     C\n    0   70     -\n    0  300     -\n", "pwr", nil, "[70 300]"},
	{"Nsight", "==PROF== Connected to process 12\n\"ID\",\"Block\",\"Value\"\n\"0\",\"(256, 1, 1)\",\"12,345\"\n\"1\",\"(8, 8, 1)\",\"3.25\"\n", 2, nil, "[12345 3.25]"},
	{"a gap in the first row", "a,\nb,2\nc,3\n", 1, nil, "line 1 … missing"},
	{"a gap under a blank row", "name,t\n\na,\nb,2\n", 1, nil, "line 3 … missing"},
	{"typeset", "x\n−1\n１２．５\n1\u202f000\n", "x", nil, "[-1 12.5 1000]"},
	{"separate accents", "cafe\u0301\n1\n", "CAFÉ", nil, "[1]"},
	{"sharp s", "GRÖSSE\n1\n", "größe", nil, "[1]"},
	{"not finite", "x\nNaN\n-inf\nInfinity\n-nan\n", 0, nil, "[NaN -Inf +Inf NaN]"},
	{"own separator", "a:b\n1:2\n", "b", options{data.Separator(':')}, "[2]"},

	{"1,234", "a;b\nx;1,234\n", "b", nil, `line 2, column "b": "1,234" can be read in two ways … DecimalPoint for 1234 … DecimalComma`},
	{"1.234", "a;b\nx;1.234\n", "b", nil, "DecimalComma for 1234"},
	{"1,234 in quotes", "a,b\nx,\"1,234\"\n", "b", nil, "two ways"},
	{"1,234 with a point", "a;b\nx;1,234\n", "b", options{data.DecimalPoint}, "[1234]"},
	{"1,234 with a comma", "a;b\nx;1,234\ny;1.234\n", "b", options{data.DecimalComma}, "[1.234 1234]"},
	{"1.234 between commas", "a,b\nx,1.234\n", "b", nil, "[1.234]"},
	{"settled later", "a;b\nx;1.234\ny;0,5\n", "b", nil, "[1234 0.5]"},
	{"settled by millions", "a;b\nx;1,234\ny;1,234,567\n", "b", nil, "[1234 1.234567e+06]"},
	{"settled by another column", "a;b\n0,5;1,234\n", "b", nil, "[1.234]"},
	{"a version settles nothing", "a;b\n1.1;1.200\n1.2;950\n", "b", nil, "two ways"},
	{"other columns disagree", "a;b;c\n0,5;1,234;0.5\n", "b", nil, "two ways"},
	{"both marks", "a;b\nx;1.5\ny;2,5\n", "b", nil, `line 3 … "2,5" does not fit the decimal point`},
	{"odd groups", "a;b\nx;1,23,4\n", "b", nil, "is not a number"},

	{"one cell or two", "1,5\n2,25\n", 0, nil, `line 1: "1,5" can be one number or several`},
	{"one cell or two, under a name", "Price, net\n1,5\n2\n", 0, nil, "one number or several"},
	{"two cells by option", "1,5\n2,25\n", 0, options{data.Separator(',')}, "[1 2]"},
	{"two cells by header", "x,y\n1,5\n2,25\n", 0, nil, "[1 2]"},
	{"two cells by column", "1,5\n2,25\n", 1, nil, "[5 25]"},
	{"one cell by option", "1,5\n2,25\n", 0, options{data.Separator('\n')}, "[1.5 2.25]"},
	{"one cell by mark", "1,5\n2,25\n", 0, options{data.DecimalComma}, "[1.5 2.25]"},
	{"one cell by name", "x\n1,5\n2,25\n", "x", nil, "[1.5 2.25]"},
	{"spaces or thousands", "1 234\n5 678\n", 0, nil, "line 1 … Separator(' ')"},
	{"spaces by option", "1 234\n5 678\n", 1, options{data.Separator(' ')}, "[234 678]"},
	{"a word after a space", "1.5 k\n2 M\n", 0, nil, "is not a number"},

	{"empty cell", "a,b\n1,2\n3,\n", "b", nil, `line 3, column "b": "" is a missing value … data.Missing`},
	{"NA first", "NA\n1\n", 0, nil, "line 1 … missing"},
	{"pandas' missing", "x\n1\n\"\"\n2\n", "x", nil, "line 3 … missing"},
	{"filled", "a,b\n1,\n2,n/a\n3,NaN\n4,5\n", "b", options{data.Missing(-1)}, "[-1 -1 -1 5]"},
	{"filled with NaN", "a,b\n1,NULL\n", "b", options{data.Missing(math.NaN())}, "[NaN]"},
	{"an error is not missing", "a,b\n1,#DIV/0!\n", "b", options{data.Missing(0)}, "is not a number"},
	{"unit", "12 kg\n13\n", 0, nil, "line 1 … names or values"},
	{"brackets", "a,b\n1,(2)\n", "b", nil, "is not a number"},
	{"hexadecimal", "a,b\n1,0x10\n", "b", nil, "is not a number"},

	{"total", "a,b\nx,1\ny,5\nTotal,7\n", "b", nil, "line 4 looks like a totals row … Lines(2, 3) to leave … Lines(2, 4) to read"},
	{"total with words", "a,b\nx,1\ny,5\nTotal sales,7\n", "b", nil, "totals row"},
	{"mean", "a,b\nx,1\ny,5\nMean:,3\n", "b", nil, "totals row"},
	{"total with a gap", "a,b\nx,0.1\ny,0.2\n,0.3\n", "b", nil, "the sum of those above"},
	{"bare total", "b\n1\n5\n9\n4\n19\n", "b", nil, "the sum of those above"},
	{"subtotal", "a,b\nx,1\nSubtotal,1\ny,5\n", "b", nil, `line 3 starts with "Subtotal" … Lines(2, 4)`},
	{"total left out", "a,b\nx,1\ny,5\nTotal,6\n", "b", options{data.Lines(2, 3)}, "[1 5]"},
	{"total kept", "a,b\nx,1\ny,5\nTotal,6\n", "b", options{data.Lines(2, 4)}, "[1 5 6]"},
	{"no total", "1\n2\n3\n", 0, nil, "[1 2 3]"},
	{"no total, with a gap", ",n,t\n0,1,0.5\n1,2,0.7\n2,3,\n", "n", nil, "[1 2 3]"},
	{"no total of steps", "1\n-1\n1\n1\n-1\n1\n", 0, nil, "[1 -1 1 1 -1 1]"},
	{"no total of doubles", "1\n1\n2\n4\n8\n", 0, nil, "[1 1 2 4 8]"},
	{"a kernel named sum", "op,ms\nsort,5\nscan,2\nsum,1\n", "ms", nil, "[5 2 1]"},
	{"a sum named sum", "op,ms\nsort,5\nscan,2\nSum,7\n", "ms", nil, "the sum of those above"},
	{"total under years", "year,n\n2023,5\n2024,2\nAll,7\n", "n", nil, "the sum of those above"},
	{"French total", "a;b\nx;1\ny;5\nSomme;6\n", "b", nil, "totals row"},
	{"pivot table's total", "a;b\nx;1\ny;5\nGesamtergebnis;6\n", "b", nil, "totals row"},
	{"several summaries", "a,b\nx,1\ny,5\nMean,3\nMax,5\n", "b", nil, `line 4 starts with "Mean"`},
	{"footer", "a,b\nx,1\ny,5\nSource: us\n", "b", nil, "line 4 has 1 cell … Lines(2, 3)"},
	{"units", "a,b\ns,kg\n1,2\n", "b", nil, `"kg" is not a number … Lines(3, 0)`},
	{"units by number", "a,b\ns,kg\n1,2\n", 1, nil, "Lines(3, 0)"},
	{"units left out", "a,b\ns,kg\n1,2\n", "b", options{data.Lines(3, 0)}, "[2]"},
	{"two tables", "a,b\n1,2\n\na,b\n3,4\n", "b", nil, "line 4 … Lines(2, 2)"},
	{"second table", "a,b\n1,2\n\nb,a\n3,4\n", "b", options{data.Lines(5, 0)}, "[3]"},
	{"lines past the end", "a\n1\n", "a", options{data.Lines(9, 0)}, "the last row is on line 2"},
	{"lines take in the header", "a\n1\n", "a", options{data.Lines(1, 0)}, "above line 1"},

	{"years", "land,2019,2020\nx,5,7\n", 1, nil, "names or values … Lines(2, 0) … Lines(1, 0)"},
	{"years by name", "land,2019,2020\nx,5,7\n", "2020", nil, "[7]"},
	{"pandas' numbers", "0,1,2\n0.5,7,9\n", 1, nil, "names or values"},
	{"pandas' index", ",0\n0,7\n", 1, nil, "names or values"},
	{"values after all", "0,1,2\n0.5,7,9\n", 1, options{data.Lines(1, 0)}, "[1 7]"},
	{"a value for a name", "a,b\n1,2\n3,4\n", "1", nil, "looks like a row of values"},
	{"same name", "a,b,a\n1,2,3\n", "a", nil, `columns 0 and 2 are both named "a"`},
	{"same name elsewhere", "a,b,a\n1,2,3\n", "b", nil, "[2]"},
	{"case tells apart", "x,X\n1,2\n", "X", nil, "[2]"},
	{"no such name", "T\na,b\n1,2\n", "c", nil, `no column is named "c"; line 2 has "a" and "b"`},
	{"no such number", "a,b\n1,2\n", 2, nil, "2 columns, so there is no column 2"},

	{"short row", "a,b,c\n1,2\n4,5,6\n", "a", nil, "line 2 has 2 cells, but the header on line 1 has 3"},
	{"short first row", "1.5,2\n4,5,6\n7,8,9\n", 0, nil, "line 1 has 2 cells, but other rows have 3"},
	{"long row", "a,b\n1,2\n1,234,5\n", "a", nil, "line 3 has 3 cells"},
	{"long row with an empty end", "a,b,note\n1,234,5,\n6,7,\n", "b", nil, "line 2 has 4 cells"},
	{"row names", "a,b\nr1,1,2\nr2,3,4\n", "b", nil, "line 2 has 3 cells"},
	{"open quote", "a,b\n1,\"x\n2,y\n", "a", nil, "line 2 has a quote"},
	{"open quote, closed later", "a,b\n\"x,1\n\"y\",2\n", "b", nil, "line 2 has a quote"},
	{"open quote in the header", "a,\"b\n1,\"x\"\n2,\"y\"\n", "a", nil, "line 1 has a quote"},
	{"lines count as in an editor", "sep=;\r\na;b\r\n\r\n\"x\r\ny\";1\r\nz;?!\r\n", "b", nil, "line 6"},
	{"blank", "\n \n", 0, nil, "blank rows"},
	{"workbook", "PK\x03\x04", 0, nil, "save a spreadsheet as CSV"},
	{"npy", npy("|u1", "(1,)", "1"), 0, nil, "ReadNPY"},
}

func TestCSVCases(t *testing.T) {
	for _, c := range csvCases {
		t.Run(c.name, func(t *testing.T) { expect(t, readColumn[float64](file(t, c.content), c.column, c.with...), c.want) })
	}
}

func TestValuesMustFitTheType(t *testing.T) {
	cell := func(text string) string { return file(t, "a;b\nx;"+text+"\n") }
	expect(t, readColumn[int8](cell("-128"), 1), "[-128]")
	expect(t, readColumn[int8](cell("128"), 1), `line 2 … "128" is out of the range of int8`)
	expect(t, readColumn[uint](cell("-1"), 1), "out of the range of uint64")
	expect(t, readColumn[uint](cell("-0"), 1), "[0]")
	expect(t, readColumn[uint64](cell("18446744073709551615"), 1), "[18446744073709551615]")
	expect(t, readColumn[uint64](cell("18446744073709551616"), 1), "out of the range")
	expect(t, readColumn[int](cell("9007199254740993.0"), 1), "[9007199254740993]")
	expect(t, readColumn[int](cell("1e99999999999999999999"), 1), "out of the range")
	expect(t, readColumn[int](cell("1,5"), 1), `"1,5" is not a whole number`)
	expect(t, readColumn[int](cell("inf"), 1), "not a whole number")
	expect(t, readColumn[int](cell("NaN"), 1), "missing")
	expect(t, readColumn[int](cell("NaN"), 1, data.Missing(-1)), "[-1]")
	expect(t, readColumn[float32](cell("0.1"), 1), "[0.1]")
	expect(t, readColumn[float32](cell("1e39"), 1), "out of the range of float32; read it as float64")
}

func TestWholeNumbersAreExact(t *testing.T) {
	const written = `-?[0-9]{1,20}(\.0{0,3}[0-9]?)?(e-?[0-9])?`
	rapid.Check(t, func(r *rapid.T) {
		text := rapid.StringMatching(written).Draw(r, "text")
		exact, _ := new(big.Rat).SetString(text)
		got := readColumn[int64](file(t, "x\n"+text), "x", data.DecimalPoint)
		if fits := exact.IsInt() && exact.Num().IsInt64(); fits && got != "["+exact.Num().String()+"]" || !fits && got[0] == '[' {
			r.Fatalf("got %s", got)
		}
	})
}

func TestDoublingSizesHaveNoTotal(t *testing.T) {
	text := "size\n"
	for power := range 36 {
		text += strconv.Itoa(1<<power) + "\n"
	}
	_, err := data.ReadCSV[int](file(t, text), "size")
	must(t, err)
}

func TestLongFiles(t *testing.T) {
	const n = 140_000 // more than one piece
	var text strings.Builder
	text.WriteString("i;x\r\n")
	for i := range n {
		fmt.Fprintf(&text, "%d;1\r\n", i)
	}
	a, err := data.ReadCSV[int32](file(t, text.String()), "i")
	must(t, err)
	must(t, gpunb.Compare(a, gpunb.Iota[int32](n)).Err())

	// What the start of the file did not show is still noticed.
	expect(t, readColumn[float32](file(t, text.String()+"1;1,234\r\n"), "x"), "line 140002 … two ways")
	expect(t, readColumn[float32](file(t, text.String()+"1;2;3\r\n"), "x"), "line 140002 has 3 cells")
	expect(t, readColumn[float32](file(t, text.String()+"1;1\u202f234,5\r\n"), "x", data.Lines(n+1, 0)), "[1 1234.5]")
	expect(t, readColumn[float32](file(t, text.String()), 2, data.Lines(n, 0), data.Missing(0)), "no column 2")
}
