package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/spf13/pflag"

	"github.com/tickwire/tickwire/internal/bots/loadout"
	"github.com/tickwire/tickwire/internal/gamefiles/watch"
	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/scripting/module"
)

// moduleFlags are the flags that the commands client and bots share.
type moduleFlags struct {
	dirs    []string
	choose  string
	presses []string
}

func (f *moduleFlags) declare(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.dirs, "module", nil, "run the module in `DIR` (repeatable; one may be a Reflex module)")
	flags.StringVar(&f.choose, "choose", "", "run the game's own Reflex module `NAME`")
	flags.StringArrayVar(&f.presses, "press", nil, "once the modules run, tap the key at `PATH`, such as '<Keyboard>/v' (repeatable)")
}

// loadModules reads the modules that the flags name.
func (a *app) loadModules(f moduleFlags) (asked loadout.Loadout, err error) {
	asked = loadout.Loadout{Choice: f.choose, Presses: f.presses}
	reflex := f.choose
	for _, dir := range f.dirs {
		m, err := module.Load(dir)
		if err != nil {
			return asked, fmt.Errorf("module %q: %w", dir, err)
		}
		a.printWarnings(m.Warnings)
		if m.IsReflex && reflex != "" {
			return asked, usagef("%q and %q are both Reflex modules, and a player runs one", reflex, m.Name)
		} else if m.IsReflex {
			reflex = m.Name
		}
		asked.Modules = append(asked.Modules, m)
	}
	return asked, nil
}

// storageFolder returns where modules keep their Storage, or "" for nowhere.
func storageFolder() string {
	base, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(base, "tickwire", "storage")
}

// A moduleWatch reads modules again when they are saved.
type moduleWatch struct {
	names   []string // the name under which each module is running
	saves   chan savedModule
	stop    context.CancelFunc
	running sync.WaitGroup
}

type savedModule struct {
	index  int
	module *module.Module
	err    error
}

func watchModules(dirs []string, loaded []*module.Module) *moduleWatch {
	ctx, stop := context.WithCancel(context.Background())
	w := &moduleWatch{saves: make(chan savedModule, len(dirs)), stop: stop}
	for i, dir := range dirs {
		w.names = append(w.names, loaded[i].Name)
		folder := watch.Open(dir, func(string) bool { return true })
		w.running.Go(func() {
			defer folder.Close()
			for folder.Wait(ctx) == nil {
				if m, err := module.Load(dir); !folder.Changed() {
					select {
					case w.saves <- savedModule{i, m, err}:
					case <-ctx.Done():
					}
				}
			}
		})
	}
	return w
}

// reload passes the modules that have been saved to the runner, and returns an error for each
// module that could not be reloaded.
func (w *moduleWatch) reload(runner *frontend.Runner) (errs []error) {
	for range len(w.saves) {
		saved := <-w.saves
		name, err := &w.names[saved.index], saved.err
		if err == nil {
			err = runner.Reload(*name, saved.module)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("module %q was not reloaded: %w", *name, err))
		} else {
			*name = saved.module.Name
		}
	}
	return errs
}

func (w *moduleWatch) close() {
	w.stop()
	w.running.Wait()
}
