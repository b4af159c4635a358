package modmsg

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tickwire/tickwire/internal/encoding/payload"
)

// ErrMalformed is wrapped by every error of ParseUp and ParseDown.
var ErrMalformed = errors.New("malformed message")

// ParseUp reads a client's message: a Start, Stop, Input, Fetch or Table.
func ParseUp(topic string, data any) (Message, error) { return parse(topic, data, readUp) }

// ParseDown reads a server's message: an Offer, Started, Refused, Stopped, Console,
// Chunk or Table.
func ParseDown(topic string, data any) (Message, error) { return parse(topic, data, readDown) }

func parse(topic string, data any, read func(topic string, f *fields) Message) (m Message, err error) {
	if instance, ok := strings.CutPrefix(topic, tablePrefix); ok {
		m, err = parseTable(instance, data)
	} else {
		f := fieldsOf(data)
		if m, err = read(topic, f), f.end(); m == nil {
			err = errors.New("this side takes no such message")
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%w %.40q: %w", ErrMalformed, topic, err)
	}
	return m, nil
}

func readUp(topic string, f *fields) Message {
	switch topic {
	case "start":
		return Start{f.uint32("instance"), f.name(), f.text("source", MaxSource), f.config()}
	case "stop":
		return Stop{}
	case "input":
		return Input{f.number("moveX"), f.number("moveY"), f.number("pitch"), f.number("yaw"), f.uint32("buttons"), f.uint32("pressed")}
	case "fetch":
		return Fetch{f.hash(), f.size("offset")}
	}
	return nil
}

func readDown(topic string, f *fields) Message {
	switch topic {
	case "offer":
		return Offer{f.text("game", MaxText), f.choice("plane", "xy", "xz"), f.choice("uploads", "listed", "any", "off"), f.modules()}
	case "started":
		return Started{f.uint32("instance")}
	case "refused":
		return Refused{f.uint32("instance"), f.text("reason", MaxText)}
	case "stopped":
		return Stopped{f.uint32("instance"), f.text("reason", MaxText)}
	case "console":
		return Console{f.text("line", MaxText)}
	case "chunk":
		return Chunk{f.hash(), f.size("offset"), []byte(f.text("bytes", MaxChunkBytes))}
	}
	return nil
}

func parseTable(digits string, data any) (Message, error) {
	instance, err := strconv.ParseUint(digits, 10, 32)
	if err != nil || strconv.FormatUint(instance, 10) != digits {
		return nil, errors.New("the instance is not a number of 32 bits")
	}
	switch data.(type) {
	case []any, map[string]any, map[any]any:
	default:
		return nil, errors.New("the data is not a table")
	}
	if len(payload.AppendEntities(nil, data)) > 0 {
		return nil, errors.New("the table names an entity")
	}
	return Table{uint32(instance), data}, nil
}
