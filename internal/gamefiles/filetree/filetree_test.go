package filetree

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestFindLeavesOutDroppings(t *testing.T) {
	fsys := fstest.MapFS{}
	for _, name := range strings.Fields(`x.json sub/Y.JSON notes.txt .DS_Store ._x.json x.json~ .x.json.swp
		x.json.swp Thumbs.db #x.json# x.json.bak .git/a.json __MACOSX/x.json`) {
		fsys["a/"+name] = &fstest.MapFile{}
	}
	files, others, err := Find(fsys, "a", ".json")
	want := []File{{"a/sub/Y.JSON", "sub/Y"}, {"a/x.json", "x"}}
	if err != nil || !slices.Equal(files, want) || !slices.Equal(others, []string{"a/notes.txt"}) {
		t.Errorf("got %v, %v, %v", files, others, err)
	}
}

func TestFindFollowsLinksAndReportsBadOnes(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{"a/x.json": {}, "common/y.json": {}}); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"linked": "../common", "loop": ".", "gone.json": "nowhere"} {
		if err := os.Symlink(target, filepath.Join(dir, "a", link)); err != nil {
			t.Skip("no links here:", err)
		}
	}
	files, _, err := Find(os.DirFS(dir), "a", ".json")
	if want := []File{{"a/linked/y.json", "linked/y"}, {"a/x.json", "x"}}; !slices.Equal(files, want) {
		t.Errorf("got %v", files)
	}
	if err == nil || !strings.Contains(err.Error(), "a/gone.json: ") || !strings.Contains(err.Error(), "a/loop: this link") {
		t.Errorf("got %v", err)
	}
}
