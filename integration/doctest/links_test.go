package doctest_test

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/integration/doctest"
)

func exists(name string) bool {
	_, err := os.Stat(filepath.Join(root, name))
	return err == nil
}

// Links to other sites are left alone, since the tests need no network.
func TestLinksLeadToFilesAndHeadings(t *testing.T) {
	pages, anchors := doctest.Read(t, root), map[string][]string{}
	for _, page := range pages {
		anchors[page.Path] = page.Anchors
	}
	for _, page := range pages {
		for _, link := range page.Links {
			file, anchor, _ := strings.Cut(link, "#")
			target := page.Path
			if file != "" {
				target = path.Join(path.Dir(page.Path), file)
			}
			switch {
			case strings.HasPrefix(link, "https://"):
			case !exists(target):
				t.Errorf("%s: %s leads to no file", page.Path, link)
			case anchor != "" && !slices.Contains(anchors[target], anchor):
				t.Errorf("%s: %s leads to no heading", page.Path, link)
			}
		}
	}
}

func TestPathsIntoTheSourceExist(t *testing.T) {
	sourcePath := regexp.MustCompile(`^(benchmarks|client|cmd|components|ecs|examples|internal|netsync|scripting|signin|systems)/[\w./-]*$`)
	for _, page := range doctest.Read(t, root) {
		for _, span := range page.Spans {
			if sourcePath.MatchString(span) && !exists(span) {
				t.Errorf("%s: there is no %s", page.Path, span)
			}
		}
	}
}

func TestTheReadmeLinksToEveryPage(t *testing.T) {
	index := pageAt(t, "README.md").Links
	for _, page := range doctest.Read(t, root) {
		if page.Path != "README.md" && !slices.Contains(index, page.Path) {
			t.Errorf("README.md does not link to %s", page.Path)
		}
	}
}
