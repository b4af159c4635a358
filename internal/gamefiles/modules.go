package gamefiles

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/gamefiles/errlist"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/module"
)

// CheckModules runs [module.Module.Check] on each of the modules.
func (f *Folder) CheckModules() (warnings []string, err error) {
	var errs []error
	for i, m := range f.Modules {
		found, err := m.Check()
		for _, warning := range found {
			warnings = append(warnings, f.moduleDirs[i]+"/"+warning)
		}
		errs = append(errs, prefixPaths(f.moduleDirs[i], err))
	}
	return warnings, errors.Join(errs...)
}

func (f *Folder) readModules(fsys fs.FS, dir string) error {
	modules, err := openLayer(fsys, dir)
	if err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	if modules.hasAnyOf("module.json") {
		return fmt.Errorf("%s: each module needs a folder of its own; move these files to %s", dir, path.Join(dir, "NAME"))
	}
	var errs []error
	for _, name := range modules.names {
		errs = append(errs, f.readModule(fsys, path.Join(dir, name)))
	}
	return errors.Join(errs...)
}

func (f *Folder) readModule(fsys fs.FS, dir string) error {
	if info, err := fs.Stat(fsys, dir); err == nil && !info.IsDir() {
		f.warn("a module is a folder", dir)
		return nil
	}
	sub, err := fs.Sub(fsys, dir)
	if err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	m, err := module.LoadFS(sub, dir)
	if err != nil {
		return prefixPaths(dir, err)
	}
	for _, warning := range m.Warnings {
		f.Warnings = append(f.Warnings, dir+"/"+warning)
	}
	return f.addModule(m, dir)
}

// addModule adds a module. A mod's module replaces an earlier module with the same Name.
func (f *Folder) addModule(m *module.Module, dir string) error {
	switch i := slices.IndexFunc(f.Modules, func(other *module.Module) bool { return other.Name == m.Name }); {
	case i >= 0 && path.Dir(f.moduleDirs[i]) == path.Dir(dir):
		return fmt.Errorf("%s/module.json: %s has the Name %q too; change one of them", dir, f.moduleDirs[i], m.Name)
	case i >= 0:
		f.Modules[i], f.moduleDirs[i] = m, dir
	case len(f.Modules) == modmsg.MaxModules:
		return fmt.Errorf("%s: a game can have at most %d modules", dir, modmsg.MaxModules)
	default:
		f.Modules, f.moduleDirs = append(f.Modules, m), append(f.moduleDirs, dir)
	}
	return nil
}

// prefixPaths turns the paths at the start of a module's errors into paths inside the game.
func prefixPaths(dir string, err error) error {
	return errlist.Map(err, func(err error) error {
		if strings.HasPrefix(err.Error(), dir+":") {
			return err
		}
		return fmt.Errorf("%s/%w", dir, err)
	})
}
