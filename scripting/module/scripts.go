package module

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tickwire/tickwire/internal/suggest"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// Script is a Lua file.
type Script struct {
	Name   string // its path inside the module
	Source string
}

// Script finds a script by the name that Lua's require takes: "hud.bars" and "hud/bars" are
// scripts/hud/bars.lua, or else scripts/hud/bars/init.lua. The result's Name is the same for every
// name of a script.
func (m *Module) Script(name string) (Script, error) {
	dotted := strings.NewReplacer("/", ".", `\`, ".").Replace(name)
	slashed := strings.ReplaceAll(dotted, ".", "/")
	for _, below := range []string{name, slashed, slashed + "/init"} {
		key := strings.ToLower("scripts/" + below + ".lua")
		if f, ok := m.files[key]; ok && key == ServerFile {
			return Script{}, errors.New("server.lua runs only on the server; talk to it through Network")
		} else if ok {
			return Script{f.path, string(f.data)}, nil
		}
	}
	var known []string
	for _, f := range m.scripts() {
		known = append(known, strings.ReplaceAll(f.path[len("scripts/"):len(f.path)-len(".lua")], "/", "."))
	}
	hint := suggest.Hint(strings.TrimPrefix(strings.TrimSuffix(dotted, ".lua"), "scripts."), known)
	return Script{}, missingError(fmt.Sprintf("there is no %.100q%s", "scripts/"+slashed+".lua", hint))
}

func (m *Module) scripts() (scripts []file) {
	for _, f := range m.files.sorted() {
		if extension(f.path) == ".lua" {
			scripts = append(scripts, f)
		}
	}
	return scripts
}

func (m *Module) readScripts(knowsKind bool) error {
	main, hasMain := m.files[MainFile]
	server, hasServer := m.files[ServerFile]
	m.Main, m.Server = string(main.data), string(server.data)
	var errs []error
	if !hasMain {
		errs = append(errs, fmt.Errorf("%s: this file is missing, and every module needs it%s", MainFile, m.renameHint(MainFile)))
	}
	switch {
	case !knowsKind:
	case m.IsReflex && !hasServer:
		errs = append(errs, fmt.Errorf("%s: this file is missing, and IsReflex in %s is true%s", ServerFile, manifestFile, m.renameHint(ServerFile)))
	case !m.IsReflex && hasServer:
		errs = append(errs, fmt.Errorf(`%s: only a Reflex module has this file; set "IsReflex": true in %s`, server.path, manifestFile))
	}
	for _, f := range m.scripts() {
		if strings.EqualFold(f.path, ServerFile) && len(f.data) > modmsg.MaxSource {
			errs = append(errs, fmt.Errorf("%s: the file is larger than the limit of %d KiB", f.path, modmsg.MaxSource>>10))
		} else if _, err := vm.CompileWithin(f.path, string(f.data), maxScriptSize); err != nil {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// renameHint suggests renaming a file that was probably meant to be the missing script.
func (m *Module) renameHint(missing string) string {
	for _, warning := range m.Warnings {
		if name, _, _ := strings.Cut(warning, " is not used"); strings.HasPrefix(strings.ToLower(name), missing) {
			return fmt.Sprintf("; rename %q", name)
		}
	}
	if nearest, ok := suggest.Nearest(missing, m.Files()); ok && !strings.EqualFold(nearest, MainFile) && !strings.EqualFold(nearest, ServerFile) {
		return fmt.Sprintf("; is %q meant to be it?", nearest)
	}
	return ""
}
