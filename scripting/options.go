package scripting

import (
	"slices"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/bind/mapbind"
	"github.com/tickwire/tickwire/scripting/internal/bind/spacebind"
)

// These describe the tables of options that the methods in members.go take.
var (
	optionClasses = []api.Class{componentOptions, fieldOptions, paramOptions, filterOptions, systemOptions, commandOptions, sendOptions, createOptions, postOptions, spacebind.GameFilterOptions, spacebind.PathOptions, mapbind.Options}

	componentOptions = api.Class{Name: "ComponentOptions", Doc: "How a component is stored.", Members: []api.Member{
		{Name: "profile", Signature: "boolean", Doc: "Every player has it, and it follows the player's account from room to room."},
		{Name: "was", Signature: "string|string[]", Doc: "The names that it had before."},
		{Name: "version", Signature: "integer", Doc: "Stored with its values; 1 by default."},
		{Name: "migrate", Signature: "fun(old: table, version: integer): table", Doc: "Converts a value of an earlier version. Fields that it leaves out carry over."},
	}}

	// fieldMembers are the options of both a component's field and a command's parameter.
	fieldMembers = []api.Member{
		{Name: "type", Signature: "string", Doc: "bool, int, float, double, string, enum or entity; with [] after it, a list."},
		{Name: "default", Signature: "any", Doc: "The value where none is given."},
		{Name: "values", Signature: "string[]", Doc: "The choices of an enum."},
		{Name: "precision", Signature: "number", Doc: "The step that a float is rounded to on its way to clients."},
		{Name: "send", Signature: `"all"|"owner"|"team"|"never"`, Doc: "Which clients get the field."},
	}

	fieldOptions = api.Class{Name: "Field", Doc: "A field of a component.", Members: slices.Concat(fieldMembers, []api.Member{
		{Name: "was", Signature: "string|string[]", Doc: "The names that the field had before."},
	})}

	paramOptions = api.Class{Name: "Param", Doc: "A parameter of a command.", Members: slices.Concat(fieldMembers, []api.Member{
		{Name: "min", Signature: "number", Doc: "The least number allowed."},
		{Name: "max", Signature: "number", Doc: "The greatest number allowed."},
		{Name: "maxLength", Signature: "integer", Doc: "The most characters of a string, or items of a list."},
		{Name: "owned", Signature: "boolean", Doc: "A player may name only its own entities."},
		{Name: "optional", Signature: "boolean", Doc: "It may be left out although it has no default."},
	})}

	filterOptions = api.Class{Name: "Filter", Doc: "Narrows the entities that a rule is about.", Members: ecsbind.FilterMembers}

	systemOptions = api.Class{Name: "SystemOptions", Doc: "A system has either each or run.", Members: slices.Concat([]api.Member{
		{Name: "query", Signature: "string|string[]", Doc: "The components whose values each gets."},
		{Name: "each", Signature: "fun(...: any)", Doc: "Runs for every entity, with the values of query and then the entity."},
		{Name: "run", Signature: "fun()", Doc: "Runs once a tick."},
		{Name: "stage", Signature: `"pre"|"update"|"post"`, Doc: "The part of the schedule; update by default."},
		{Name: "before", Signature: "string|string[]", Doc: "Systems that must run later."},
		{Name: "after", Signature: "string|string[]", Doc: "Systems that must run earlier."},
		{Name: "every", Signature: "integer", Doc: "Run only on ticks that are a multiple of this."},
	}, filterOptions.Members)}

	commandOptions = api.Class{Name: "CommandOptions", Doc: "A command.", Members: []api.Member{
		{Name: "from", Signature: `"server"|"player"|"reflex"`, Doc: "Who may send it besides the game; server means nobody."},
		{Name: "announce", Signature: "boolean", Doc: "Once it has run, clients that see its entities hear of it."},
		{Name: "params", Signature: "table<string, string|Param>", Doc: "The parameters by name."},
		{Name: "run", Signature: "fun(params: table, player: Entity?): boolean?, string?", Doc: "Return false and a reason to refuse."},
	}}

	sendOptions = api.Class{Name: "SendOptions", Doc: "How the game sends a command.", Members: []api.Member{
		{Name: "delay", Signature: "number", Doc: "Seconds to wait."},
	}}

	createOptions = api.Class{Name: "CreateOptions", Doc: "How a room starts.", Members: []api.Member{
		{Name: "players", Signature: "Entity[]", Doc: "The players who move there."},
		{Name: "options", Signature: "table<string, any>", Doc: "What it reads as Room.Options."},
	}}

	postOptions = api.Class{Name: "PostOptions", Doc: "What becomes of a service's answer.", Members: []api.Member{
		{Name: "reply", Signature: "string", Doc: "The command that gets the answer's JSON and its status as parameters."},
		{Name: "with", Signature: "table<string, any>", Doc: "More parameters for that command, which the answer cannot override."},
	}}
)
