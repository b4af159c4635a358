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
	updateCommand = "go test ./internal/apicheck -update"
)

var update = flag.Bool("update", false, "add what is new to the records in api/")

// checkRecord compares the lines that are true now with those of a file in api/.
func checkRecord(t *testing.T, name string, now []string) {
	t.Helper()
	path := filepath.Join(root, "api", name)
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	now = slices.Compact(slices.Sorted(slices.Values(now)))
	recorded := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	broken, added := without(recorded, now), without(now, recorded)
	switch {
	case len(broken) > 0:
		t.Errorf("incompatible change: api/%s promises what is gone or different.\n"+
			"Bring it back, and add the new form beside it (docs/compatibility.md).\n%s%s", name, marked("- ", broken), marked("+ ", added))
	case len(added) > 0 && *update:
		if err := os.WriteFile(path, []byte(marked("", now)), 0o644); err != nil {
			t.Fatal(err)
		}
	case len(added) > 0:
		t.Errorf("api/%s lacks these. If they are to be supported for good, run: %s\n%s", name, updateCommand, marked("+ ", added))
	}
}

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
