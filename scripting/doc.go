// Package scripting runs a game's Lua as the ordinary rules of a simulation.
//
// [Compile] makes a [Program] once. For each room, [Program.Load] runs the top level of each script, which may
// only declare things, and then defines the declared components. Go code and assets can then use those
// components. Last, [Instance.Link] looks up the names that the declared systems, commands and handlers mention,
// and adds those rules to the simulation.
//
// The API in members.go needs only a systems.Simulation, and is all that
// [Program.LoadSimulation] binds. Load adds the API in room_members.go, which needs a room.
//
// For a reload, [Program.Prepare] and [Instance.TakeOver] take the place of Load.
//
// docs/lua.md describes what scripts can call, and [Definitions] describes it to editors.
package scripting
