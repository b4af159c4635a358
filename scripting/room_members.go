package scripting

// This file lists the members of the Lua API that need a room.

import (
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/systems"
)

func (r *roomAPI) storeMembers() []api.Member {
	return []api.Member{
		{Name: "Hide", Signature: "(player: Entity)", Run: r.setHidden((*systems.Room).Hide),
			Doc: "Keeps the store's objects from a player."},
		{Name: "Show", Signature: "(player: Entity)", Run: r.setHidden((*systems.Room).Show),
			Doc: "Undoes Hide."},
	}
}

func (r *roomAPI) entityMembers() []api.Member {
	return []api.Member{
		{Name: "Notify", Signature: "(name: string, data?: any)", Run: r.notifyAbout,
			Doc: "Sends an event to the clients that see this entity."},
		{Name: "Owned", Signature: "(...: string): fun(): Entity, ...", Run: r.owned,
			Doc: "A query over this player's objects, without a scan."},
	}
}

func (r *roomAPI) playersClass() api.Class {
	const handler = "(handler: fun(player: Entity))"
	return api.Class{Name: "Players", Doc: "The room's players.", Global: true, Members: []api.Member{
		{Name: "OnJoin", Signature: "(handler: fun(player: Entity, options: table, moved: Moved?): boolean?, string?)", Run: r.onJoin, Phase: api.Declaring,
			Doc: "Runs for a new player, and for a kept one that was kicked. Return false and a reason to turn it away."},
		{Name: "OnDisconnect", Signature: handler, Run: r.onPlayer((*systems.Rules).OnDisconnect), Phase: api.Declaring,
			Doc: "Runs when a player's connection is lost."},
		{Name: "OnReconnect", Signature: "(handler: fun(player: Entity): boolean?, string?)", Run: r.onReconnect, Phase: api.Declaring,
			Doc: "Runs when a disconnected or kept player is back. Return false and a reason to turn it away."},
		{Name: "OnRename", Signature: "(handler: fun(player: Entity, oldName: string): boolean?, string?)", Run: r.onRename, Phase: api.Declaring,
			Doc: "Lets players change their names, and runs with the new name set. Return false and a reason to put the old one back."},
		{Name: "OnLeave", Signature: handler, Run: r.onPlayer((*systems.Rules).OnLeave), Phase: api.Declaring,
			Doc: "Runs when a player leaves, before it and its objects despawn."},
		{Name: "GetAll", Signature: "(): Entity[]", Run: r.allPlayers,
			Doc: "The players in order of joining, connected or not."},
		{Name: "GetPing", Signature: "(player: Entity): integer", Run: r.ping,
			Doc: "A player's round trip in milliseconds; 0 until it has been measured."},
		{Name: "Kick", Signature: "(player: Entity, reason?: string)", Run: r.kick,
			Doc: "Makes a player leave at the end of this tick."},
		{Name: "Move", Signature: "(player: Entity, room: string, data?: any)", Run: r.move,
			Doc: `Sends a player to the room of that name, or for "*KIND" to any of that kind. OnJoin there gets the data.`},
		{Name: "GetAccount", Signature: "(player: Entity): string", Run: r.serverOnly("Players:GetAccount", r.account),
			Doc: "The lasting id of a player's account, which no client is sent."},
		{Name: "Ban", Signature: "(player: Entity, reason?: string, seconds?: number)", Run: r.ban,
			Doc: "Kicks a player, and keeps its account out of every room; without seconds, for good."},
		{Name: "Notify", Signature: "(name: string, data?: any)", Run: r.notifyAll,
			Doc: "Sends an event to every client."},
		{Name: "NotifyOne", Signature: "(player: Entity, name: string, data?: any)", Run: r.notifyOne,
			Doc: "Sends an event to one player's client."},
	}}
}

func (r *roomAPI) roomClass() api.Class {
	return api.Class{Name: "Room", Doc: "The room that the scripts run in.", Global: true, Members: []api.Member{
		{Name: "Name", Signature: "string", Run: r.name,
			Doc: "The room's name in join URLs."},
		{Name: "Kind", Signature: "string", Run: r.serverOnly("Room.Kind", r.kind),
			Doc: "The room's kind, whose script in rooms/ runs after game.lua."},
		{Name: "Options", Signature: "table<string, any>", Run: r.serverOnly("Room.Options", r.options),
			Doc: "A copy of the options that the room was started with."},
		{Name: "SetOpen", Signature: "(open: boolean)", Run: r.setOpen,
			Doc: "Says whether the room takes players who have no seat."},
		{Name: "SetListed", Signature: "(listed: boolean)", Run: r.setListed,
			Doc: "Says whether strangers may find the room, at /rooms and by asking for any room."},
		{Name: "Close", Signature: "(reason?: string)", Run: r.close,
			Doc: "Ends the room after this tick."},
	}}
}

// outsideClasses lists the globals that reach past the room. A game may have its own of these names; see yieldGlobals.
func (r *roomAPI) outsideClasses() []api.Class {
	return []api.Class{
		{Name: "Rooms", Doc: "The game's other rooms.", Global: true, Members: []api.Member{
			{Name: "Create", Signature: "(kind: string, options?: CreateOptions): string", Run: r.createRoom,
				Doc: "Starts a private room of a kind, moves players there, and returns its name."},
		}},
		{Name: "Boards", Doc: "Leaderboards, which all rooms share. The component Leaderboard shows one.", Global: true, Members: []api.Member{
			{Name: "Submit", Signature: `(board: string, player: Entity, score: number, mode?: "best"|"lowest"|"sum"|"last")`, Run: r.submitScore,
				Doc: "Gives a player's account a score. By default its best one counts."},
		}},
		{Name: "Services", Doc: "The HTTP services that the server knows by name.", Global: true, Members: []api.Member{
			{Name: "Post", Signature: "(service: string, path: string, data?: any, options?: PostOptions)", Run: r.post,
				Doc: "Sends data as JSON, off the tick. The answer comes as a command."},
		}},
	}
}

var movedClass = api.Class{Name: "Moved", Doc: "Where a joining player comes from. No client can forge it.", Members: []api.Member{
	{Name: "from", Signature: "string", Doc: "The name of the room that moved the player."},
	{Name: "data", Signature: "any", Doc: "What that room gave to Players:Move."},
}}
