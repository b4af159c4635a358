package wasmbuild

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Client is the browser client, built.
type Client struct {
	Wasm    []byte
	Gzipped []byte // Wasm, compressed
	Support []byte // wasm_exec.js, of the toolchain that built Wasm
}

// Build builds the client from the root of a Tickwire module. It always runs the go command, since only the go
// command knows whether the cached build is up to date. If so, the command is quick.
func Build(ctx context.Context, source string) (*Client, error) {
	dir, release, err := claimCache(ctx, source)
	if err != nil {
		return nil, err
	}
	defer release()
	output := filepath.Join(dir, "client.wasm")
	_, err = runGo(ctx, source, wasmEnvironment, "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", output, "./"+clientPackage)
	if err != nil {
		return nil, err
	}
	var client Client
	if client.Wasm, err = os.ReadFile(output); err != nil {
		return nil, err
	}
	client.Gzipped = compressCached(client.Wasm, output+".gz")
	// This runs in the source folder, since its go.mod may select another toolchain.
	root, err := runGo(ctx, source, wasmEnvironment, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	if client.Support, err = os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js")); err != nil {
		return nil, err
	}
	return &client, nil
}

// claimCache locks and returns the cache folder for a source's build, so that no other server
// uses it until release. A user without a cache folder gets a temporary folder.
func claimCache(ctx context.Context, source string) (dir string, release func(), err error) {
	if cache, err := os.UserCacheDir(); err == nil {
		dir = filepath.Join(cache, "tickwire", fmt.Sprintf("%.8x", sha256.Sum256([]byte(source))))
		lock := flock.New(filepath.Join(dir, "lock"))
		if os.MkdirAll(dir, 0o700) == nil {
			if locked, _ := lock.TryLockContext(ctx, 50*time.Millisecond); locked {
				return dir, func() { lock.Close() }, nil
			}
		}
	}
	dir, err = os.MkdirTemp("", "tickwire-client-")
	return dir, func() { _ = os.RemoveAll(dir) }, err
}

// compressCached returns wasm compressed with gzip. It reuses the cached file if that
// decompresses to the same bytes, which is far quicker than compressing.
func compressCached(wasm []byte, file string) []byte {
	cached, _ := os.ReadFile(file)
	if unpacked, err := decompress(cached); err == nil && bytes.Equal(unpacked, wasm) {
		return cached
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(wasm) // Writing to a bytes.Buffer cannot fail.
	writer.Close()
	_ = os.WriteFile(file, packed.Bytes(), 0o600) // If this fails, the next server compresses again.
	return packed.Bytes()
}

func decompress(gzipped []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(gzipped))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}
