package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tickwire/tickwire/internal/suggest"
)

// usageError is a mistake in the command line itself.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// arguments returns a check that a command has from least to most arguments. The text in what describes the
// expected argument in error messages.
func arguments(least, most int, what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usagef("%s needs %s", command.Name(), what)
		case len(args) > most:
			return usagef("unexpected argument %q: %s takes %s", args[most], command.Name(), what)
		}
		return nil
	}
}

func knownCommand(help *cobra.Command, args []string) error {
	_, _, err := help.Root().Find(args)
	return err
}

func atLeast(flag string, value, least int) error {
	if value < least {
		return usagef("--%s must be at least %d, not %d", flag, least, value)
	}
	return nil
}

// flagValues describes the values that a flag, or a type of flag, accepts. It replaces the
// errors of the parsers, which mention Go's functions.
var flagValues = map[string]string{
	"bool":     "true or false",
	"int":      "a whole number",
	"uint64":   "a whole number from 0 to 18446744073709551615",
	"float64":  "a number",
	"duration": "a time with its unit, such as 30s or 5m",

	"--log-level": "debug, info, warn or error",
}

func suggestFlag(command *cobra.Command, err error) error {
	if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		flag := bad.GetFlag()
		if wanted := cmp.Or(flagValues["--"+flag.Name], flagValues[flag.Value.Type()]); wanted != "" {
			return fmt.Errorf("--%s must be %s, not %q", flag.Name, wanted, bad.GetValue())
		}
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var known []string
	command.Flags().VisitAll(func(f *pflag.Flag) { known = append(known, f.Name) })
	// pflag reads -ticks as a run of one-letter flags.
	for _, name := range []string{unknown.GetSpecifiedShortnames(), unknown.GetSpecifiedName()} {
		if nearest, ok := suggest.Nearest(name, known); ok {
			return fmt.Errorf("%w (did you mean --%s?)", err, nearest)
		}
	}
	return err
}

func (a *app) programName() string {
	if a.game == nil {
		return "tickwire"
	}
	return strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")
}
