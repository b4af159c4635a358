package systems

import (
	"errors"
	"fmt"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/encoding/payload"
)

// Origin is the part of a Config that a room keeps for life. Saved states and recordings hold it.
type Origin struct {
	Kind    string
	Options ecs.Fields
	Created bool
}

// Origin returns what a room with these settings keeps for life.
func (c Config) Origin() Origin { return Origin{c.Kind, c.Options, c.Created} }

// OriginOf returns the origin of the room that saved a state. Scripts need it before the state can be restored.
func OriginOf(state []byte) (Origin, error) {
	in := &pack.Reader{Rest: state, Malformed: ecs.ErrBadState}
	_, origin, err := readStateHead(in)
	return origin, err
}

// Append appends the origin's encoding.
func (o Origin) Append(dst []byte) []byte {
	return pack.AppendBool(appendPayload(pack.AppendText(dst, o.Kind), o.Options), o.Created)
}

// ReadOrigin reads what Origin.Append wrote.
func ReadOrigin(in *pack.Reader) Origin { return Origin{in.Text(), payload.ReadFields(in), in.Bool()} }

// Kind returns the kind of the room, such as "main".
func (r *Room) Kind() string { return r.config.Kind }

// Options returns a copy of the options that the room was started with. Its values are as Emit delivers them.
func (r *Room) Options() ecs.Fields {
	copied, _ := payload.CopyOfAnySize(r.config.Options) // A room whose options cannot be copied does not start.
	options, _ := copied.(ecs.Fields)
	return options
}

// copyForOutside returns a copy of data that is to leave the room, where an entity would mean nothing.
func copyForOutside(data any) (any, error) {
	copied, err := payload.Copy(data)
	if err != nil {
		return nil, err
	}
	if len(payload.AppendEntities(nil, copied)) > 0 {
		return nil, errors.New("the data holds an entity, which means nothing outside this room; give a name or an account")
	}
	return copied, nil
}

// copyOptions is copyForOutside for a room's options.
func copyOptions(options ecs.Fields) (ecs.Fields, error) {
	copied, err := copyForOutside(options)
	if err != nil {
		return nil, fmt.Errorf("the room's options: %w", err)
	}
	return copied.(ecs.Fields), nil
}
