package scripting

import (
	"errors"
	"sync"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// Source is a script. Its name appears in messages.
type Source struct{ Name, Text string }

// Program is a game's compiled scripts. Any number of rooms may share it, concurrently.
type Program struct {
	entries []*vm.Chunk
	require func(name string) (Source, error)

	mu      sync.Mutex
	modules map[string]*vm.Chunk
}

// Compile compiles the entry points: the game's, then those of its mods. require
// finds the script that Lua's require names, and may be nil. It is called on
// demand, never concurrently, and not again for a script that has compiled.
func Compile(entries []Source, require func(name string) (Source, error)) (*Program, error) {
	p := &Program{require: require, modules: map[string]*vm.Chunk{}}
	var errs []error
	for _, source := range entries {
		entry, err := vm.Compile(source.Name, source.Text)
		p.entries, errs = append(p.entries, entry), append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return p, nil
}

// CheckSyntax returns the error that compiling a script would give.
func CheckSyntax(s Source) error {
	_, err := vm.Compile(s.Name, s.Text)
	return err
}

func (p *Program) module(name string) (*vm.Chunk, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if module := p.modules[name]; module != nil {
		return module, nil
	}
	if p.require == nil {
		return nil, errors.New("the game has no other scripts")
	}
	source, err := p.require(name)
	if err != nil {
		return nil, err
	}
	module, err := vm.Compile(source.Name, source.Text)
	if err == nil {
		p.modules[name] = module
	}
	return module, err
}
