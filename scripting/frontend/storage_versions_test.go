package frontend_test

import (
	"os"
	"testing"
)

// The folder is what `tickwire client --storage` wrote for a module "M". It never changes,
// so it pins the file's name too.
func TestStorageOfVersion1StillOpens(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/version1")); err != nil {
		t.Fatal(err)
	}
	runIn(t, folder, "M", `local s = Storage
		print(table.concat({ s.runs, tostring(s.on), tostring(s.off), tostring(s.motto == "złoto\0!"), s.deep[1], s.deep[2], s.deep[true][1] }, " "))`,
	).prints("41 true false true 1.5 two -3")
}
