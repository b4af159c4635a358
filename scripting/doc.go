// Package scripting runs a game's Lua as the ordinary rules of a room.
//
// [Compile] makes a [Program] once. For each room, [Program.Load] runs the top
// levels, which only declare, and defines the components. Go code and assets can
// then use those. Last, [Instance.Link] resolves the names in the other
// declarations and hands them to the room.
//
// For a reload, [Program.Prepare] and [Instance.TakeOver] stand in for Load.
//
// docs/lua.md describes what scripts can call, and [Definitions] describes it to editors.
package scripting
