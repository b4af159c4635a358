package apicheck

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/cmd/cli"
)

var (
	commandLine = regexp.MustCompile(`(?m)^(\w+)\t`)
	flagLine    = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)( \S)?`)
)

func TestCommandLine(t *testing.T) {
	var lines []string
	for _, match := range commandLine.FindAllStringSubmatch(outputOf(t, "__complete", ""), -1) {
		command := match[1]
		lines = append(lines, command)
		for _, f := range flagLine.FindAllStringSubmatch(outputOf(t, command, "--help"), -1) {
			short, long, value := f[1], f[2], ""
			if f[3] != "" {
				value = " VALUE"
			}
			if lines = append(lines, command+" "+long+value); short != "" {
				lines = append(lines, command+" "+short+value)
			}
		}
	}
	checkRecord(t, "flags.txt", lines, lines)
}

func outputOf(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if status := cli.Run(t.Context(), nil, args, &stdout, &stderr); status != 0 {
		t.Fatalf("%q ended with status %d: %s", args, status, &stderr)
	}
	return stdout.String()
}
