package compiler

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/nvrtc"
)

const (
	maxDiagnostics = 8
	maxNames       = 12 // in a notice's list

	// NVRTC compiles name expressions as lines of this file.
	nameExpressionFile = "__nv_name_map"
)

// explain turns NVRTC's rejection into an error for the user.
func (j *job) explain(err error) error {
	rejection, ok := errors.AsType[*nvrtc.Rejection](err)
	if !ok {
		return err
	}
	all := j.errorsIn(err)
	if j.source.Unclosed != nil {
		// What follows an unclosed brace only confuses the compiler.
		all = []diagnostic{scannerDiagnostic(j.source.Unclosed)}
	}
	if len(all) == 0 {
		return fault.New(fault.ErrCompile, "%s", strings.TrimSpace(rejection.Log))
	}
	if first := all[0]; first.file == nameExpressionFile {
		return fault.New(fault.ErrCompile, "%s", j.explainInstance(first))
	}
	all = slices.DeleteFunc(all, func(d diagnostic) bool { return d.file == nameExpressionFile })
	all = withoutCascade(all)
	for i := range all {
		all[i].message += j.advice(all[i])
	}
	lines := listDiagnostics(all, "errors")
	if missing := j.source.MissingHeaders; len(missing) > 0 {
		lines = append(lines, missingHeadersNotice(missing))
	}
	return fault.New(fault.ErrCompile, "%s", strings.Join(lines, "\n"))
}

// errorsIn returns the errors in NVRTC's log, if err is a rejection.
func (j *job) errorsIn(err error) []diagnostic {
	rejection, ok := errors.AsType[*nvrtc.Rejection](err)
	if !ok {
		return nil
	}
	return slices.DeleteFunc(j.parseLog(rejection.Log), func(d diagnostic) bool { return !d.isError })
}

// withoutCascade leaves only the cause when a function's first parameter has an unknown type. The
// compiler takes that function for a variable, and complains of its __global__ first.
func withoutCascade(all []diagnostic) []diagnostic {
	if len(all) == 0 || !strings.HasSuffix(all[0].message, "does not apply here") {
		return all
	}
	first := all[0]
	cause := slices.IndexFunc(all, func(d diagnostic) bool { return strings.HasSuffix(d.message, "is undefined") })
	if cause < 0 || all[cause].file != first.file || all[cause].line > first.line+1 {
		return all
	}
	return all[cause : cause+1]
}

func (j *job) explainInstance(d diagnostic) string {
	templates := j.templates()
	if len(j.instances) == 0 {
		return "the kernels' parameter types cannot be read: " + d.message
	}
	newest := j.instances[len(j.instances)-1] // the others have been made before
	message := fmt.Sprintf("cannot make the kernel %s: %s", newest, d.message)
	if len(templates) == 0 {
		return message + "; the source has no kernel templates"
	}
	return message + "; the source's kernel templates are " + listNames(templates)
}

// advice returns the remedy, if the error comes from leaving host code out.
func (j *job) advice(d diagnostic) string {
	name := d.quotedName()
	if strings.Contains(d.message, "deleted function") || strings.HasPrefix(d.message, "Unresolved extern function") {
		name = quotedMethod(d.message)
	} else if !strings.Contains(d.message, "undefined") && !strings.Contains(d.message, "no member") {
		return ""
	}
	for _, host := range j.source.HostCode {
		if host == name || strings.HasSuffix(host, "::"+name) {
			return fmt.Sprintf(": %s is host code, so mark it __device__ or pass its value as an argument", host)
		}
	}
	return ""
}

// quotedMethod returns the method that a message is about, as in: function "A<T>::operator=(const A<T> &)".
func quotedMethod(message string) string {
	_, name, _ := strings.Cut(strings.ReplaceAll(message, "'", `"`), `"`)
	name, _, _ = strings.Cut(name, `"`)
	name, _, _ = strings.Cut(name, "(")
	if open, end := strings.IndexByte(name, '<'), strings.LastIndexByte(name, '>'); 0 < open && open < end {
		name = name[:open] + name[end+1:]
	}
	if strings.HasPrefix(message, "the default constructor of") {
		return name + "::" + name[strings.LastIndexByte(name, ':')+1:]
	}
	return name
}

// notices returns what the user should know of a compilation that worked.
func (j *job) notices(log string) (notices []string) {
	if names := j.source.HostCode; len(names) > 0 {
		notices = append(notices, "host code was left out: "+listNames(names))
	}
	if missing := j.source.MissingHeaders; len(missing) > 0 {
		notices = append(notices, missingHeadersNotice(missing))
	}
	if len(j.undescribed) > 0 {
		notices = append(notices, "variables whose types have no usable name cannot be set or read: "+listNames(j.undescribed))
	}
	return append(notices, listDiagnostics(slices.DeleteFunc(j.parseLog(log), isOurDoing), "warnings")...)
}

// isOurDoing recognizes warnings that the user could not act on: of a function that only host code
// used, of a probe, or of a macro that replaces the prelude's.
func isOurDoing(d diagnostic) bool {
	return strings.HasPrefix(d.message, "function ") && strings.HasSuffix(d.message, "never referenced") ||
		d.file == nameExpressionFile ||
		strings.Contains(d.message, "redefinition of macro") && strings.Contains(d.String(), preludeFile)
}

func missingHeadersNotice(headers []string) string {
	return "headers that were not found were left out: " + listNames(headers)
}

func listDiagnostics(all []diagnostic, plural string) (texts []string) {
	for _, d := range all {
		if text := d.String(); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	if extra := len(texts) - maxDiagnostics; extra > 1 {
		texts = append(texts[:maxDiagnostics], fmt.Sprintf("and %d more %s", extra, plural))
	}
	return texts
}

func listNames(names []string) string {
	if extra := len(names) - maxNames; extra > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNames], ", "), extra)
	}
	return strings.Join(names, ", ")
}
