package tickwire

import "github.com/tickwire/tickwire/scripting/reflex"

// startModules lets the room's players run modules. The room's Release ends them.
func (h *host) startModules() {
	settings := h.game.Settings
	uploads := reflex.Uploads(settings.Uploads)
	if h.server.config.Watch {
		uploads = reflex.Any // the author's server.lua changes with every save
	}
	limits := settings.Limits
	h.modules = reflex.New(h.room, reflex.Config{
		Tell: h.replicator.Tell, Pool: h.server.modules,
		Uploads: uploads, Modules: h.game.modules, Game: settings.Name, Plane: settings.Plane,
		CommandBytes: limits.CommandBytes, CommandsPerSecond: limits.CommandsPerSecond,
		CommandBurst: limits.CommandBurst, CommandBytesPerSecond: limits.CommandBytesPerSecond,
	})
	h.replicator.SetMailbox(h.modules)
}

// packModules does ahead of time what would otherwise hold up a tick.
func (g *Game) packModules() {
	for _, m := range g.modules {
		m.Hash()
	}
}
