package wire

import (
	"bytes"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/internal/testkit"
)

var (
	sampleValue = map[string]any{
		"list": []any{nil, true, false, -3.0, 0.5, float64(1 << 53), 1e300, math.Inf(-1), "é", ecs.Entity(1 << 40), []any{}},
		"map":  map[any]any{1.0: "one", true: map[string]any{}, "k": 2.0},
	}
	sampleHello   = Hello{Features, "room", "name", "token", sampleValue, "resume", 1 << 32, 77, true, "secret", "ticket"}
	sampleNodes   = Nodes{[]string{"a.example:4433", "[::1]:1"}}
	sampleWelcome = Welcome{Features, "room", 1 << 30, "resume", true, 1<<32 + 1, 30, Limits{1, 2, 3, MaxSetting}, 77, 1 << 63, &Rollback{1 << 40, 141}, 77, "kind", []string{"Monster"}}
	sampleCommand = Command{1 << 32, "move", sampleValue}
	sampleAck     = Ack{1<<64 - 1}
	sampleClose   = Close{CloseTransfer, "why", "room", "ticket"}
	sampleHeader  = Header{true, true, 1 << 32, []Refusal{{1 << 16, "no"}}, 7, true, 0xDEADBEEF, Timing{Stamp: 7, Slack: -3e6, RoundTrip: 15e7, Period: 4e7, Late: 2, Override: &Override{Look: true, Buttons: -1}, WantsDrawn: true, Owed: &Presses{-1, 2}},
		[]Effect{{"rule", 1, 2, 3, 4, 0}, {Rule: "other", By: 5}}}
	sampleNote = payload.Notification{Name: "boom", Entity: 9, Data: sampleValue}
	sampleBody = bytes.Repeat([]byte("body"), 100)
)

func malformed(t testing.TB, err error, cause string) {
	t.Helper()
	if !errors.Is(err, ErrMalformed) || !strings.Contains(err.Error(), cause) {
		t.Fatalf("got %v, want a malformed frame and %q", err, cause)
	}
}

type message interface{ Append([]byte) []byte }

func roundTrip[M message](t *testing.T, m M, parse func([]byte) (M, error)) {
	t.Helper()
	frame := m.Append(nil)
	got, err := parse(frame)
	testkit.DeepEqual(t, []any{got, err}, []any{m, nil})
	for end := range frame {
		_, err := parse(frame[:end])
		malformed(t, err, "")
	}
}

func TestMessagesSurviveTheTripAndNotTruncation(t *testing.T) {
	roundTrip(t, sampleHello, ParseHello)
	roundTrip(t, sampleWelcome, ParseWelcome)
	roundTrip(t, sampleCommand, ParseCommand)
	roundTrip(t, sampleAck, ParseAck)
	roundTrip(t, sampleClose, ParseClose)
	roundTrip(t, sampleNodes, ParseNodes)
}

func TestAHelloMayGrowButNotChangeVersion(t *testing.T) {
	got, err := ParseHello(append(sampleHello.Append(nil), 1, 2, 3))
	testkit.DeepEqual(t, []any{got, err}, []any{sampleHello, nil})
	_, err = ParseHello([]byte{byte(TypeHello), 2})
	testkit.DeepEqual[error](t, err, VersionError{2})
}

func sampleCatalog(t testing.TB) Catalog {
	mood := ecs.Field{Name: "mood", Kind: ecs.Enum, Values: []string{"calm", "angry"}, Send: ecs.SendTeam}
	schema, err := ecs.NewSchema("Mind", mood, ecs.Field{Name: "path", Kind: ecs.Float, List: true, Precision: 0.5})
	testkit.DeepEqual(t, err, nil)
	return Catalog{100, []*ecs.Schema{schema}, []CommandSpec{{"feel", []ParamSpec{{mood, -1, math.Inf(1), 4, true, true}}}}}
}

func sampleKeyframe(t testing.TB) []byte {
	var packer Packer
	frame := AppendKeyframe(nil, 5, 1<<32, sampleCatalog(t).Block())
	frame = sampleHeader.Append(frame, packer.AppendBlock(nil, AppendNotification(nil, sampleNote), false))
	frame = AppendSection(frame, math.MaxUint32, SectionOpen, packer.AppendBlock(nil, sampleBody, true))
	return AppendSection(frame, 2, SectionClose, nil)
}

