package apicheck

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

func TestGoAPI(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Dir: root, Mode: packages.NeedName | packages.NeedTypes}, publicFolders(t)...)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("cannot load the public packages: ", err)
	}
	var exported, leaks []string
	for _, p := range loaded {
		if p.Name != "main" {
			d := describe(p.Types)
			exported, leaks = append(exported, d.lines...), append(leaks, d.leaks...)
		}
	}
	promised := shown(exported, manualWords(t))
	for _, leak := range leaks {
		if slices.Contains(promised, leak) {
			t.Errorf("%s leads to a type that users cannot name, and that could change unnoticed", leak)
		}
	}
	checkRecord(t, "go.txt", exported, promised)
}

// publicFolders lists the product's folders with Go code outside internal/. It walks the whole tree
// itself: go test keeps a result until a file that the test's own process saw changes.
func publicFolders(t *testing.T) (folders []string) {
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == root {
			return err
		}
		name := entry.Name()
		if entry.IsDir() && (name[0] == '.' || name == "testdata" || name == "node_modules" || name == "integration") {
			return fs.SkipDir
		}
		folder := "." + strings.TrimPrefix(filepath.ToSlash(filepath.Dir(path)), root)
		if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && !isInternal(folder) {
			folders = append(folders, folder)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return sorted(folders)
}

func isInternal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }
