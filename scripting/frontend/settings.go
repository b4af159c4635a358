package frontend

import (
	"maps"

	"github.com/tickwire/tickwire/scripting/module"
)

// Module returns the latest version of a module that has compiled, and the value of each of its settings. If that
// version is refused while an older one runs on, it returns the older one. Both are nil until a version has compiled.
func (r *Runner) Module(name string) (*module.Module, map[string]any) {
	e := r.find(name)
	if e == nil || e.module == nil {
		return nil, nil
	}
	config, _ := e.module.CheckConfig(fitting(e.module, e.config))
	return e.module, config
}

// Recall gives the runner the settings that the player made in earlier runs, by module name. A module that is
// added or downloaded afterwards starts with those of its settings that are still valid.
func (r *Runner) Recall(settings map[string]map[string]any) { r.recalled = settings }

// withRecalled returns the recalled settings of m, overridden by config.
func (r *Runner) withRecalled(m *module.Module, config map[string]any) map[string]any {
	values := fitting(m, r.recalled[m.Name])
	maps.Copy(values, config)
	return values
}

func fitting(m *module.Module, values map[string]any) map[string]any {
	fit := map[string]any{}
	for key, value := range values {
		if _, err := m.CheckConfig(map[string]any{key: value}); err == nil {
			fit[key] = value
		}
	}
	return fit
}
