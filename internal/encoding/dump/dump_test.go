package dump

import (
	"encoding/json"
	"errors"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/ecs"
)

type Zoo struct {
	Mood    uint8   `net:"values=calm|wild"`
	Moods   []uint8 `net:"values=calm|wild"`
	Floats  []float32
	Double  float64
	Friend  ecs.Entity
	Friends []ecs.Entity
	Open    bool
	Count   int32
}

type Label struct{ Text, Secret string }

func spawn(t *testing.T, w *ecs.World, from *ecs.Template, values ...any) ecs.Entity {
	t.Helper()
	e, err := w.Spawn(from, values...)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func dumped(t *testing.T, w *ecs.World, sent func(ecs.Entity, *ecs.Component, *ecs.Field) bool) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, w, 60, sent); err != nil || !json.Valid([]byte(out.String())) {
		t.Fatalf("%v: %s", err, &out)
	}
	return out.String()
}

func TestPrintsEveryKindOfField(t *testing.T) {
	w := ecs.NewWorld(ecs.Config{})
	if got := dumped(t, w, nil); got != `{"tick": 60, "entities": []}`+"\n" {
		t.Errorf("got %s", got)
	}
	inf := float32(math.Inf(1))
	mage, err := w.DefineAsset("mage", "units", Zoo{})
	if err != nil {
		t.Fatal(err)
	}
	first, gone := spawn(t, w, nil), spawn(t, w, nil)
	spawn(t, w, mage, Label{Text: "<a&b>"}, Zoo{
		Mood: 1, Floats: []float32{0.1, 0, 1e6, 1e30, inf - inf, inf, -inf}, Double: 0.1234567890123,
		Friend: gone, Friends: []ecs.Entity{gone, first, ecs.None}, Open: true, Count: -3,
	})
	spawn(t, w, nil)
	w.Despawn(gone)
	want := `{"tick": 60, "entities": [
  {"id": 1, "store": "main", "asset": null, "components": {}},
  {"id": 3, "store": "units", "asset": "mage", "components": {"Label": {"text": "<a&b>", "secret": ""}, ` +
		`"Zoo": {"mood": "wild", "moods": [], "floats": [0.1, 0, 1000000, 1e+30, "NaN", "Infinity", "-Infinity"], ` +
		`"double": 0.1234567890123, "friend": null, "friends": [null, 1, null], "open": true, "count": -3}}},
  {"id": 4, "store": "main", "asset": null, "components": {}}
]}
`
	if got := dumped(t, w, nil); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestLeavesOutFieldsThatWereNotSent(t *testing.T) {
	w := ecs.NewWorld(ecs.Config{})
	mine := spawn(t, w, nil, Label{"a", "b"})
	spawn(t, w, nil, Label{"c", "d"})
	got := dumped(t, w, func(e ecs.Entity, _ *ecs.Component, f *ecs.Field) bool { return e == mine && f.Name == "secret" })
	if !strings.Contains(got, `"Label": {"secret": "b"}`) || !strings.Contains(got, `"Label": {}`) {
		t.Errorf("got %s", got)
	}
}

func TestAnyStringIsValidJSON(t *testing.T) {
	w := ecs.NewWorld(ecs.Config{})
	spawn(t, w, nil, Label{Text: "\"\\\n\x00\x1b\xffé"})
	got := dumped(t, w, nil)
	var back struct {
		Entities []struct{ Components map[string]Label }
	}
	if err := json.Unmarshal([]byte(got), &back); err != nil || back.Entities[0].Components["Label"].Text != "\"\\\n\x00\x1b\uFFFDé" {
		t.Errorf("got %s, %v", got, err)
	}
}

type brokenWriter struct{ offered int }

func (w *brokenWriter) Write(p []byte) (int, error) {
	w.offered += len(p)
	return 0, io.ErrClosedPipe
}

func TestStreamsAndStopsAtAWriteError(t *testing.T) {
	w := ecs.NewWorld(ecs.Config{})
	for range 5000 {
		spawn(t, w, nil)
	}
	var out brokenWriter
	if err := Write(&out, w, 0, nil); !errors.Is(err, io.ErrClosedPipe) || out.offered > 2*flushBytes {
		t.Errorf("got %v after %d bytes", err, out.offered)
	}
	if lines := strings.Count(dumped(t, w, nil), "\n"); lines != 5002 {
		t.Errorf("got %d lines", lines)
	}
}
