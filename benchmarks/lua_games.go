package benchmarks

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strconv"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/wire"
)

//go:embed lua
var luaFiles embed.FS

// A luaGame is a workload that is a game's folder under lua/. It takes its size from Room.Options.entities. Its
// command "check" fails if the world is wrong, and prints a checksum if the game has a peer.
type luaGame struct {
	folder string
	script string // Room.Options.script, which names a file in the folder's scripts/
	peer   bool   // C Lua runs the same files, and must get the same checksum
}

// plainLua returns the game that runs one script which uses nothing but the language.
func plainLua(script string) luaGame { return luaGame{folder: "plain", script: script, peer: true} }

func (g luaGame) newRoom(entities int, printLine func(string)) (*tickwire.Room, error) {
	files, err := fs.Sub(luaFiles, "lua/"+g.folder)
	if err != nil {
		return nil, err
	}
	game, err := tickwire.LoadFS(files, g.folder)
	if err != nil {
		return nil, err
	}
	return game.NewRoom(tickwire.RoomConfig{Options: map[string]any{"entities": entities, "script": g.script}, Print: printLine})
}

func (g luaGame) start(entities int) (*Trial, error) {
	var printed string
	room, err := g.newRoom(entities, func(line string) { printed = line })
	if err != nil {
		return nil, err
	}
	totals := newTickTotals(&clientGroup{room: room})
	trial := &Trial{Prepare: totals.addTick, Step: room.Tick, Report: totals.report, stop: room.Release, Check: func() error {
		return errors.Join(totals.addTick(), room.Send("check", nil, 0), room.Tick())
	}}
	if !g.peer {
		return trial, nil
	}
	return withCLua(trial, g.peerScripts(entities), func() (float64, error) { return strconv.ParseFloat(printed, 64) }), nil
}

// peerScripts returns what C Lua runs: the game, and then the file of its name in lua/peer, if there is one.
func (g luaGame) peerScripts(entities int) []string {
	options := fmt.Sprintf("Room.Options = { entities = %d, script = %q }", entities, g.script)
	required := fmt.Sprintf("package.preload[%q] = function() %s end", g.script, luaFile(g.folder+"/scripts/"+g.script))
	return []string{options, required, luaFile(g.folder + "/game"), luaFile("peer/" + g.folder)}
}

// luaFile returns the text of a script under lua/, or "" if there is no such script.
func luaFile(name string) string {
	text, _ := luaFiles.ReadFile("lua/" + name + ".lua")
	return string(text)
}

// startLuaIdle times a room with one client, as the workload idle does, but adds no Go code to the game.
func startLuaIdle(entities int) (*Trial, error) {
	room, err := luaGame{folder: "idle"}.newRoom(entities, nil)
	if err != nil {
		return nil, err
	}
	run := &scenarioRun{newClientGroup(room, wire.Limits{}), scenario{draw: func() {}}}
	if err := run.join(1, run.tick); err != nil {
		room.Release()
		return nil, err
	}
	trial := timeServer(run)
	trial.stop = room.Release
	return trial, nil
}
