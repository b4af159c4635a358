package scripting_test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

// Each snippet follows the name of its file. In order, they must add up to the example.
func TestTheGuideBuildsTheExampleModule(t *testing.T) {
	guide, err := os.ReadFile("../../docs/module-guide.md")
	must(t, err)
	built := map[string]string{}
	text := strings.ReplaceAll(string(guide), "\r\n", "\n")
	for _, snippet := range regexp.MustCompile("(?s)`([\\w/]+\\.\\w+)`:\n\n```\\w+\n(.*?)```").FindAllStringSubmatch(text, -1) {
		built[snippet[1]] += snippet[2]
	}
	example, lineEnds := os.DirFS("../../examples/arena/modules/aim-helper"), regexp.MustCompile(`[\r\n]+`)
	must(t, fs.WalkDir(example, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		want, err := fs.ReadFile(example, path)
		if lineEnds.ReplaceAllString(built[path], "\n") != lineEnds.ReplaceAllString(string(want), "\n") {
			t.Errorf("the snippets of %s in docs/module-guide.md add up to\n%s\nbut the example has\n%s", path, built[path], want)
		}
		delete(built, path)
		return err
	}))
	for path := range built {
		t.Errorf("the guide has %s, which the example lacks", path)
	}
}
