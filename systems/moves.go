package systems

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/internal/suggest"
	"github.com/tickwire/tickwire/internal/wire/roomname"
	"github.com/tickwire/tickwire/systems/outbox"
)

// maxMoveBytes limits the encoded data of a move, which the player's client carries to the next room.
const maxMoveBytes = 8 << 10

// moves creates rooms and sends players to other rooms. It only marks a player as moving. The type membership adds the
// Move to the outbox as the player leaves, so that no save has the Move without the Release of the player's account.
type moves struct {
	sim    *Simulation
	roster *roster
	queue  *outboxQueue
	kinds  []string
}

// A destination is where a player is about to be moved.
type destination struct {
	room    string // empty if the player is not moving
	data    any
	invited bool
}

// CreateRoom starts a room of a kind, moves these players there, and returns its name. Nobody else gets in until that
// room calls SetOpen(true). The options take values as Emit does, but no entities. Players who have left, or
// are leaving already, stay out as with Move. After an error nothing has changed.
func (m *moves) CreateRoom(kind string, options ecs.Fields, players ...ecs.Entity) (string, error) {
	options, err := copyOptions(options)
	if err == nil {
		err = cmp.Or(m.checkKind(kind), m.checkCanMove(players...))
	}
	if err != nil {
		return "", fmt.Errorf("cannot create a room: %w", err)
	}
	name := roomname.Created(kind, m.sim.config.Nonce.Secret("room", m.queue.made+1))
	create := outbox.Create{Room: name, Kind: kind, Options: options}
	for _, e := range players {
		if m.send(e, destination{room: name, invited: true}) {
			create.Players++
		}
	}
	m.queue.add(create)
	return name, nil
}

// Move makes a player leave when this tick's event handlers run, and sends its client to another room: one with that
// name, or for "*KIND" any listed room of that kind. There, Moved returns the data. The data takes values as Emit
// does, but no entities. Move does nothing for a player who has left, or who has been moved or kicked already.
func (m *moves) Move(player ecs.Entity, room string, data any) error {
	room = strings.ToLower(room)
	data, err := copyForOutside(data)
	if size := len(payload.Append(nil, data)); size > maxMoveBytes {
		err = fmt.Errorf("the data takes %d bytes, and the limit is %d", size, maxMoveBytes)
	}
	if err = cmp.Or(err, m.checkTarget(room), m.checkCanMove(player)); err != nil {
		return fmt.Errorf("cannot move the player: %w", err)
	}
	m.send(player, destination{room: room, data: data})
	return nil
}

// send marks a player as moving, unless the player has no seat or is about to lose it.
func (m *moves) send(e ecs.Entity, to destination) (sent bool) {
	p := m.roster.byEntity[e]
	if p.state == away || p.isLeaving() {
		return false
	}
	ecs.Remember(m.sim.world.Journal(), &p.destination)
	p.destination = to
	return true
}

// SetKinds is for package tickwire. It replaces Config.Kinds, since a reload may add or remove kinds.
func (m *moves) SetKinds(kinds []string) { m.kinds = kinds }

func (m *moves) checkKind(kind string) error {
	if kind != mainKind && !slices.Contains(m.kinds, kind) {
		return fmt.Errorf("unknown kind of room %.64q%s", kind, suggest.Hint(kind, m.kinds))
	}
	return nil
}

func (m *moves) checkTarget(room string) error {
	switch kind, isAny := strings.CutPrefix(room, "*"); {
	case isAny && kind != "":
		return m.checkKind(kind)
	case !isAny && !roomname.Valid(room):
		return fmt.Errorf("%.80q is not a room's name, which is 1 to %d of a-z, 0-9, _ and -", room, roomname.MaxLength)
	}
	return nil
}

func (m *moves) checkCanMove(players ...ecs.Entity) error {
	for _, e := range players {
		if m.roster.byEntity[e] == nil {
			return errNotPlayer
		}
	}
	return m.queue.checkSpace()
}
