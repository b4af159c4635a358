package cli

import (
	"regexp"
	"strings"
	"testing"
)

func TestCompletionOffersWhatEachPlaceTakes(t *testing.T) {
	const anyFile, noFile, folders = ":0\n", ":4\n", ":16\n"
	for line, want := range map[string]string{
		"se":                  "serve\t",
		"serve my":            folders,
		"serve mygame x":      noFile,
		"serve --data d":      folders,
		"serve --cert c":      anyFile,
		"serve --listen 1":    noFile,
		"serve --log-level d": "debug\n",
		"serve --wat":         "--watch\t",
		"bench sw":            "swarm\t",
		"client t":            noFile,
		"replay m":            anyFile,
	} {
		if status, stdout, _ := runLine(t.Context(), nil, "__complete "+line); status != 0 || !strings.Contains(stdout, want) {
			t.Errorf("%q: status %d and %q, want %q", line, status, stdout, want)
		}
	}
}

func TestVersionIsTheSameAsACommandAndAsAFlag(t *testing.T) {
	status, command, _ := runLine(t.Context(), nil, "version")
	_, flag, _ := runLine(t.Context(), nil, "--version")
	if status != 0 || command != flag || !regexp.MustCompile(`^tickwire version \S+, protocol 1, go\S+ \w+/\w+\n$`).MatchString(command) {
		t.Errorf("status %d; the command prints %q, and the flag %q", status, command, flag)
	}
}
