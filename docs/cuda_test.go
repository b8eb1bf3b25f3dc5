package docs_test

import (
	"go/ast"
	"go/constant"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

// A cudaSource is CUDA C on a page.
type cudaSource struct {
	text, kernel string // kernel is the one that the page asks for, if any
	flags        []string
	line         int
}

var (
	deviceCode = regexp.MustCompile(`__(global|device|constant)__`)
	errorLine  = regexp.MustCompile(`kernel\.cu:(\d+): (.*)`)
)

// strings returns the values of the expressions, or nil unless all are constant strings.
func (p *program) strings(expressions ...ast.Expr) (texts []string) {
	for _, e := range expressions {
		value := p.info.Types[e].Value
		if value == nil || value.Kind() != constant.String {
			return nil
		}
		texts = append(texts, constant.StringVal(value))
	}
	return texts
}

// cudaSources finds what is given to Compile or MustCompile, and any other string that holds device code.
func (p *program) cudaSources() (sources []cudaSource, unknown []int) {
	var loose []cudaSource
	kernels := map[ast.Expr]string{} // by the module that they are asked of
	ast.Inspect(p.file, func(node ast.Node) bool {
		e, ok := node.(ast.Expr)
		if !ok {
			return true
		}
		line := p.positions.Position(e.Pos()).Line
		if text := p.strings(e); text != nil {
			if deviceCode.MatchString(text[0]) {
				loose = append(loose, cudaSource{text: text[0], line: line})
			}
			return false
		}
		call, ok := e.(*ast.CallExpr)
		if !ok {
			return true
		}
		args := p.strings(call.Args...)
		if method, ok := call.Fun.(*ast.SelectorExpr); ok && method.Sel.Name == "Kernel" && args != nil {
			kernels[method.X] = args[0]
		}
		if name := types.ExprString(call.Fun); name != "gpunb.Compile" && name != "gpunb.MustCompile" {
			return true
		} else if args == nil {
			unknown = append(unknown, line)
			return false
		}
		// A constant's text stands where it was declared.
		if i := slices.IndexFunc(loose, func(s cudaSource) bool { return s.text == args[0] }); i >= 0 {
			line = loose[i].line
		}
		sources = append(sources, cudaSource{args[0], kernels[call], args[1:], line})
		return false
	})
	for _, s := range loose {
		if !slices.ContainsFunc(sources, func(other cudaSource) bool { return other.text == s.text }) {
			sources = append(sources, s)
		}
	}
	return sources, unknown
}

func (l *library) compileCUDA(p page) (problems []string) {
	var sources []cudaSource
	if program, _ := l.typeCheck(p, preludes[p.path]); program != nil {
		var unknown []int
		sources, unknown = program.cudaSources()
		for _, line := range unknown {
			problems = append(problems, p.problem(line, "this source cannot be checked: make it and its flags constants"))
		}
	}
	for _, b := range p.blocks {
		if b.language == "cuda" {
			sources = append(sources, cudaSource{text: b.text, line: b.line})
		}
	}
	for _, s := range sources {
		if problem := s.compile(p); problem != "" {
			problems = append(problems, problem)
		}
	}
	slices.Sort(problems)
	return slices.Compact(problems) // a cell's statements are in the program twice
}

func (s cudaSource) compile(p page) (problem string) {
	request := compiler.Request{Source: s.text, Flags: s.flags}
	if strings.Contains(s.kernel, "<") {
		request.Instances = []string{s.kernel}
	}
	compiled, err := compiler.Compile(request)
	if err != nil {
		match := errorLine.FindStringSubmatch(err.Error())
		if match == nil {
			return p.problem(s.line, "%v", err)
		}
		line, _ := strconv.Atoi(match[1])
		return p.problem(s.line+line-1, "%s", match[2])
	}
	if s.kernel != "" && !slices.ContainsFunc(compiled.Kernels, func(k compiler.Kernel) bool { return k.Name == s.kernel }) {
		return p.problem(s.line, "the source has no kernel %s", s.kernel)
	}
	return ""
}

func TestCUDACompiles(t *testing.T) {
	nvrtctest.Require(t)
	for _, p := range readPages(t) {
		report(t, requireLibrary(t).compileCUDA(p))
	}
}

func TestWrongCUDAIsFound(t *testing.T) {
	nvrtctest.Require(t)
	for _, c := range []struct{ text, want string }{
		{"```go\ngpunb.MustCompile(`__global__ void k(int *a) { *a = TILE; }`, \"-DTILE=1\").Kernel(\"k\")\n```", ""},
		{"```go\n%%\ngpunb.MustCompile(`\n__global__ void k(int *a) { *a = N; }`)\n```", `p.md:4: identifier "N"`},
		{"```go\nconst s = `\n__global__ void k(int *a) { *a = N; }`\n```", `p.md:3: identifier "N"`},
		{"```go\nconst s = `\n\n__global__ void k(int *a) { *a = N; }`\n%%\ngpunb.MustCompile(s)\n```", `p.md:4: identifier "N"`},
		{"```cuda\n\n__global__ void k(int *a) { *a = N; }\n```", `p.md:3: identifier "N"`},
		{"```go\ngpunb.MustCompile(`__global__ void k() {}`).Kernel(\"j\")\n```", "p.md:2: the source has no kernel j"},
		{"```go\ngpunb.MustCompile(os.Args[1])\n```", "p.md:2: this source cannot be checked"},
	} {
		requireOnly(t, requireLibrary(t).compileCUDA(parsePage("p.md", c.text)), c.want)
	}
}
