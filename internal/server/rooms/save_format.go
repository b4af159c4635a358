package rooms

// The body of a save has these parts, encoded with package pack:
//
//	version     of this layout and of the layout of sessions
//	game        its name, as a text
//	seed        the room's seed
//	sessions    as a text; see netsync.Replicator.AppendState
//	creator     the name of the room that has created this room, or an empty text
//	creating    a count, and the name of each room that the outbox creates
//	unfinished  whether the room has to run again, even if no client asks for it
//	first       whether this is the first save of a created room, which has not started yet
//	room        the rest: in a first save the outbox.Entry that has created it, and otherwise systems.Room.AppendState
//
// Version 2 has nothing between sessions and room. Version 1 also has neither game nor seed.

import (
	"fmt"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/systems/outbox"
)

const bodyVersion = 3

// saveBody is the decoded body of a save. It is empty for a new room.
type saveBody struct {
	game           string // empty if the save names no game
	seed           uint64 // 0 if the save has none
	room, sessions []byte

	create   *outbox.Create // takes the place of room in a first save
	creator  string
	creating []string
	// isUnfinished says that the room has entries to deliver, holds accounts, or is going to close.
	isUnfinished bool
}

func (s saveBody) isEmpty() bool { return s.room == nil && s.create == nil }

func (s saveBody) append(dst []byte) []byte {
	dst = pack.AppendUint(pack.AppendText(pack.AppendUint(dst, bodyVersion), s.game), s.seed)
	dst = pack.AppendTexts(pack.AppendText(pack.AppendText(dst, s.sessions), s.creator), s.creating)
	if dst = pack.AppendBool(pack.AppendBool(dst, s.isUnfinished), s.create != nil); s.create != nil {
		return outbox.Entry{Action: *s.create}.Append(dst)
	}
	return append(dst, s.room...)
}

// parseSaveBody reads any version. A nil body is that of a new room.
func parseSaveBody(body []byte) (s saveBody, err error) {
	if body == nil {
		return s, nil
	}
	in := pack.Reader{Rest: body, Malformed: ecs.ErrBadState}
	switch version := in.Uint(); {
	case version == 1:
		s.sessions = netsync.UpgradeState(in.Bytes())
	case version == 2:
		s.game, s.seed, s.sessions = in.Text(), in.Uint(), in.Bytes()
	case version == bodyVersion:
		s.game, s.seed, s.sessions = in.Text(), in.Uint(), in.Bytes()
		s.creator, s.creating, s.isUnfinished = in.Text(), in.Texts(), in.Bool()
		if in.Bool() {
			create, isCreate := outbox.ReadEntry(&in).Action.(outbox.Create)
			if s.create = &create; !isCreate {
				in.Fail("it does not say how the room begins")
			}
			return s, in.Finish()
		}
	case in.Err == nil:
		return s, fmt.Errorf("the save has version %d, and this build reads up to version %d", version, bodyVersion)
	}
	if s.room = in.Rest; len(s.room) == 0 {
		in.Fail("it has no room")
	}
	return s, in.Err
}

// checkGame refuses a game other than the one that the save names.
func (s saveBody) checkGame(name string) error {
	if s.game == "" || s.game == name {
		return nil
	}
	return fmt.Errorf("the save belongs to the game %[1]q, and this game is %[2]q\n"+
		"give this game a data folder or a cluster of its own; if it is the same game, "+
		`set "name": %[1]q in its game.json, or serve it once with --renamed-from %[1]q`, s.game, name)
}
