package main

import (
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var (
	//go:embed node/*.js node/package.json node/package-lock.json
	nodeFiles embed.FS
	//go:embed node/package-lock.json
	lockFile []byte
)

// cacheFolder returns the folder for the npm package. It is named after the lock file, and
// exists only once the package has been installed in it.
func cacheFolder() (string, error) {
	root, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("finding a folder for @colyseus/schema: %w", err)
	}
	sum := sha256.Sum256(lockFile)
	return filepath.Join(root, "tickwire", fmt.Sprintf("colyseus-%x", sum[:6])), nil
}

func need(program string) error {
	if _, err := exec.LookPath(program); err != nil {
		return fmt.Errorf("the comparison needs %s on the PATH: install Node.js 18 or later, with npm", program)
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// install returns the folder that holds the package, and fetches it the first time.
func install(ctx context.Context, progress io.Writer) (string, error) {
	cache, err := cacheFolder()
	if err = errors.Join(need("node"), err); err != nil || exists(cache) {
		return cache, err
	}
	if err := need("npm"); err != nil {
		return "", err
	}
	fmt.Fprintln(progress, "installing @colyseus/schema into", cache)
	staged, err := copyNodeFiles(filepath.Dir(cache))
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(staged) //nolint:errcheck // what is left of a failed install does no harm
	npm := exec.CommandContext(ctx, "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
	npm.Dir = staged
	if said, err := npm.CombinedOutput(); err != nil {
		return "", fmt.Errorf("npm could not install @colyseus/schema: %w\n%s", err, said)
	}
	if err := os.Rename(staged, cache); err != nil && !exists(cache) { // another run may have been quicker
		return "", err
	}
	return cache, nil
}

// copyNodeFiles writes the folder node/ to a new folder in parent.
func copyNodeFiles(parent string) (string, error) {
	files, err := fs.Sub(nodeFiles, "node")
	if err = errors.Join(err, os.MkdirAll(parent, 0o755)); err != nil {
		return "", err
	}
	folder, err := os.MkdirTemp(parent, "run-")
	if err != nil {
		return "", err
	}
	return folder, os.CopyFS(folder, files)
}

// scripts is a copy of this build's JavaScript, in a folder from which Node finds the npm
// package.
type scripts struct {
	folder   string
	versions string // of the package and of Node
}

func unpack(ctx context.Context, cache string) (scripts, error) {
	const versions = `"@colyseus/schema " + require("./node_modules/@colyseus/schema/package.json").version + " on Node " + process.versions.node`
	ask := exec.CommandContext(ctx, "node", "--print", versions)
	ask.Dir = cache
	said, err := ask.Output()
	if err != nil {
		return scripts{}, fmt.Errorf("node cannot read the package (delete %s to install it again): %w", cache, err)
	}
	folder, err := copyNodeFiles(cache)
	return scripts{folder, strings.TrimSpace(string(said))}, err
}

func (s scripts) remove() error { return os.RemoveAll(s.folder) }
