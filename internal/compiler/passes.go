package compiler

import (
	"errors"
	"slices"

	"github.com/gpunb/gpunb/internal/nvrtc"
)

// run compiles the source once, and asks NVRTC the probes' questions.
func (j *job) run(probes []probe) (*nvrtc.Output, error) { return j.compile(j.inputWith(probes)) }

// firstPass compiles with probes for all that the scanner saw, which is usually the only pass. A probe
// can fail where the source is right, as when a kernel shares its name with a math function. The
// source is then compiled without them, which also gives errors that are all the user's own.
func (j *job) firstPass() ([]probe, *nvrtc.Output, error) {
	scanned, plain := j.scannedProbes(), j.instanceProbes()
	if len(scanned) > len(plain) {
		if out, err := j.run(scanned); !isRejection(err) {
			return scanned, out, err
		}
	}
	out, err := j.run(plain)
	return plain, out, err
}

// withoutWrongGuesses repeats a first pass that failed, leaving out the declarations that were kept only
// for their names and do not compile. If device code did need them, the earlier failure stands.
func (j *job) withoutWrongGuesses(failure error) ([]probe, *nvrtc.Output, error) {
	for isRejection(failure) && j.source.Unclosed == nil {
		labelled := j.source.Labelled()
		if labelled == "" {
			break
		}
		in := j.inputWith(j.instanceProbes())
		in.Source.Text = prelude(j.source) + labelled
		_, err := j.compile(in)
		var files []string
		for _, d := range j.errorsIn(err) {
			files = append(files, d.file)
		}
		smaller := j.source.Without(files)
		if smaller == nil {
			break
		}
		j.source = smaller
		probes, out, err := j.firstPass()
		if !isRejection(err) {
			return probes, out, err
		}
		if j.hasNoNewErrors(err, failure) { // what remains is the user's own mistake
			failure = err
		}
	}
	return nil, nil, failure
}

func (j *job) hasNoNewErrors(later, earlier error) bool {
	known := j.errorsIn(earlier)
	return !slices.ContainsFunc(j.errorsIn(later), func(d diagnostic) bool {
		return !slices.ContainsFunc(known, func(k diagnostic) bool {
			return k.file == d.file && k.line == d.line && k.message == d.message
		})
	})
}

// secondPass asks about what the first one missed. A variable that cannot be described, such as one of
// an unnamed type, is passed over: kernels can still use it.
func (j *job) secondPass(probes []probe, out *nvrtc.Output) ([]probe, *nvrtc.Output, error) {
	var ask func(more []probe) error
	ask = func(more []probe) error {
		all := slices.Concat(probes, more)
		answered, err := j.run(all)
		switch half := len(more) / 2; {
		case err == nil:
			probes, out = all, answered
		case isRejection(err) && half > 0:
			if err = ask(more[:half]); err == nil {
				err = ask(more[half:])
			}
		case isRejection(err) && more[0].kind == variableProbe:
			j.undescribed, err = append(j.undescribed, more[0].name), nil
		}
		return err
	}
	var err error
	if missed := j.missedProbes(probes, out); len(missed) > 0 {
		err = ask(missed)
	}
	return probes, out, err
}

func isRejection(err error) bool {
	_, ok := errors.AsType[*nvrtc.Rejection](err)
	return ok
}
