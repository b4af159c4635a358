package wasmbuild

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tickwire/tickwire/internal/buildinfo"
)

// Release sets these variables through an overlay file that only the compiler sees. Embedded
// files would stay in the source tree and go stale, and cannot be written to the module cache.
var embeddedGzipped, embeddedBrotli, embeddedSupport string

const embeddingFile = "package wasmbuild\n\nfunc init() { embeddedGzipped, embeddedBrotli, embeddedSupport = %q, %q, %q }\n"

// IsEmbedded reports whether this program comes from Release.
func IsEmbedded() bool { return embeddedGzipped != "" }

// Embedded returns the client that Release has put into this program.
func Embedded() (*Client, error) {
	gzipped := []byte(embeddedGzipped)
	wasm, err := gzipCoding.decompress(gzipped)
	if err != nil {
		return nil, fmt.Errorf("the embedded client is damaged: %w", err)
	}
	return &Client{wasm, gzipped, []byte(embeddedBrotli), []byte(embeddedSupport)}, nil
}

// Target says what Release builds. Empty fields are left to the go command.
type Target struct {
	Package  string // a main package, as the go command takes it in the working folder
	Output   string
	OS, Arch string
}

// Release builds a server with the client inside. Pass the folder that RequiredSource returns as source.
func Release(ctx context.Context, source string, client *Client, target Target) error {
	work, err := os.MkdirTemp("", "tickwire-release-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }()
	files := overlay{}
	if source, err = files.leaveModuleCache(ctx, source, work); err != nil {
		return err
	}
	files[filepath.Join(source, "internal", "web", "wasmbuild", "embedding.go")] = fmt.Sprintf(embeddingFile, client.Gzipped, client.Brotli, client.Support)
	index, err := files.write(work)
	if err != nil {
		return err
	}
	_, err = runGo(ctx, "", []string{"GOOS=" + target.OS, "GOARCH=" + target.Arch},
		"build", "-trimpath", "-ldflags=-s -w", "-overlay="+index, "-o="+target.Output, "--", target.Package)
	return err
}

// An overlay holds, by path, the texts that a build is to see instead of the disk's.
type overlay map[string]string

// leaveModuleCache returns a source folder that an overlay can apply to. Go refuses overlays
// in the module cache, so a source there is copied, and the build's go.mod is pointed to the
// copy.
func (o overlay) leaveModuleCache(ctx context.Context, source, work string) (string, error) {
	answer, err := runGo(ctx, "", nil, "env", "GOMODCACHE", "GOMOD")
	cache, goMod, _ := strings.Cut(answer, "\n")
	if err != nil || !strings.HasPrefix(source, filepath.Clean(cache)+string(filepath.Separator)) {
		return source, err
	}
	copied := filepath.Join(work, "tickwire")
	o[goMod], err = runGo(ctx, "", nil, "mod", "edit", "-print", "-replace="+buildinfo.ModulePath+"="+copied)
	return copied, errors.Join(err, os.CopyFS(copied, os.DirFS(source)))
}

// write saves the overlay in a folder, and returns the file for go build's -overlay.
func (o overlay) write(dir string) (string, error) {
	replace := map[string]string{}
	for path, text := range o {
		replace[path] = filepath.Join(dir, filepath.Base(path))
		if err := os.WriteFile(replace[path], []byte(text), 0o600); err != nil {
			return "", err
		}
	}
	index := filepath.Join(dir, "overlay.json")
	text, _ := json.Marshal(struct{ Replace map[string]string }{replace}) // strings always encode
	return index, os.WriteFile(index, text, 0o600)
}
