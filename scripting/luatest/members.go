package luatest

// This file lists all that a test can call.

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
)

// Definitions describes the API of tests to the Lua language server. It goes after scripting.Definitions.
func Definitions() string {
	const declare = "---Declares a test, in a file of the folder tests.\n---@param name string\n---@param body fun(t: Tester)\nfunction Test(name, body) end\n"
	parts := []string{declare, new(test).class().Definition(), new(room).class().Definition()}
	for _, class := range []api.Class{roomOptions, inputOptions, resultFields, heardFields} {
		parts = append(parts, class.OptionsDefinition())
	}
	return strings.Join(parts, "\n")
}

func (t *test) class() api.Class {
	return api.Class{Name: "Tester", Doc: "The argument of a test: its rooms and its assertions.", Members: []api.Member{
		{Name: "Room", Signature: "(options?: TestRoomOptions): TestRoom", Run: t.newRoom,
			Doc: "Starts a room."},
		{Name: "FindRoom", Signature: "(name: string): TestRoom?", Run: t.findRoom,
			Doc: "The running room with this name, such as one that the game has created."},
		{Name: "Tick", Signature: "(ticks?: integer)", Run: t.tickAll,
			Doc: "Ticks every running room, in the order in which they started."},
		{Name: "Service", Signature: "(name: string, handler: fun(path: string, data: any): table?, integer?)", Run: t.service,
			Doc: "Answers for a service. The handler returns the answer, and a status unless that is 200."},
		{Name: "Board", Signature: "(name: string): { name: string, score: number }[]", Run: t.board,
			Doc: "The rows of a leaderboard, best first."},
		{Name: "Equal", Signature: "(got: any, expected: any, message?: string)", Run: t.equal,
			Doc: "Fails unless two values are equal. Tables, components, lists and vectors are compared by their contents."},
		{Name: "NotEqual", Signature: "(got: any, unexpected: any, message?: string)", Run: t.notEqual,
			Doc: "Fails if Equal would pass."},
		{Name: "Near", Signature: "(got: number, expected: number, tolerance?: number, message?: string)", Run: near,
			Doc: "Fails if two numbers differ by more than the tolerance, which is 0.001 by default."},
		{Name: "True", Signature: "(got: any, message?: string)", Run: t.truth(true),
			Doc: "Fails for false and nil."},
		{Name: "False", Signature: "(got: any, message?: string)", Run: t.truth(false),
			Doc: "Fails for anything but false and nil."},
		{Name: "Fail", Signature: "(message?: string)", Run: fail,
			Doc: "Fails."},
	}}
}

func (r *room) class() api.Class {
	const user = "(name: string, options?: table, identity?: string)"
	members := []api.Member{
		{Name: "Name", Signature: "string", Run: r.name, Doc: "The room's name."},
		{Name: "Kind", Signature: "string", Run: r.kind, Doc: "The room's kind."},
		{Name: "Closed", Signature: "string?", Run: r.closed, Doc: "Why the room has closed, or nil."},
		{Name: "Tick", Signature: "(ticks?: integer)", Run: r.tick,
			Doc: "Runs one tick, or several. An error in any rule fails the test."},
		{Name: "Wait", Signature: "(seconds: number)", Run: r.wait,
			Doc: "Runs as many ticks as the room has in that time."},
		{Name: "WaitUntil", Signature: "(condition: fun(): any, seconds?: number): any", Run: r.waitUntil,
			Doc: "Ticks until the condition returns a true value, and returns that. Fails after 60 of the room's seconds by default."},
		{Name: "Join", Signature: user + ": Entity", Run: r.join,
			Doc: "Lets a player in, and fails if it is turned away. Guests with the same name have the same account."},
		{Name: "TryJoin", Signature: user + ": Entity?, string?", Run: r.tryJoin,
			Doc: "Like Join, but returns nil and the reason for a player who is turned away."},
		{Name: "Leave", Signature: "(player: Entity)", Run: r.leave,
			Doc: "Makes a player leave."},
		{Name: "Disconnect", Signature: "(player: Entity)", Run: r.disconnect,
			Doc: "Loses a player's connection."},
		{Name: "Reconnect", Signature: "(player: Entity): boolean, string?", Run: r.reconnect,
			Doc: "Brings a disconnected player back, or returns false and the reason."},
		{Name: "Send", Signature: "(player: Entity, command: string, params?: table): TestResult", Run: r.send,
			Doc: "Sends a player's command. The next tick runs it, and fills in the result."},
		{Name: "Input", Signature: "(player: Entity, input: TestInputOptions)", Run: r.input,
			Doc: "Sets the input for a player's agent, until the next call."},
		{Name: "Sees", Signature: "(player: Entity, entity: Entity, field?: string): boolean", Run: r.sees,
			Doc: `Whether the last tick sent a player an entity, or one of its fields such as "Hand.cards".`},
		{Name: "Heard", Signature: "(player: Entity, name?: string): TestNotification[]", Run: r.heard,
			Doc: "The notifications that a player has got in this room, oldest first, or only those with one name."},
		{Name: "Follow", Signature: "(player: Entity): TestRoom, Entity, string?", Run: r.follow,
			Doc: "Where a moved player is now, and who it is there. The third result says why its target turned it away."},
	}
	for _, name := range scripting.RoomGlobals() {
		members = append(members, api.Member{
			Name: name, Signature: name, Run: func(L *lua.LState) int { return api.Result(L, r.globals[name]) },
			Doc: "The global " + name + ", as the room's scripts have it.",
		})
	}
	return api.Class{Name: "TestRoom", Doc: "A room that a test ticks by hand.", Members: members}
}

var roomOptions = api.Class{Name: "TestRoomOptions", Doc: "Which room to start.", Members: []api.Member{
	{Name: "kind", Signature: "string", Doc: `Default "main".`},
	{Name: "options", Signature: "table", Doc: "What Room.Options has besides the kind's defaults."},
	{Name: "name", Signature: "string", Doc: "By default the kind's name, with a number if that is taken."},
	{Name: "seed", Signature: "integer", Doc: "Of math.random; default 0."},
}}

var inputOptions = api.Class{Name: "TestInputOptions", Doc: "The fields of AgentInput. What is left out is 0.", Members: []api.Member{
	{Name: "moveX", Signature: "number"}, {Name: "moveY", Signature: "number"},
	{Name: "pitch", Signature: "number"}, {Name: "yaw", Signature: "number"},
	{Name: "buttons", Signature: "integer", Doc: "A bit for each button that is down."},
	{Name: "pressed", Signature: "integer", Doc: "A bit for each button that goes down in the next tick."},
}}

var resultFields = api.Class{Name: "TestResult", Doc: "The outcome of a command. It is empty until the command has run.", Members: []api.Member{
	{Name: "ok", Signature: "boolean"},
	{Name: "reason", Signature: "string", Doc: "Why the command was refused."},
}}

var heardFields = api.Class{Name: "TestNotification", Doc: "A notification, as one player got it.", Members: []api.Member{
	{Name: "name", Signature: "string"},
	{Name: "entity", Signature: "Entity", Doc: "What it is about."},
	{Name: "data", Signature: "any"},
}}
