package module

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/scripting/internal/bind/uibind/dom"
	"github.com/tickwire/tickwire/scripting/internal/bind/uibind/uss"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// Check looks for mistakes that do not keep a module from loading, and would show only when it
// runs: a server.lua that calls require, a script or file that is named but missing, and broken or
// misspelt UXML or USS. Its warnings are separate from the field Warnings.
func (m *Module) Check() (warnings []string, err error) {
	var errs []error
	for _, f := range m.scripts() {
		calls, err := callsIn(f)
		errs = append(errs, err)
		for _, c := range calls {
			fatal, err := m.checkCall(c, strings.EqualFold(f.path, ServerFile))
			if err == nil {
				continue
			}
			if err = fmt.Errorf("%s:%d: %s: %w", f.path, c.line, strings.TrimPrefix(c.name, ":"), err); fatal {
				errs = append(errs, err)
			} else {
				warnings = append(warnings, err.Error())
			}
		}
	}
	typos, interfaceErrs := m.checkInterface()
	return append(warnings, typos...), errors.Join(append(errs, interfaceErrs...)...)
}

func (m *Module) checkInterface() (warnings []string, errs []error) {
	var sheetTypos uss.Typos
	var sheetErrs []error
	for _, f := range m.files.sorted() {
		if extension(f.path) == ".uss" {
			if _, err := uss.Parse(f.path, string(f.data), &sheetTypos); err != nil {
				sheetErrs = append(sheetErrs, err)
			}
		}
	}
	for _, f := range m.files.sorted() {
		if extension(f.path) != ".uxml" {
			continue
		}
		// A broken sheet is one mistake, however many files use it.
		typos, err := dom.Check(m.File, f.path)
		warnings = append(warnings, typos...)
		if err != nil && !slices.ContainsFunc(sheetErrs, func(e error) bool { return strings.HasSuffix(err.Error(), e.Error()) }) {
			errs = append(errs, err)
		}
	}
	return append(sheetTypos.Warnings, warnings...), append(sheetErrs, errs...)
}

// checkCall returns the mistake in a call, if any, and whether it is fatal. A missing texture or
// sound is not fatal, since the script just gets nil.
func (m *Module) checkCall(c call, onServer bool) (fatal bool, err error) {
	switch {
	case c.name == "require" && vm.IsLibrary(c.argument):
	case c.name == "require" && onServer:
		return true, errors.New("server.lua is one file, and cannot load others")
	case !c.literal || onServer:
	case c.name == "require":
		_, err = m.Script(c.argument)
		return true, err
	case strings.HasPrefix(c.name, ":BuildFromUxml") || c.name == ":CreateFromUxml":
		return true, m.checkFile("ui", c.argument)
	case c.name == ":GetTexture":
		return false, m.checkMedia(images, c.argument)
	case c.name == ":GetSound":
		return false, m.checkMedia(sounds, c.argument)
	}
	return false, nil
}

// checkFile checks that a file exists, with its name relative to the module's root or to the given folder.
func (m *Module) checkFile(folder, name string) error {
	_, err := m.File(name)
	if err != nil && !strings.HasPrefix(name, folder+"/") {
		_, err = m.File(path.Join(folder, name))
	}
	return err
}
