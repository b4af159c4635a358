package systems

// This file encodes the values that both a saved state and a tick's inputs hold.

import (
	"encoding/binary"
	"math"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/encoding/payload"
)

// appendPayload appends a value that Go code has passed, or nil if package payload cannot copy it.
func appendPayload(dst []byte, value any) []byte {
	copied, _ := payload.CopyOfAnySize(value)
	return payload.Append(dst, copied)
}

func (q Request) append(dst []byte) []byte {
	return pack.AppendBool(pack.AppendUint(appendPayload(pack.AppendText(dst, q.Name), q.Params), q.Sequence), q.Reflex)
}

func readRequest(in *pack.Reader) Request {
	return Request{Name: in.Text(), Params: payload.ReadFields(in), Sequence: in.Uint(), Reflex: in.Bool()}
}

func appendFloats(dst []byte, numbers ...float32) []byte {
	for _, n := range numbers {
		dst = binary.LittleEndian.AppendUint32(dst, math.Float32bits(n))
	}
	return dst
}

func readFloat(in *pack.Reader) float32 {
	if b := in.Take(4); b != nil {
		return math.Float32frombits(binary.LittleEndian.Uint32(b))
	}
	return 0
}

func appendAgentInput(dst []byte, a components.AgentInput) []byte {
	dst = appendFloats(dst, a.MoveX, a.MoveY, a.Pitch, a.Yaw)
	return pack.AppendUint(pack.AppendUint(dst, uint32(a.Buttons)), uint32(a.Pressed))
}

func readAgentInput(in *pack.Reader) components.AgentInput {
	return components.AgentInput{
		MoveX: readFloat(in), MoveY: readFloat(in), Pitch: readFloat(in), Yaw: readFloat(in),
		Buttons: int32(in.Uint()), Pressed: int32(in.Uint()),
	}
}

func appendAim(dst []byte, a components.Aim) []byte {
	return pack.AppendUint(appendFloats(pack.AppendBool(dst, a.Active), a.X, a.Y, a.Z), a.Target)
}

func readAim(in *pack.Reader) components.Aim {
	return components.Aim{Active: in.Bool(), X: readFloat(in), Y: readFloat(in), Z: readFloat(in), Target: ecs.Entity(in.Uint())}
}
