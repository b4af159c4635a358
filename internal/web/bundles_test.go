package web

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheBundlesAreMadeFromTodaysSources(t *testing.T) {
	list, err := static.ReadFile("static/dist/sources.txt")
	if err != nil || !bytes.Contains(list, []byte("js/src/tickwire.js")) {
		t.Fatalf("the list of sources is %q: %v", list, err)
	}
	for line := range strings.Lines(string(list)) {
		want, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		source, err := os.ReadFile(filepath.Join("..", "..", name))
		if got := fmt.Sprintf("%x", sha256.Sum256(bytes.ReplaceAll(source, []byte("\r"), nil))); err != nil || got != want {
			t.Errorf("%s has changed: run npm --prefix .ci/js ci, and npm --prefix .ci/js run bundle", name)
		}
	}
}
