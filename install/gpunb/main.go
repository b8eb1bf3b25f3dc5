// Gpunb installs the gpunb notebook kernel and runs notebooks with it. "gpunb help" lists its verbs.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/gpunb/gpunb/install"
)

const usage = `Usage:
  gpunb install [-lessons DIR]   set up or repair the Jupyter kernel, and copy the lessons
  gpunb lab [-lessons DIR]       install if need be, then open JupyterLab on the lessons
  gpunb run FILE.ipynb           execute a notebook and save its outputs in place
  gpunb doctor                   check the installation, and say how to mend it
  gpunb uninstall                remove the installation, and keep your notebooks

The lessons go to ~/gpunb-lessons, or to the DIR named last.
The installation is in $GPUNB_HOME, by default ~/.local/share/gpunb.
`

// usageError is a command line that makes no sense.
type usageError struct{ error }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := dispatch(ctx, os.Args[1:])
	interrupted := ctx.Err() != nil
	stop()

	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(usage)
	case misused:
		fmt.Fprintf(os.Stderr, "gpunb: %v\n\n%s", err, usage)
		os.Exit(2)
	case interrupted:
		fmt.Fprintln(os.Stderr, "gpunb: interrupted; it is safe to run the same command again")
		os.Exit(130)
	default:
		fmt.Fprintln(os.Stderr, "gpunb:", err)
		os.Exit(1)
	}
}

func dispatch(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return usageError{errors.New("name a verb")}
	}
	verb := args[0]
	flags := flag.NewFlagSet(verb, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	var act func() error
	files := 0
	switch verb {
	case "install":
		lessons := flags.String("lessons", "", "")
		act = func() error { return install.Install(ctx, os.Stdout, *lessons) }
	case "lab":
		lessons := flags.String("lessons", "", "")
		act = func() error { return install.Lab(ctx, os.Stdout, *lessons) }
	case "run":
		files = 1
		act = func() error { return install.Run(ctx, os.Stdout, flags.Arg(0)) }
	case "doctor":
		act = func() error { return install.Doctor(ctx, os.Stdout) }
	case "uninstall":
		act = func() error { return install.Uninstall(ctx, os.Stdout) }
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
	case flags.NArg() < files:
		return usageError{fmt.Errorf("%s needs a notebook", verb)}
	case flags.NArg() > files:
		return usageError{fmt.Errorf("%s does not expect %q", verb, flags.Arg(files))}
	}
	return act()
}
