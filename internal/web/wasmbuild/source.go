package wasmbuild

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/tickwire/tickwire/internal/buildinfo"
)

const clientPackage = "internal/web/wasm"

// These errors say why there is no source to build from.
var (
	ErrNoSource    = errors.New("the source of Tickwire is not at hand")
	ErrOtherSource = errors.New("the source of Tickwire is not what this program was built from")
)

// FindSource returns the root of the Tickwire module that this program was built from. The folder may have changed
// since the build, so FindSource returns it only if check accepts it.
func FindSource(ctx context.Context, check func(source fs.FS) error) (string, error) {
	var failures []error
	for _, find := range []func(context.Context) (string, error){compiledIn, downloaded, RequiredSource, aroundProgram} {
		dir, err := find(ctx)
		if errors.Is(err, ErrNoGo) {
			return "", err
		}
		if err == nil && hasClient(dir) {
			if err = check(os.DirFS(dir)); err == nil {
				return dir, nil
			}
			return "", fmt.Errorf("%w: in %s, %w", ErrOtherSource, dir, err)
		}
		failures = append(failures, err)
	}
	return "", errors.Join(ErrNoSource, errors.Join(failures...))
}

func hasClient(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, clientPackage))
	return filepath.IsAbs(dir) && err == nil
}

// compiledIn returns the source folder from which this file was compiled. With -trimpath that
// is not a real path.
func compiledIn(context.Context) (string, error) {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", ".."), nil
}

// downloaded returns the module cache's copy of the source, for a program that was built from
// a published version. Go fetches the copy again if it is gone.
func downloaded(ctx context.Context) (string, error) {
	module := buildinfo.Tickwire()
	if module.Version == "" || module.Version == buildinfo.Unreleased {
		return "", nil
	}
	answer, err := runGo(ctx, os.TempDir(), wasmEnvironment, "mod", "download", "-json", module.Path+"@"+module.Version)
	if err != nil {
		return "", err
	}
	var found struct{ Dir, Sum string }
	if err := json.Unmarshal([]byte(answer), &found); err != nil {
		return "", fmt.Errorf("go mod download: %w", err)
	}
	if module.Sum != "" && found.Sum != module.Sum {
		return "", fmt.Errorf("%s has the checksum %s, and this program was built from %s", found.Dir, found.Sum, module.Sum)
	}
	return found.Dir, nil
}

// RequiredSource returns the root of the Tickwire module that a build in the working folder uses.
func RequiredSource(ctx context.Context) (string, error) { return requiredIn(ctx, "") }

func aroundProgram(ctx context.Context) (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	return requiredIn(ctx, filepath.Dir(program))
}

// requiredIn returns the root of the Tickwire module that a build in dir uses. The folder may
// be in a clone of Tickwire or in a game's own module.
func requiredIn(ctx context.Context, dir string) (string, error) {
	source, err := runGo(ctx, dir, nil, "list", "-m", "-f", "{{.Dir}}", buildinfo.ModulePath)
	if err == nil && source == "" {
		err = errors.New(`the module has Tickwire only in vendor/, or not yet: run "go mod download", and set GOFLAGS=-mod=mod`)
	}
	return source, err
}
