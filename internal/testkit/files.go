package testkit

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

// Files maps paths, with slashes, to the files' contents.
type Files = map[string]string

// FS returns a file system in memory that holds the files.
func FS(files Files) fstest.MapFS {
	fsys := fstest.MapFS{}
	for path, content := range files {
		fsys[path] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys
}

// WriteFiles writes files below a folder, makes the folders between, and returns the folder.
func WriteFiles(t testing.TB, dir string, files Files) string {
	t.Helper()
	for path, content := range files {
		path = filepath.Join(dir, path)
		NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		NoError(t, os.WriteFile(path, []byte(content), 0o600))
	}
	return dir
}

// TempFile returns the path of a new file that lasts as long as the test.
func TempFile[Content string | []byte](t testing.TB, content Content) string {
	t.Helper()
	return filepath.Join(WriteFiles(t, t.TempDir(), Files{"file": string(content)}), "file")
}
