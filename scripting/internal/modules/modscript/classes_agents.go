package modscript

import "github.com/tickwire/tickwire/scripting/internal/bind/api"

// These classes are not called Agent, Health and Aim, which name components in editors.

func (h *Half) agentsClass() api.Class {
	const list, one = "(): AgentView[]", "(): AgentView?"
	return api.Class{Name: "Agents", Doc: "The avatars that the player sees, in order of id.", Global: true, Members: []api.Member{
		{Name: "GetAll", Signature: list, Run: h.listAgents(self | ally | enemy), Doc: "All agents in sight, with the player's own."},
		{Name: "GetAllies", Signature: list, Run: h.listAgents(ally), Doc: "The other agents of the player's team."},
		{Name: "GetEnemies", Signature: list, Run: h.listAgents(enemy), Doc: "The agents outside the player's team; without a team, all others."},
		{Name: "GetLocalAgent", Signature: one, Run: h.getLocalAgent, Doc: "The agent that the player owns, or nil."},
		{Name: "GetLocalOrSpectatedAgent", Signature: one, Run: h.getLocalAgent, Doc: "The same as GetLocalAgent."},
	}}
}

func (h *Half) agentMember(name, signature string, read agentProperty, doc string) api.Member {
	return api.Member{Name: name, Signature: signature, Run: h.ofAgent(read), Doc: doc}
}

func (h *Half) agentClass() api.Class {
	return api.Class{Name: "AgentView", Doc: "An avatar. Out of sight, it keeps the values that the script last saw.", Members: []api.Member{
		h.agentMember("ID", "integer", agentID, "Its entity's id."),
		h.agentMember("Name", "string", agentName, "The name in its Agent component."),
		h.agentMember("Nickname", "string", agentNickname, "Its player's name, or else its own."),
		h.agentMember("Team", "integer?", agentTeam, "Its team, or else its owner's."),
		h.agentMember("IsVisible", "boolean", agentIsVisible, "False once it is out of sight or gone."),
		h.agentMember("Position", "Vector3", agentPosition, "Where it is."),
		h.agentMember("Health", "AgentHealth", agentHealth, "Its hit points."),
		h.agentMember("Movement", "AgentMovement", agentMovement, "Its place and speed."),
		h.agentMember("Aim", "AgentAim", agentAim, "Where it aims."),
		h.agentMember("Entity", "Entity", h.agentEntity, "Its entity, for the game's own components."),
	}}
}

func (h *Half) agentPartClasses() []api.Class {
	return []api.Class{
		{Name: "AgentHealth", Doc: "An agent's hit points.", Members: []api.Member{
			h.agentMember("CurrentHealth", "integer?", currentHealth, "Nil without a Health component."),
			h.agentMember("MaxHealth", "integer?", maxHealth, "Nil without a Health component."),
			h.agentMember("IsAlive", "boolean", isAlive, "Whether it is in sight and has not run out of health."),
		}},
		{Name: "AgentMovement", Doc: "An agent's place and speed.", Members: []api.Member{
			h.agentMember("Position", "Vector3", agentPosition, "Where it is."),
			h.agentMember("Velocity", "Vector3", agentVelocity, "In units a second."),
		}},
		{Name: "AgentAim", Doc: "Where an agent aims. Only its owner can tell.", Members: []api.Member{
			h.agentMember("Position", "Vector3", agentPosition, "Where it aims from."),
			h.agentMember("Direction", "Vector3?", h.aimDirection, "Towards the target, or else the way that it looks. Its length is 1."),
			h.agentMember("TargetPosition", "Vector3?", h.aimTargetPosition, "The point that it aims at."),
			h.agentMember("Target", "AgentView?", h.aimTarget, "The agent that it aims at."),
			{Name: "SetAimTarget", Signature: "(position: table|Vector2|Vector3|Entity, target?: AgentView|Entity)", Run: h.setAimTarget, Side: api.Server,
				Doc: "Aims the player's own agent until the aim is reset. A target that leaves the view is forgotten."},
			{Name: "ResetAimTarget", Signature: "()", Run: h.resetAimTarget, Side: api.Server, Doc: "Stops aiming the player's own agent."},
		}},
	}
}

func (h *Half) inputClass() api.Class {
	const asks = "(button: integer): boolean"
	return api.Class{Name: "AgentInput", Doc: "What the player asks of its agent. What server.lua sets lies over what main.lua sets.", Global: true, Members: []api.Member{
		{Name: "GetMoveDirection", Signature: "(): Vector2", Run: h.getMove, Doc: "The way to move."},
		{Name: "SetMoveDirection", Signature: "(direction: Vector2|number, y?: number)", Run: h.setMove, Doc: "Sets the way to move, cut to length 1."},
		{Name: "GetLookRotation", Signature: "(): Vector2", Run: h.getLook, Doc: "The pitch as x and the yaw as y, in degrees."},
		{Name: "SetLookRotation", Signature: "(pitch: Vector2|number, yaw?: number)", Run: h.setLook, Doc: "Sets the pitch and the yaw, in degrees."},
		{Name: "IsButtonDown", Signature: asks, Run: h.isButtonDown, Doc: "Whether a button is held."},
		{Name: "IsJustPressed", Signature: asks, Run: h.isJustPressed, Doc: "Whether a button has just gone down."},
		{Name: "SetButtonState", Signature: "(button: integer, down: boolean)", Run: h.setButton, Doc: "Holds a button down, or up."},
		{Name: "Release", Signature: "()", Run: h.release, Doc: "Takes back all input that this half has set."},
	}}
}
