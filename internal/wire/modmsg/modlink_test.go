package modmsg

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/internal/wire"
)

var (
	hash = strings.Repeat("0f", 32)
	up   = []Message{
		Start{1, "aim", "x = 1", map[string]any{"on": true, "n": 2.0, "c": map[string]any{"r": 1.0, "g": 0.0, "b": 0.0, "a": 1.0}}},
		Start{2, "aim", "", map[string]any{}}, Stop{}, Input{1, -1, 10, 350, math.MaxUint32, 1}, Fetch{hash, 7},
	}
	down = []Message{
		Offer{"game", "xy", "listed", []Offered{{"aim", hash, 9, true}}}, Offer{"game", "xz", "off", nil},
		Started{1}, Refused{2, "no"}, Stopped{3, "memory"}, Console{"line"}, Chunk{hash, 4, []byte{0, 0xff}},
	}
)

func frame(t testing.TB, m Message) []byte {
	topic, data := Encode(m)
	data, err := payload.Copy(data)
	if err != nil {
		t.Fatal(err)
	}
	return wire.Message{Sequence: 1, Topic: topic, Data: data}.Append(nil)
}

func carry(t *testing.T, m Message, parse func(string, any) (Message, error)) (Message, error) {
	arrived, err := wire.ParseMessage(frame(t, m))
	if err != nil {
		t.Fatal(err)
	}
	return parse(arrived.Topic, arrived.Data)
}

func TestMessagesArriveInTheirOwnDirectionOnly(t *testing.T) {
	try := func(messages []Message, right, wrong func(string, any) (Message, error)) {
		for _, m := range messages {
			if got, err := carry(t, m, right); !reflect.DeepEqual(got, m) {
				t.Errorf("%#v arrived as %#v, %v", m, got, err)
			}
			if _, err := carry(t, m, wrong); !errors.Is(err, ErrMalformed) {
				t.Errorf("%#v went the wrong way: %v", m, err)
			}
		}
	}
	try(up, ParseUp, ParseDown)
	try(down, ParseDown, ParseUp)
}

func TestATableMayNestAsDeepAsAnyPlainValue(t *testing.T) {
	var data any = 1.0
	for range payload.MaxDepth {
		data = []any{data}
	}
	for _, parse := range []func(string, any) (Message, error){ParseUp, ParseDown} {
		if got, err := carry(t, Table{7, data}, parse); !reflect.DeepEqual(got, Table{7, data}) {
			t.Errorf("got %v, %v", got, err)
		}
	}
}

func TestTheEdgesOfTheLimitsArrive(t *testing.T) {
	if _, err := carry(t, Start{Name: "m", Source: strings.Repeat("x", MaxSource)}, ParseUp); err != nil {
		t.Error(err)
	}
	got, err := carry(t, Console{"x" + strings.Repeat("é", MaxText)}, ParseDown)
	if got != (Console{"x" + strings.Repeat("é", MaxText/2-1)}) {
		t.Errorf("a long line was not cut between characters: %v", err)
	}
}

func TestUnfitFieldsAreRefused(t *testing.T) {
	none := map[string]any{}
	for want, m := range map[string]wire.Message{
		"not a list":           {Topic: "stop"},
		"too long":             {Topic: "stop", Data: []any{1.0}},
		"offset is missing":    {Topic: "fetch", Data: []any{hash}},
		"offset is not a whol": {Topic: "fetch", Data: []any{hash, -1.0}},
		"hash is not":          {Topic: "fetch", Data: []any{"../x", 0.0}},
		"moveX is not finite":  {Topic: "input", Data: []any{math.NaN()}},
		"has the wrong type":   {Topic: "start", Data: []any{"1"}},
		"instance is not a wh": {Topic: "start", Data: []any{0.5}},
		"not printable":        {Topic: "start", Data: []any{1.0, "a\nb", "", none}},
		"the limit is 262144":  {Topic: "start", Data: []any{1.0, "a", strings.Repeat("x", MaxSource+1), none}},
		"no setting can have":  {Topic: "start", Data: []any{1.0, "a", "", map[string]any{"k": "text"}}},
		"32 bits":              {Topic: "table 4294967296", Data: none},
		"not a table":          {Topic: "table 1", Data: 1.0},
		"names an entity":      {Topic: "table 1", Data: []any{ecs.Entity(1)}},
	} {
		if _, err := ParseUp(m.Topic, m.Data); !errors.Is(err, ErrMalformed) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, m := range append(up, down...) {
		f.Add(frame(f, m))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		arrived, err := wire.ParseMessage(data)
		if err != nil {
			return
		}
		for _, parse := range []func(string, any) (Message, error){ParseUp, ParseDown} {
			m, err := parse(arrived.Topic, arrived.Data)
			if _, isTable := m.(Table); err != nil || isTable { // a table may hold NaN
				continue
			}
			if again, err := carry(t, m, parse); !reflect.DeepEqual(again, m) {
				t.Fatalf("%#v arrived as %#v, %v", m, again, err)
			}
		}
	})
}
