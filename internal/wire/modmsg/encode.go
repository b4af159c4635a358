package modmsg

import (
	"strconv"
	"strings"
)

// A message's data is the list of its fields. A Table is the exception: its data is the table itself, and its
// Instance follows tablePrefix in the topic. A list around the table would use up one of the levels of nesting that
// scripts are promised.
const tablePrefix = "table "

// Encode returns the topic and the data of a message.
func Encode(m Message) (topic string, data any) { return m.encode() }

func (m Start) encode() (string, any) {
	return "start", []any{float64(m.Instance), m.Name, m.Source, m.Config}
}

func (Stop) encode() (string, any) { return "stop", []any{} }

func (m Input) encode() (string, any) {
	return "input", []any{m.MoveX, m.MoveY, m.Pitch, m.Yaw, float64(m.Buttons), float64(m.Pressed)}
}

func (m Fetch) encode() (string, any) { return "fetch", []any{m.Hash, float64(m.Offset)} }

func (m Table) encode() (string, any) {
	return tablePrefix + strconv.FormatUint(uint64(m.Instance), 10), m.Data
}

func (m Offer) encode() (string, any) {
	modules := make([]any, len(m.Modules))
	for i, o := range m.Modules {
		modules[i] = []any{o.Name, o.Hash, float64(o.Size), o.Reflex}
	}
	return "offer", []any{cut(m.Game), m.Plane, m.Uploads, modules}
}

func (m Started) encode() (string, any) { return "started", []any{float64(m.Instance)} }

func (m Refused) encode() (string, any) { return "refused", []any{float64(m.Instance), cut(m.Reason)} }

func (m Stopped) encode() (string, any) { return "stopped", []any{float64(m.Instance), cut(m.Reason)} }

func (m Console) encode() (string, any) { return "console", []any{cut(m.Line)} }

func (m Chunk) encode() (string, any) {
	return "chunk", []any{m.Hash, float64(m.Offset), string(m.Bytes)}
}

func cut(text string) string {
	if len(text) <= MaxText {
		return text
	}
	return strings.ToValidUTF8(text[:MaxText], "")
}
