package cli

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tickwire/tickwire/benchmarks"
)

// addCompletions sets up shell completion for a command's argument and flags. It derives the
// choices from the placeholders in the help text, so the two cannot disagree.
func addCompletions(command *cobra.Command) {
	_, argument, _ := strings.Cut(command.Use, " ")
	command.ValidArgsFunction = func(c *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return cobra.NoFileCompletions(c, args, typed)
		}
		return choicesFor(strings.Trim(argument, "[]"))
	}
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		placeholder, _ := pflag.UnquoteUsage(flag)
		// Registering fails only if the flag is unknown or already has a completion function.
		_ = command.RegisterFlagCompletionFunc(flag.Name, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return choicesFor(placeholder)
		})
	})
}

func choicesFor(placeholder string) ([]string, cobra.ShellCompDirective) {
	switch {
	case placeholder == "DIR":
		return nil, cobra.ShellCompDirectiveFilterDirs
	case placeholder == "FILE":
		return nil, cobra.ShellCompDirectiveDefault
	case placeholder == "LEVEL":
		return []string{"debug", "info", "warn", "error"}, cobra.ShellCompDirectiveNoFileComp
	case strings.HasPrefix(placeholder, "WORKLOAD"):
		return workloadChoices(), cobra.ShellCompDirectiveDefault // The shell offers files if no workload matches.
	}
	return nil, cobra.ShellCompDirectiveNoFileComp
}

func workloadChoices() (choices []string) {
	group := ""
	for _, w := range benchmarks.Workloads() {
		if w.Group != group {
			group, choices = w.Group, append(choices, cobra.CompletionWithDesc(w.Group, "a group of workloads"))
		}
		choices = append(choices, cobra.CompletionWithDesc(w.Name, w.Description))
	}
	return choices
}
