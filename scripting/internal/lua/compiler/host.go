package compiler

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
)

// entityClass is the name of the class of entities.
const entityClass = "Entity"

// A Host describes what scripts can reach. Whatever it leaves out is left to the interpreter.
type Host struct {
	World *ecs.World
	// Classes describes userdata, by the __metatable field of their metatables.
	Classes map[string]*Class
	// EntityMembers has the names that give a member of an entity, and not a component.
	EntityMembers []string
	// EntityOf returns the entity that a Lua value stands for, or None.
	EntityOf func(lua.LValue) ecs.Entity
	// LuaEntity returns the Lua value of an entity.
	LuaEntity func(ecs.Entity) lua.LValue
	// MayGain, unless nil, reports whether an entity gains a missing component when a script asks for it.
	MayGain func(ecs.Entity) bool
	// Left returns how many instructions the running script may still take.
	Left func() int64

	ipairs, pairs *lua.LFunction
}

// Open notes the standard functions that the compiler knows. Call it before any script can replace them.
func (h *Host) Open(L *lua.LState) {
	h.ipairs, h.pairs = L.GetGlobal("ipairs").(*lua.LFunction), L.GetGlobal("pairs").(*lua.LFunction)
}

func (h *Host) classOf(lv lua.LValue) *Class {
	if object, isObject := lv.(*lua.LUserData); isObject {
		if meta, hasMeta := object.Metatable.(*lua.LTable); hasMeta {
			return h.Classes[lua.LVAsString(meta.RawGetString("__metatable"))]
		}
	}
	return nil
}

// An Intrinsic translates one use of a member, and returns its result. The arguments of a method or a property start
// with the object. The code that it builds must give exactly what the member gives, and must exit wherever the member
// would raise an error or have an effect.
type Intrinsic func(b Builder, arguments []Value) Value

// A Class describes the members of a kind of userdata.
type Class struct {
	Methods    map[string]Intrinsic // called with a colon
	Functions  map[string]Intrinsic // called with a dot
	Properties map[string]Intrinsic
	Operators  map[string]Intrinsic // by the name of the metamethod
	// Fields names the numbers that an object consists of, if it is a tuple such as a vector.
	Fields []string
	// Unpack is set unless the class has only one object. It translates the first use of a value from outside that is
	// expected to be like sample, and returns the value as a tuple, an entity or a component.
	Unpack func(b Builder, v Value, sample lua.LValue) Value
}

// Result is the type of a Native's results.
type Result uint8

// These are the types of results.
const (
	Number      Result = iota
	Bool               // set with Call.SetBool
	EntityOrNil        // set with Call.SetEntity
	Entities           // set with Call.SetEntities; scripts see a list
)

// A Native is a Go function that compiled code calls.
type Native struct {
	// Run reports whether it has set the results. If not, the row exits. Run must change nothing that scripts can see.
	Run func(*Call) bool
	// Failure describes why Run may fail, as in "it passes NaN to IsSolid".
	Failure string
	Results int
	Gives   Result
	// Ordered says that Run reads fields, so the writes before the call must have been made.
	Ordered bool
}

// A Call holds the arguments and the results of a Native.
type Call struct {
	L *lua.LState
	// In has the arguments. One that is not a number reads as NaN. Out takes the results that are numbers.
	In, Out []float64

	m *rowMachine
}

// IsNil reports whether an argument is nil.
func (c *Call) IsNil(n int) bool { return isNil(c.In[n]) }

// Entity returns an argument that is a living entity, or else None.
func (c *Call) Entity(n int) ecs.Entity { return c.m.entity(c.In[n]) }

// Object returns an argument that is a string, a table, a function or a userdata, or else Lua's nil.
func (c *Call) Object(n int) lua.LValue { return c.m.object(c.In[n]) }

// SetBool sets the result.
func (c *Call) SetBool(b bool) { c.Out[0] = boxBool(b) }

// SetEntity sets the result to a living entity, or for None to nil.
func (c *Call) SetEntity(e ecs.Entity) { c.Out[0] = c.m.boxEntity(e) }

// SetEntities sets the result to a list of living entities, and reports whether there was room for it.
func (c *Call) SetEntities(entities []ecs.Entity) bool {
	m := c.m
	if len(m.lists)+len(entities) >= 1<<listBits-1 {
		return false
	}
	c.Charge(len(entities))
	m.lists = append(m.lists, 0) // This counts the items that opTake has taken.
	c.Out[0] = boxList(len(m.lists), len(entities))
	lists := m.lists
	for _, e := range entities {
		lists = append(lists, e.Index())
	}
	m.lists = lists
	return true
}

// Charge counts work as that many Lua instructions.
func (c *Call) Charge(instructions int) { c.m.fuel -= int64(instructions) }
