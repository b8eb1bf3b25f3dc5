package install

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/netip"
	"os"
	"os/signal"
	"syscall"

	"github.com/gpunb/gpunb/internal/keep/holder"
	"github.com/gpunb/gpunb/internal/keep/wire"
)

const usage = `Usage:
  gpunb install [-lessons DIR]   set up or repair the Jupyter kernel, and copy the lessons
  gpunb install --prefix DIR     set up or repair one installation for all users, in DIR
  gpunb lab [-lessons DIR]       install if need be, then open JupyterLab on the lessons
            [-ip ADDRESS]        listen there and not on 127.0.0.1, as a container must
  gpunb run FILE.ipynb           execute a notebook and save its outputs in place
  gpunb grade [-checks FILE.ipynb] [-seed N] [-timeout 1m] FOLDER
                                 grade a folder of notebooks, and print the grades as CSV
  gpunb doctor                   check the installation, and say how to mend it
  gpunb uninstall [--prefix DIR] remove the installation, and keep your notebooks

The lessons go to ~/gpunb-lessons, or to the DIR named last.
The installation is in $GPUNB_HOME, by default ~/.local/share/gpunb.
`

// usageError is a command line that makes no sense.
type usageError struct{ error }

// Main runs the gpunb command with the arguments that follow its name, and returns its exit status.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := dispatch(ctx, args)
	interrupted := ctx.Err() != nil
	stop()

	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(usage)
	case misused:
		fmt.Fprintf(os.Stderr, "gpunb: %v\n\n%s", err, usage)
		return 2
	case interrupted:
		fmt.Fprintln(os.Stderr, "gpunb: interrupted; it is safe to run the same command again")
		return 130
	default:
		fmt.Fprintln(os.Stderr, "gpunb:", err)
		return 1
	}
	return 0
}

func dispatch(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return usageError{errors.New("name a verb")}
	}
	verb := args[0]
	if verb == wire.Verb { // not in the usage, since only Keep has a use for it
		return holder.Run(ctx, args[1:])
	}
	if verb == kernelVerb {
		return startKernel(args[1:])
	}
	flags := flag.NewFlagSet(verb, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	var act func() error
	files := 0
	prefixed := false
	setPrefix := func(dir string) error {
		prefixed = true
		return usePrefix(dir)
	}
	switch verb {
	case "install":
		lessons := flags.String("lessons", "", "")
		flags.Func("prefix", "", setPrefix)
		act = func() error {
			switch {
			case !prefixed:
				return installAll(ctx, os.Stdout, *lessons)
			case *lessons != "":
				return usageError{errors.New("--prefix copies no lessons, since each user gets their own; leave out -lessons")}
			}
			return installShared(ctx, os.Stdout)
		}
	case "lab":
		lessons := flags.String("lessons", "", "")
		ip := netip.MustParseAddr(loopback)
		flags.TextVar(&ip, "ip", ip, "")
		act = func() error { return serveLab(ctx, os.Stdout, *lessons, ip) }
	case "run":
		files = 1
		act = func() error { return runNotebook(ctx, os.Stdout, flags.Arg(0)) }
	case "grade":
		files, act = 1, gradeVerb(ctx, flags)
	case "doctor":
		act = func() error { return diagnose(ctx, os.Stdout) }
	case "uninstall":
		flags.Func("prefix", "", setPrefix)
		act = func() error { return uninstall(ctx, os.Stdout, prefixed) }
	case "help", "-h", "-help", "--help":
		return flag.ErrHelp
	default:
		return usageError{fmt.Errorf("unknown verb %q", verb)}
	}

	switch err := flags.Parse(args[1:]); {
	case errors.Is(err, flag.ErrHelp):
		return err
	case err != nil:
		return usageError{err}
	case flags.NArg() < files && verb == "grade":
		return usageError{errors.New("grade needs a folder of notebooks")}
	case flags.NArg() < files:
		return usageError{fmt.Errorf("%s needs a notebook", verb)}
	case flags.NArg() > files:
		return usageError{fmt.Errorf("%s does not expect %q", verb, flags.Arg(files))}
	}
	return act()
}
