package outbox

// An entry is its key, a byte for the type of its action, and the action's fields in the order of their declaration,
// in the encoding of package pack.

import (
	"bytes"
	"maps"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/encoding/payload"
)

// Saves hold these numbers, so new types go at the end.
const (
	typeCreate byte = iota
	typeMove
	typeScore
	typeCall
	typeBan
	typeRelease
)

// Append appends the key's encoding.
func (k Key) Append(dst []byte) []byte { return pack.AppendUint(pack.AppendUint(dst, k.Run), k.Number) }

// ReadKey reads what Key.Append wrote.
func ReadKey(in *pack.Reader) Key { return Key{in.Uint(), in.Uint()} }

// Append appends the entry's encoding.
func (e Entry) Append(dst []byte) []byte { return e.Action.append(e.Key.Append(dst)) }

// ReadEntry reads what Entry.Append wrote. The entry shares no memory with the input.
func ReadEntry(in *pack.Reader) Entry {
	e := Entry{Key: ReadKey(in)}
	switch actionType := in.Byte(); actionType {
	case typeCreate:
		e.Action = Create{in.Text(), in.Text(), payload.ReadFields(in), int(in.Uint())}
	case typeMove:
		e.Action = Move{ecs.Entity(in.Uint()), in.Text(), in.Text(), in.Text(), payload.Read(in), in.Bool()}
	case typeScore:
		e.Action = Score{in.Text(), in.Text(), in.Text(), in.Float(), Mode(in.UpTo(int(Last), "a score's mode"))}
	case typeCall:
		e.Action = Call{in.Text(), in.Text(), bytes.Clone(in.Bytes()), in.Text(), Reply{in.Text(), payload.ReadFields(in)}}
	case typeBan:
		e.Action = Ban{in.Text(), in.Text(), in.Text(), int64(in.Uint())}
	case typeRelease:
		e.Action = Release{in.Text(), in.Text(), in.Text(), append([]byte(nil), in.Bytes()...)}
	default:
		in.Fail("an entry of the outbox has the unknown type %d", actionType)
	}
	return e
}

func appendEach(dst []byte, texts ...string) []byte {
	for _, text := range texts {
		dst = pack.AppendText(dst, text)
	}
	return dst
}

func (c Create) append(dst []byte) []byte {
	return pack.AppendUint(payload.Append(appendEach(append(dst, typeCreate), c.Room, c.Kind), c.Options), c.Players)
}

func (m Move) append(dst []byte) []byte {
	dst = appendEach(pack.AppendUint(append(dst, typeMove), m.Player), m.Account, m.Identity, m.To)
	return pack.AppendBool(payload.Append(dst, m.Data), m.Invited)
}

func (s Score) append(dst []byte) []byte {
	return pack.AppendUint(pack.AppendFloat(appendEach(append(dst, typeScore), s.Board, s.Account, s.Name), s.Score), s.Mode)
}

func (c Call) append(dst []byte) []byte {
	dst = pack.AppendText(appendEach(append(dst, typeCall), c.Service, c.Path), c.Body)
	return payload.Append(appendEach(dst, c.IdempotencyKey, c.Reply.Command), c.Reply.With)
}

func (b Ban) append(dst []byte) []byte {
	return pack.AppendUint(appendEach(append(dst, typeBan), b.Account, b.Name, b.Reason), uint64(b.Until))
}

func (r Release) append(dst []byte) []byte {
	return pack.AppendText(appendEach(append(dst, typeRelease), r.Account, r.Name, r.Hold), r.Profile)
}

// Append appends the encoding of the standings.
func (s Standings) Append(dst []byte) []byte {
	dst = pack.AppendUint(pack.AppendTexts(dst, s.Names), len(s.Scores))
	for _, score := range s.Scores {
		dst = pack.AppendFloat(dst, score)
	}
	dst = pack.AppendUint(dst, len(s.Ranks))
	for _, account := range slices.Sorted(maps.Keys(s.Ranks)) {
		dst = pack.AppendUint(pack.AppendText(dst, account), s.Ranks[account])
	}
	return dst
}

// ReadStandings reads what Standings.Append wrote.
func ReadStandings(in *pack.Reader) Standings {
	s := Standings{Names: in.Texts(), Ranks: map[string]int{}}
	for range in.Items {
		s.Scores = append(s.Scores, in.Float())
	}
	for range in.Items {
		account := in.Text()
		s.Ranks[account] = int(in.Uint())
	}
	return s
}
