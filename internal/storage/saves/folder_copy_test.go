package saves

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

func TestAFolderCopyFollowsItsOriginalAndHasNoFinalSaves(t *testing.T) {
	from := testkit.WriteFiles(t, t.TempDir(), testkit.Files{
		"identity.key": "key", "lock": "", "room-gone/newest.save": "closed soon",
		"room-cave/newest.save": "2", "room-cave/previous.save": "1", "room-cave/draft.tmp": "3", "room-cave/spare.tmp": "0",
		"room-attic/newest.save": "asleep", "room-attic/final": "mark", "room-attic/before-loss-1.save": "kept",
	})
	folderCopy, to := NewFolderCopy(from, t.TempDir()), filepath.Join(t.TempDir(), "backup")
	testkit.NoError(t, folderCopy.Update())

	// The cave is between the two renames of a write.
	testkit.NoError(t, os.Rename(filepath.Join(from, "room-cave", newestFile), filepath.Join(from, "room-cave", previousFile)))
	testkit.NoError(t, os.RemoveAll(filepath.Join(from, "room-gone")))
	testkit.WriteFiles(t, from, testkit.Files{"room-new/newest.save": "created"})
	testkit.NoError(t, folderCopy.Update())
	testkit.NoError(t, folderCopy.Finish(to))

	got := map[string]string{}
	testkit.NoError(t, fs.WalkDir(os.DirFS(to), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			got[name] = string(testkit.Must(os.ReadFile(filepath.Join(to, name))))
		}
		return err
	}))
	testkit.DeepEqual(t, got, map[string]string{
		"identity.key": "key", "room-cave/previous.save": "2", "room-new/newest.save": "created",
		"room-attic/newest.save": "asleep", "room-attic/before-loss-1.save": "kept",
	})
}
