package apicheck

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	root          = "../.."
	updateCommand = "go test ./integration/apicheck -update"
)

var update = flag.Bool("update", false, "add what is new to the records in api/")

// checkRecord fails if a line of a file in api/ is not among those that are true now,
// or if the file lacks one that the manual promises.
func checkRecord(t *testing.T, name string, now, promised []string) {
	t.Helper()
	path := filepath.Join(root, "api", name)
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	recorded := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	broken, added := without(recorded, now), without(sorted(promised), recorded)
	switch {
	case len(broken) > 0:
		t.Errorf("incompatible change: api/%s promises what is gone or different.\n"+
			"Bring it back. If users gain by the change, put the upgrade step in CHANGELOG.md and delete the line.\n%s%s", name, marked("- ", broken), marked("+ ", added))
	case len(added) > 0 && *update:
		if err := os.WriteFile(path, []byte(marked("", sorted(append(recorded, added...)))), 0o644); err != nil {
			t.Fatal(err)
		}
	case len(added) > 0:
		t.Errorf("api/%s lacks these, which users are shown. To promise them, run: %s\n%s", name, updateCommand, marked("+ ", added))
	}
}

func sorted(lines []string) []string { return slices.Compact(slices.Sorted(slices.Values(lines))) }

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}

func marked(mark string, lines []string) string {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(mark + line + "\n")
	}
	return out.String()
}
