package scripting

import (
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/lua/audit"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// A mistakeLog finds and logs what makes a predicted rule give other results on a client than on the server.
type mistakeLog struct {
	scripts *Instance
	rules   map[site]bool // where the predicted rules are declared
	running site          // where the running rule is declared

	found   []error
	seen    map[string]bool
	logged  int // how many of found are in the log
	fields  []audit.FieldUse
	watched []watchedVariable
	dueAt   uint64 // the tick at which the variables are next compared
}

// A watchedVariable is one that a predicted rule reads, with the fingerprint that it has on a client.
type watchedVariable struct {
	*audit.Variable
	onClient uint64
}

// newMistakeLog audits the predicted rules. client has loaded them as a client does.
func newMistakeLog(server, client *Instance) *mistakeLog {
	m := &mistakeLog{scripts: server, rules: map[site]bool{}, seen: map[string]bool{}}
	twins := slices.Clone(client.declarations)
	for _, d := range server.declarations {
		if !d.predicted {
			continue
		}
		m.rules[d.site] = true
		report := audit.Rule(d.body.fn, server.state.L.G.Global, d.body.query)
		m.addReport(report, client)
		if n := slices.IndexFunc(twins, func(twin declaration) bool { return twin.predicted && twin.site == d.site && twin.title == d.title }); n >= 0 {
			m.watch(report, audit.Rule(twins[n].body.fn, client.state.L.G.Global, nil))
			twins = slices.Delete(twins, n, n+1)
		}
	}
	return m
}

func (m *mistakeLog) addReport(report audit.Report, client *Instance) {
	for _, use := range report.Writes {
		m.add(use.Place, "changes the outer variable %q, which a client cannot put back when it runs a tick again; keep the value in a component", use.Name)
	}
	for _, use := range report.Random {
		m.add(use.Place, "uses %s, which gives a client other numbers; draw them in game.lua, and keep them in a component", use.Name)
	}
	for _, use := range report.Requires {
		if _, isSent := client.required[use.Name]; !isSent && !vm.IsLibrary(use.Name) {
			m.add(use.Place, "requires %q, which clients do not get; require it at the top level", use.Name)
		}
	}
	m.fields = append(m.fields, report.Fields...)
}

// watch pairs the variables that a rule reads on the server with those on a client. A variable that the rule
// itself changes has been reported already.
func (m *mistakeLog) watch(onServer, onClient audit.Report) {
	fingerprints := map[audit.Use][]uint64{}
	for _, v := range onClient.Reads {
		fingerprints[v.Use] = append(fingerprints[v.Use], v.Fingerprint())
	}
	written := map[[2]string]bool{}
	for _, use := range onServer.Writes {
		written[[2]string{use.File, use.Name}] = true
	}
	for _, v := range onServer.Reads {
		names := namesAround(v.Name)
		if slices.ContainsFunc(names, func(name string) bool { return written[[2]string{v.File, name}] }) {
			continue
		}
		// Where a client lacks a table, the audit there has stopped at the table's name.
		for _, name := range names {
			if use := (audit.Use{Place: v.Place, Name: name}); len(fingerprints[use]) > 0 {
				m.watched = append(m.watched, watchedVariable{v, fingerprints[use][0]})
				fingerprints[use] = fingerprints[use][1:]
				break
			}
		}
	}
}

// namesAround turns "a.b.c" into "a.b.c", "a.b" and "a".
func namesAround(name string) (names []string) {
	for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '.') {
		names = append(names, name[:end])
	}
	return names
}

func (m *mistakeLog) add(at audit.Place, format string, args ...any) {
	err := fmt.Errorf("%s: a predicted rule %s", at, fmt.Sprintf(format, args...))
	if !m.seen[err.Error()] {
		m.seen[err.Error()], m.found = true, append(m.found, err)
	}
}

func (m *mistakeLog) addHiddenField(at audit.Place, c *ecs.Component, f *ecs.Field) {
	m.add(at, `uses %s.%s, which the owner is not sent; give the field send = "owner", or use it only in game.lua`, c.Name(), f.Name)
}

// link checks the fields that the rules name, once all components are defined.
func (m *mistakeLog) link() {
	for _, use := range m.fields {
		for _, c := range m.scripts.sim.World().Components() {
			for _, f := range c.Schema().Fields() {
				if f.Send == ecs.SendNever && c.Name() == use.Component && f.Name == use.Name {
					m.addHiddenField(use.Place, c, f)
				}
			}
		}
	}
	m.compare()
}

// readsHidden is called when any rule reads a field that no client gets.
func (m *mistakeLog) readsHidden(L *lua.LState, c *ecs.Component, f *ecs.Field) {
	if m.rules[m.running] {
		at := here(L)
		m.addHiddenField(audit.Place{File: at.file, Line: at.line}, c, f)
		m.log()
	}
}

// usesServerOnly is called when any rule uses a member whose value no client knows.
func (m *mistakeLog) usesServerOnly(L *lua.LState, member string) {
	if m.rules[m.running] {
		at := here(L)
		m.add(audit.Place{File: at.file, Line: at.line}, "uses %s, which clients do not know; put what they need of it in a component", member)
		m.log()
	}
}

// beforeRule notes which rule is about to run, and compares the variables once a second.
func (m *mistakeLog) beforeRule(at site) {
	m.running = at
	if sim := m.scripts.sim; sim.Now().Number >= m.dueAt {
		m.dueAt = sim.Now().Number + uint64(sim.Config().TickRate)
		m.compare()
	}
}

func (m *mistakeLog) compare() {
	m.watched = slices.DeleteFunc(m.watched, func(v watchedVariable) bool {
		differs := v.Fingerprint() != v.onClient
		if differs {
			m.add(v.Place, "reads the outer variable %q, which changes on the server and not on clients; keep the value in a component, or set it once in predicted.lua", v.Name)
		}
		return differs
	})
	m.log()
}

func (m *mistakeLog) log() {
	for ; m.logged < len(m.found); m.logged++ {
		m.scripts.sim.Config().Logger.Warn("clients will predict wrongly", "error", m.found[m.logged].Error())
	}
}

// PredictionMistakes returns what has been found so far that makes a predicted rule give other results on a client.
// Each error names its line, and has been logged.
func (i *Instance) PredictionMistakes() []error {
	if i.mistakes == nil {
		return nil
	}
	i.mistakes.compare()
	return slices.Clone(i.mistakes.found)
}
