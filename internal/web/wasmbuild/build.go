package wasmbuild

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// Client is the browser client, built.
type Client struct {
	Wasm    []byte
	Gzipped []byte // Wasm, compressed for every browser
	Brotli  []byte // Wasm, compressed further; browsers accept this only over HTTPS or from localhost
	Support []byte // wasm_exec.js, of the toolchain that built Wasm
}

// Priority says how a build shares the processor.
type Priority uint8

// These are the priorities.
const (
	Foreground Priority = iota // somebody waits for the build
	Background                 // the compiler gives way to other programs, such as the server
)

// Build builds the client from the root of a Tickwire module. It always runs the go command, since only the go
// command knows whether the cached build is up to date. If so, the command is quick.
func Build(ctx context.Context, source string, priority Priority) (*Client, error) {
	dir, release, err := claimCache(ctx, source)
	if err != nil {
		return nil, err
	}
	defer release()
	output := filepath.Join(dir, "client.wasm")
	_, err = runGoAt(ctx, priority, source, wasmEnvironment, "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", output, "./"+clientPackage)
	if err != nil {
		return nil, err
	}
	var client Client
	if client.Wasm, err = os.ReadFile(output); err != nil {
		return nil, err
	}
	if client.Wasm, err = joinData(client.Wasm); err != nil {
		return nil, err
	}
	var compressing sync.WaitGroup
	compressing.Go(func() { client.Gzipped = gzipCoding.compressCached(client.Wasm, output) })
	client.Brotli = brotliCoding.compressCached(client.Wasm, output)
	compressing.Wait()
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
