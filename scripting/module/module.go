package module

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"
)

// These are the paths of a module's two scripts.
const (
	MainFile   = "scripts/main.lua"
	ServerFile = "scripts/server.lua"
)

// These limits are in bytes.
const (
	maxFileSize   = 10 << 20
	maxScriptSize = 1 << 20  // a client must compile a script within one frame
	maxSize       = 50 << 20 // all files together
)

// Module is a module as it was read. Nothing changes it afterwards, so goroutines
// may share it.
type Module struct {
	Name                             string
	ID, Version, Author, Description string // may be empty
	IsReflex                         bool
	Tags                             []string
	TimeLimit                        time.Duration // how long main.lua may run in one frame

	Main, Server string // the sources of main.lua and server.lua; only a Reflex module has Server

	Settings []Setting
	Actions  []Action
	Warnings []string // likely mistakes, to be shown to the author

	files     files
	languages []language

	packOnce sync.Once
	packed   []byte
	hash     string
}

// Load reads the module in a folder. Its errors are those of [LoadFS].
func Load(dir string) (*Module, error) {
	if info, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: there is no such folder", dir)
	} else if err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s: this is a file; name the folder that holds %s", dir, manifestFile)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return LoadFS(root.FS(), dir)
}

// LoadFS reads the module at the root of fsys. The label is the folder as the user named it. The returned error
// joins one error for each mistake. Each of those starts with the file's path inside the folder, or with the
// label if the folder is no module at all.
func LoadFS(fsys fs.FS, label string) (*Module, error) {
	folder, err := readFolder(fsys)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", label, err)
	}
	// Stop here, or parse would also report each unreadable file as missing.
	if len(folder.errs) > 0 {
		return nil, errors.Join(folder.errs...)
	}
	return parse(folder.files, folder.warnings)
}

func parse(all files, warnings []string) (*Module, error) {
	m := &Module{files: all, Warnings: warnings, TimeLimit: defaultTimeLimit}
	manifestErr := m.readManifest()
	err := errors.Join(manifestErr, m.readScripts(manifestErr == nil), m.readSettings(), m.readActions(), m.readTranslations())
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Module) warn(problem error) { m.Warnings = append(m.Warnings, problem.Error()) }
