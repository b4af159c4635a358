package systems

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tickwire/tickwire/ecs"
)

// RenameCommand is the command with which a player changes its name. Its one parameter is "name".
//
// A room has this command only after OnRename. Without that, a new name would get past the checks of
// OnJoin and of the sign-in, and the game's copies of the name would be out of date.
const RenameCommand = "$rename"

// maxNameLength is the most characters in a player's name.
const maxNameLength = 64

// CheckName returns a Refusal if no player may have this name.
func CheckName(name string) error {
	switch {
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return Refusal("a name must be UTF-8 text without control characters")
	case utf8.RuneCountInString(name) > maxNameLength:
		return Refusal(fmt.Sprintf("a name has at most %d characters", maxNameLength))
	}
	return nil
}

// OnRename lets players change their names. When run is called, the player's Player component has the new name,
// as it has in OnJoin. A Refusal or any other error puts the old name back. A room has at most one such handler.
func (r *Room) OnRename(run func(player ecs.Entity, oldName string) error) error {
	command, err := r.NewRenameCommand(run)
	if err != nil {
		return err
	}
	return r.AddCommand(command)
}

// NewRenameCommand is for package scripting. It returns the command that OnRename adds.
func (r *Room) NewRenameCommand(run func(player ecs.Entity, oldName string) error) (Command, error) {
	type rename struct{ Name string }
	schema, err := ecs.SchemaOf[rename]()
	command := Command{Name: RenameCommand, From: FromPlayer, Params: schema}
	command.Run = func(params ecs.Record, player ecs.Entity) error {
		return r.rename(player, ecs.As[rename](params).Name, run)
	}
	return command, err
}

func (r *Room) rename(player ecs.Entity, name string, run func(ecs.Entity, string) error) error {
	players := r.Builtins().Player
	if players.Get(player) == nil {
		return Refusal("only a player can change its name")
	}
	oldName := players.Get(player).Name
	if err := CheckName(name); err != nil || name == oldName {
		return err
	}
	players.Get(player).Name = name
	err := CatchPanic(func() error { return run(player, oldName) })
	if p := players.Get(player); err != nil && p != nil { // The handler may have moved the player to another table.
		p.Name = oldName
	}
	return err
}
