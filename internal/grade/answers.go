package grade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/scanner"
	"reflect"
	"slices"
	"strings"
)

// mostChecked bounds the versions of one answer that are taken from checks. Those with the skeleton's name have room beyond
// that, so that experiments further down cannot crowd them out.
const mostChecked, mostAnswers = 8, 16

// attempt is what a notebook has for one exercise. It is missing if both fields are empty.
type attempt struct {
	answers []Answer // the notebook's last comes first
	// unreadable says why something that was meant as an answer is not among them.
	unreadable string
}

func (a *attempt) add(value any, most int) (ok bool) {
	answer, ok := value.(Answer)
	if text, isText := value.(string); isText {
		answer, ok = Answer{CUDA: text}, true
	}
	if ok && len(a.answers) < most && !slices.ContainsFunc(a.answers, func(b Answer) bool { return reflect.DeepEqual(answer, b) }) {
		a.answers = append(a.answers, answer)
	}
	return ok
}

// findAttempts returns one for each exercise. Students run cells in any order, so what a cell does not declare is looked for
// twice: as Run All would find it, and in the notebook's last declaration of it. The search ends with ctx.
func findAttempts(ctx context.Context, cells []*cell, exercises []exercise) []attempt {
	attempts := make([]attempt, len(exercises))
	whole := scopeOf(cells...)
	for i, c := range slices.Backward(cells) {
		concerned := strings.Contains(c.text, "Check") || slices.ContainsFunc(exercises, func(e exercise) bool {
			return c.declared[e.name] != nil || c.declared[e.answerName] != nil
		})
		if concerned && ctx.Err() == nil {
			all := &cell{declared: whole}
			c.findChecked(ctx, scopeOf(slices.Concat([]*cell{all}, cells[:i+1])...), exercises, attempts)
			c.findChecked(ctx, scopeOf(all, c), exercises, attempts)
		}
	}
	// An answer still counts if its check is gone, as long as it has kept its name.
	for i, c := range slices.Backward(cells) {
		for j, e := range exercises {
			for _, name := range []string{e.answerName, e.name} {
				if c.declared[name] != nil && ctx.Err() == nil {
					s := scopeOf(slices.Concat([]*cell{{declared: whole}}, cells[:i+1])...)
					attempts[j].add(newEvaluator(ctx, s).evaluate(c, ast.NewIdent(name)), mostAnswers)
				}
			}
			if list, broken := errors.AsType[scanner.ErrorList](c.syntaxErr); broken && strings.Contains(c.text, e.expr+".Check") {
				attempts[j].unreadable = fmt.Sprintf("its cell is not valid Go: line %d: %s", list[0].Pos.Line, list[0].Msg)
			}
		}
	}
	return attempts
}

// findChecked adds what the cell gives to each exercise's Check.
func (c *cell) findChecked(ctx context.Context, s scope, exercises []exercise, attempts []attempt) {
	for _, d := range c.file.Decls {
		if ctx.Err() != nil {
			return
		}
		e := newEvaluator(ctx, s)
		for node := range ast.Preorder(d) {
			e.follow(c, node)
			checked, answer := checkCall(node)
			if checked == nil {
				continue
			}
			i := slices.IndexFunc(exercises, func(x exercise) bool { return x.expr == c.source(checked) })
			if alias, ok := e.evaluate(c, checked).(exerciseName); ok && i < 0 {
				i = slices.IndexFunc(exercises, func(x exercise) bool { return x.expr == string(alias) })
			}
			if i >= 0 && !attempts[i].add(e.evaluate(c, answer), mostChecked) {
				attempts[i].unreadable = cmp.Or(attempts[i].unreadable,
					fmt.Sprintf("%.60q is not declared, or only running the notebook could tell what it is", c.source(answer)))
			}
		}
	}
}