func TestAKeyframeSurvivesTheTrip(t *testing.T) {
	var b Batch
	testkit.DeepEqual(t, b.Parse(sampleKeyframe(t)), nil)
	want := sampleCatalog(t)
	testkit.DeepEqual(t, []any{b.Epoch, b.Tick, b.Header, b.Notifications}, []any{uint64(5), uint64(1 << 32), sampleHeader, []payload.Notification{sampleNote}})
	testkit.DeepEqual(t, b.Sections, []Section{{math.MaxUint32, SectionOpen, sampleBody}, {2, SectionClose, nil}})
	testkit.DeepEqual(t, []any{b.Catalog.MaxEntities, b.Catalog.Commands, b.Catalog.Components[0].Equal(want.Components[0])}, []any{100, want.Commands, true})
}

func TestABlockIsCompressedOnlyIfThatShrinksIt(t *testing.T) {
	varied := make([]byte, 200)
	for i := range varied {
		varied[i] = byte(i)
	}
	var packer Packer
	testkit.DeepEqual(t, packer.AppendBlock(nil, varied, true)[2:], varied)
	testkit.DeepEqual(t, len(packer.AppendBlock(nil, sampleBody, true)) < len(sampleBody)/4, true)
}

func TestNumbersFromThePeerAreCheckedBeforeTheySizeAnything(t *testing.T) {
	huge, batch := pack.AppendUint(nil, uint64(1<<60)), byte(TypeBatch)
	command := []byte{byte(TypeCommand), 1, 0}
	const tagNil, tagString, tagList, tagMap = 0, 5, 7, 8
	for cause, value := range map[string][]byte{
		"cut short": append([]byte{tagString}, huge...),
		"a count":   append([]byte{tagList}, huge...),
		"nested":    bytes.Repeat([]byte{tagList, 1}, 1000),
		"a key":     {tagMap, 1, tagList, 0, tagNil},
	} {
		_, err := ParseCommand(append(command, value...))
		malformed(t, err, cause)
	}
	for cause, frame := range map[string][]byte{
		"a count":     append([]byte{batch, flagRefusals}, huge...),
		"claim to be": append(pack.AppendUint([]byte{batch, 0, 0, 3}, 1<<29), 0),
		"components":  AppendKeyframe(nil, 0, 0, new(Packer).AppendBlock(nil, append([]byte{1}, huge...), false)),
		"its tick":    append(AppendKeyframe(nil, 0, 1<<64-1, sampleCatalog(t).Block()), 0),
	} {
		malformed(t, new(Batch).Parse(frame), cause)
	}
	malformed(t, (&Batch{MaxUnpacked: len(sampleBody) - 1}).Parse(sampleKeyframe(t)), "claim to be")
}

// fuzzMessage checks that whatever parses is written back in a form that is stable.
func fuzzMessage[M message](f *testing.F, sample M, parse func([]byte) (M, error)) {
	f.Add(sample.Append(nil))
	f.Fuzz(func(t *testing.T, frame []byte) {
		if m, err := parse(frame); err == nil {
			again, err := parse(m.Append(nil))
			testkit.DeepEqual(t, []any{again.Append(nil), err}, []any{m.Append(nil), nil})
		}
	})
}

func FuzzParseHello(f *testing.F)   { fuzzMessage(f, sampleHello, ParseHello) }
func FuzzParseWelcome(f *testing.F) { fuzzMessage(f, sampleWelcome, ParseWelcome) }
func FuzzParseCommand(f *testing.F) { fuzzMessage(f, sampleCommand, ParseCommand) }
func FuzzParseAck(f *testing.F)     { fuzzMessage(f, sampleAck, ParseAck) }
func FuzzParseHeard(f *testing.F)   { fuzzMessage(f, Heard{1 << 40}, ParseHeard) }
func FuzzParseMessage(f *testing.F) {
	fuzzMessage(f, Message{7, "topic", []any{1.5, "x"}}, ParseMessage)
}
func FuzzParseClose(f *testing.F) { fuzzMessage(f, sampleClose, ParseClose) }
func FuzzParseNodes(f *testing.F) { fuzzMessage(f, sampleNodes, ParseNodes) }

func FuzzParseBatch(f *testing.F) {
	f.Add(sampleKeyframe(f))
	f.Add(sampleHeader.Append(AppendBatch(nil), nil))
	f.Fuzz(func(t *testing.T, frame []byte) {
		if err := new(Batch).Parse(frame); err != nil {
			malformed(t, err, "")
		}
	})
}
