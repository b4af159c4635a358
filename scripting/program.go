package scripting

import (
	"errors"
	"slices"
	"sync"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// Source is a script. Its name appears in messages.
type Source struct{ Name, Text string }

// A script is a source with its compiled form.
type script struct {
	Source
	chunk  *vm.Chunk
	ofKind bool // the script is an entry point that only one kind of room runs
}

// Program is a game's compiled scripts. Any number of rooms may share it, concurrently.
type Program struct {
	entries []script
	require func(name string) (Source, error)

	mu      sync.Mutex
	modules map[string]script
}

// Compile compiles the entry points: the game's, then those of its mods. The rules of an entry point whose
// file is called predicted.lua also run on clients. require finds the script that Lua's require names,
// and may be nil. It is called on demand, never concurrently, and not again for a script that has compiled.
func Compile(entries []Source, require func(name string) (Source, error)) (*Program, error) {
	return (&Program{require: require}).extend(entries, false)
}

// ForKind returns the program of one kind of room, which runs the given entry points after those of p. It
// shares p's function require, which the two programs may then call concurrently.
func (p *Program) ForKind(entries []Source) (*Program, error) { return p.extend(entries, true) }

func (p *Program) extend(entries []Source, ofKind bool) (*Program, error) {
	p = &Program{entries: slices.Clone(p.entries), require: p.require, modules: map[string]script{}}
	var errs []error
	for _, source := range entries {
		entry, err := vm.Compile(source.Name, source.Text)
		p.entries, errs = append(p.entries, script{source, entry, ofKind}), append(errs, err)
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

func (p *Program) module(name string) (script, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if module, isCompiled := p.modules[name]; isCompiled {
		return module, nil
	}
	if p.require == nil {
		return script{}, errors.New("the game has no other scripts")
	}
	source, err := p.require(name)
	if err != nil {
		return script{}, err
	}
	chunk, err := vm.Compile(source.Name, source.Text)
	if err != nil {
		return script{}, err
	}
	p.modules[name] = script{Source: source, chunk: chunk}
	return p.modules[name], nil
}
