package api

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/internal/suggest"
)

// Phase says when a method may be called.
type Phase uint8

// These are the phases in which a method may be called.
const (
	Running   Phase = iota // in a system, a command or a handler
	Declaring              // at the top level of a script
	Anytime
)

// Member is a method, a property, or a key of a table of options.
type Member struct {
	Name string
	// Signature is a type as the Lua language server writes it, or for a method
	// "(name: type, optional?: type): results".
	Signature string
	Doc       string // one line
	// Run implements a method, or pushes the value of a property. The object is at index 1 of the
	// stack. A method's arguments follow, and have been checked against the signature.
	Run lua.LGFunction
	// Set makes a property writable. The object is at index 1 of the stack, and the value, which has
	// been checked against the signature, is at index 3.
	Set   lua.LGFunction
	Phase Phase
	Side  Side

	foreign bool // only the module's other script has the member, so using it raises an error
}

func (m Member) isMethod() bool { return strings.HasPrefix(m.Signature, "(") }

// Class describes a kind of Lua object, or a table of options.
type Class struct {
	Name, Doc string
	Global    bool // the class has a single object, which is the Lua global called Name
	Side      Side
	Members   []Member
	// Other, if set, handles reading a key that names no member. Assign handles assigning to such a
	// key.
	Other, Assign lua.LGFunction
}

// Names returns the names of the members.
func (c Class) Names() []string {
	names := make([]string, len(c.Members))
	for i, m := range c.Members {
		names[i] = m.Name
	}
	return names
}

// member returns nil if the class has no member with this name.
func (c Class) member(name string) *Member {
	for i := range c.Members {
		if c.Members[i].Name == name {
			return &c.Members[i]
		}
	}
	return nil
}

// A Gate raises an error if a method, such as "World:Spawn", may not be called now. A nil Gate allows every call.
type Gate func(L *lua.LState, method string, phase Phase)

// Bind returns the metatable of the class's objects, and sets its global if it has one.
func (c Class) Bind(L *lua.LState, gate Gate) *lua.LTable {
	meta := Metatable(L, c.Name)
	getters, setters := make(map[lua.LString]lua.LGFunction, len(c.Members)), map[lua.LString]lua.LGFunction{}
	methods := make(Methods, len(c.Members))
	meta.RawSetString(methodsKey, &lua.LUserData{Value: methods, Metatable: lua.LNil})
	for _, m := range c.Members {
		getters[lua.LString(m.Name)], methods[m.Name] = c.getter(L, m, meta, gate)
		if m.Set != nil {
			setters[lua.LString(m.Name)] = c.setter(m)
		}
	}
	other, assign := c.Other, c.Assign
	if other == nil {
		other = c.refuseIndex
	}
	if assign == nil {
		assign = c.refuseAssignment
	}
	L.SetFuncs(meta, map[string]lua.LGFunction{
		"__index":    dispatch(getters, other),
		"__newindex": dispatch(setters, assign),
		"__tostring": func(L *lua.LState) int { return Result(L, lua.LString(c.Name)) },
	})
	if c.Global {
		g := &global{methods: methods}
		g.userdata = lua.LUserData{Value: g, Metatable: meta}
		L.G.Global.RawSetString(c.Name, &g.userdata)
	}
	return meta
}

func dispatch(members map[lua.LString]lua.LGFunction, other lua.LGFunction) lua.LGFunction {
	return func(L *lua.LState) int {
		name, _ := L.Get(2).(lua.LString)
		if run := members[name]; run != nil {
			return run(L)
		}
		return other(L)
	}
}

// getter returns the function that pushes a member's value, and that value if the member is a method.
func (c Class) getter(L *lua.LState, m Member, meta *lua.LTable, gate Gate) (lua.LGFunction, *lua.LFunction) {
	run := m.Run
	switch {
	case m.foreign:
		run = c.refuseSide(m)
	case m.isMethod():
		run = c.method(m, meta, gate)
	}
	if !m.isMethod() {
		return run, nil
	}
	method := L.NewFunction(run)
	return func(L *lua.LState) int { return Result(L, method) }, method
}

func (c Class) setter(m Member) lua.LGFunction {
	if m.foreign {
		return c.refuseSide(m)
	}
	typ, optional := strings.CutSuffix(m.Signature, "?")
	p := newParam(m.Name, typ)
	p.optional = optional
	return func(L *lua.LState) int {
		if value := L.Get(3); !p.accepts(value) {
			Raisef(L, "%s.%s must be %s, got %s", c.Name, m.Name, p.wanted(), TypeName(value))
		}
		return m.Set(L)
	}
}

func (c Class) refuseSide(m Member) lua.LGFunction {
	name := c.Name + "." + m.Name
	if m.isMethod() {
		name = c.Name + ":" + m.Name
	}
	return func(L *lua.LState) int { return Raisef(L, "%s is only available in %s", name, m.Side) }
}

func (c Class) method(m Member, meta *lua.LTable, gate Gate) lua.LGFunction {
	object := c.Name
	if !c.Global {
		object = strings.ToLower(object)
	}
	name := object + ":" + m.Name
	params, _ := parseSignature(m.Signature)
	return func(L *lua.LState) int {
		if self, _ := L.Get(1).(*lua.LUserData); self == nil || self.Metatable != meta {
			Raisef(L, "write %s(...) with a colon, not %s.%s(...)", name, object, m.Name)
		}
		if gate != nil {
			gate(L, name, m.Phase)
		}
		checkArguments(L, name, params)
		return m.Run(L)
	}
}

func (c Class) refuseIndex(L *lua.LState) int { return c.refuseRead(L, Key(L.Get(2))) }

func (c Class) refuseRead(L *lua.LState, name string) int {
	ChargeHint(L, name, len(c.Members))
	return Raisef(L, "%s has no member %.64q%s", c.Name, name, suggest.Hint(name, c.Names()))
}

func (c Class) refuseAssignment(L *lua.LState) int { return c.refuseWrite(L, Key(L.Get(2))) }

func (c Class) refuseWrite(L *lua.LState, name string) int {
	if slices.ContainsFunc(c.Members, func(m Member) bool { return m.Set != nil }) {
		if !slices.Contains(c.Names(), name) {
			c.refuseRead(L, name)
		}
		return Raisef(L, "cannot assign to %s.%s: it is read-only", c.Name, name)
	}
	return Raisef(L, "cannot assign to %s.%.64s: %s is read-only", c.Name, name, c.Name)
}
