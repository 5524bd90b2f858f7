// Presize builds Go programs whose goroutines start with the stack they will
// need. Run "presize help" for its commands.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/presize-dev/presize/internal/process"
	"github.com/presize-dev/presize/internal/rtpatch/settings"
	"github.com/presize-dev/presize/internal/toolexec"
)

const usage = `presize builds Go programs whose goroutines start with the stack they will need.

Usage:
  presize [-set SETTINGS] build|install|run|test [go flags] [packages]
  presize [-set SETTINGS] toolexec TOOL [ARGS]   for go build -toolexec and GOFLAGS
  presize version [BINARY]                       and whether BINARY is patched

SETTINGS is a list such as stacks=0,minstack=8k. The PRESIZE environment
variable overrides it, key by key, when the program starts.
  off            size everything as stock Go does
  stacks=0|1     learn stack sizes (default 1)
  minstack=SIZE  one minimum for all goroutines (default none)
  maxstack=SIZE  largest learnt size (default 256KiB)
  budget=SIZE    most stack memory held on speculation
                 (default 64MiB, or 5% of GOMEMLIMIT if less)
`

// A usageError is a wrong call.
type usageError string

func (e usageError) Error() string { return string(e) }

func main() {
	os.Exit(exitCode(run(os.Args[1:], os.Stdout), os.Stderr))
}

func exitCode(err error, stderr io.Writer) int {
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[*process.ExitError](err); ok {
		return exit.Code
	}
	fmt.Fprintf(stderr, "presize: %v\n", err)
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintln(stderr, "Run 'presize help' for usage.")
		return 2
	}
	return 1
}

func run(args []string, stdout io.Writer) error {
	args, err := toolexec.ExpandArgs(args)
	if err != nil {
		return err
	}

	var set settingsFlag
	flags := flag.NewFlagSet("presize", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.Var(&set, "set", "")
	dir := flags.String("C", "", "") // go takes it on either side of the verb
	err = flags.Parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp) || flags.Arg(0) == "help":
		_, err := io.WriteString(stdout, usage)
		return err
	case err != nil:
		return usageError(err.Error())
	case flags.NArg() == 0:
		return usageError("no command given")
	}
	if err := set.check(); err != nil {
		return err
	}
	if *dir != "" {
		if err := os.Chdir(*dir); err != nil {
			return err
		}
	}

	switch verb, rest := flags.Arg(0), flags.Args()[1:]; verb {
	case "build", "install", "run", "test":
		return runGo(verb, rest, set.String())
	case "toolexec":
		if len(rest) == 0 {
			return usageError("toolexec is for go to call: go build -toolexec='presize toolexec'")
		}
		return toolexec.Hook{Version: version(), Settings: set.String(), Stdout: stdout}.Run(rest)
	case "version":
		return printVersion(rest, stdout)
	default:
		return usageError(fmt.Sprintf("unknown command %q", verb))
	}
}

// settingsFlag gathers every -set.
type settingsFlag []string

func (f *settingsFlag) Set(text string) error {
	*f = append(*f, text)
	return nil
}

// String returns the settings in one spelling, so that equal ones make equal
// binaries.
func (f *settingsFlag) String() string {
	items := strings.FieldsFunc(strings.Join(*f, ","), func(r rune) bool { return r == ',' })
	var tidy []string
	for _, item := range items {
		if item = strings.Join(strings.Fields(item), ""); item != "" {
			tidy = append(tidy, strings.ToLower(item))
		}
	}
	return strings.Join(tidy, ",")
}

func (f *settingsFlag) check() error {
	if _, mistake := settings.Parse(settings.Defaults(), strings.Join(*f, ",")); mistake != "" {
		return usageError("-set: " + mistake)
	}
	return nil
}
