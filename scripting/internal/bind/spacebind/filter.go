package spacebind

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/space"
)

const (
	maxTerms   = 32 // the components that each of with and without may name
	filterCost = 10
)

// FilterOptions describes the filter of a question.
var FilterOptions = api.Class{Name: "SearchOptions", Doc: "Narrows the entities that Near, Nearest or Raycast finds.",
	Members: slices.Concat(ecsbind.FilterMembers, []api.Member{
		{Name: "ignore", Signature: "Entity|table", Doc: "An entity to leave out. A module may give an agent."},
	})}

// GameFilterOptions is FilterOptions for a game's scripts, which may also ask about the past.
var GameFilterOptions = api.Class{Name: FilterOptions.Name, Doc: FilterOptions.Doc, Members: slices.Concat(FilterOptions.Members, []api.Member{
	{Name: "seenBy", Signature: "Entity", Doc: "Asks about the world as this player saw it, when it gave this tick's input or the running command."},
})}

// unmadeStore stands for a store that the world does not have, and so holds nothing. Asking about a store must
// not make it, nor tell a module whether it exists.
var unmadeStore = new(ecs.Store)

func (q *Questions) readFilter(L *lua.LState, method string, lv lua.LValue) (filter space.Filter, moment space.Moment) {
	if lv == lua.LNil {
		return filter, moment
	}
	vm.Charge(L, filterCost)
	class := &FilterOptions
	if q.MomentSeenBy != nil {
		class = &GameFilterOptions
	}
	options := class.Options(L, method, lv)
	q.with, q.without = q.appendComponents(L, q.with[:0], options, "with"), q.appendComponents(L, q.without[:0], options, "without")
	filter.With, filter.Without = q.with, q.without
	if options.Has("store") {
		name := options.String("store")
		if name == "" {
			options.Failf("a store needs a name")
		}
		if filter.Store = q.World.FindStore(name); filter.Store == nil {
			filter.Store = unmadeStore
		}
	}
	if ignore := options.Get("ignore"); ignore != lua.LNil {
		if filter.Ignore = q.Source.EntityOf(ignore); filter.Ignore == ecs.None {
			options.Failf("ignore must be one entity, got %s", api.TypeName(ignore))
		}
	}
	if options.Has("seenBy") {
		var err error
		filter.SeenBy = q.Source.EntityOf(options.Get("seenBy"))
		moment, err = q.MomentSeenBy(filter.SeenBy)
		options.Check(err)
	}
	return filter, moment
}

func (q *Questions) appendComponents(L *lua.LState, found []*ecs.Component, options api.Options, key string) []*ecs.Component {
	names := options.AppendStrings(make([]string, 0, 4), key) // This much stays on the stack.
	vm.Charge(L, len(names))
	if len(names) > maxTerms {
		options.Failf("%s may name at most %d components", key, maxTerms)
	}
	for _, name := range names {
		found = append(found, q.World.Component(L, name))
	}
	return found
}
