package rooms

// The body of a save has these parts, encoded with package pack:
//
//	version     of this layout and of the layout of sessions
//	game        its name, as a text
//	seed        the room's seed
//	sessions    as a text; see netsync.Replicator.AppendState
//	room        the rest; see systems.Room.AppendState
//
// Version 1 has neither game nor seed.

import (
	"fmt"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/netsync"
)

const bodyVersion = 2

// saveBody is the decoded body of a save. It is empty for a new room.
type saveBody struct {
	game           string // empty if the save names no game
	seed           uint64 // 0 if the save has none
	room, sessions []byte
}

func (s saveBody) append(dst []byte) []byte {
	dst = pack.AppendUint(pack.AppendText(pack.AppendUint(dst, bodyVersion), s.game), s.seed)
	return append(pack.AppendText(dst, s.sessions), s.room...)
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
	case version == bodyVersion:
		s.game, s.seed, s.sessions = in.Text(), in.Uint(), in.Bytes()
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
