package ecs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
)

type (
	Position struct{ X, Y float32 }
	Velocity struct{ X, Y float32 }
	Health   struct {
		Current int32 `net:"default=100"`
	}
	Bag struct {
		Label string
		Items []string
	}
	// Late is bound to a component that was declared with its fields in another order.
	Late struct {
		Count int32
		On    bool
	}
	Everything struct {
		Flag    bool
		Int     int32 `net:"default=7"`
		Float   float32
		Double  float64
		Text    string `net:"default=hi"`
		Mood    uint8  `net:"values=calm|angry|sad"`
		Ref     ecs.Entity
		Ints    []int32 `net:"default=1|2"`
		Flags   []bool
		Floats  []float32
		Doubles []float64
		Texts   []string
		Moods   []uint8 `net:"values=calm|angry|sad"`
		Refs    []ecs.Entity
	}
)

var moods = []string{"calm", "angry", "sad"}

func newWorld() *ecs.World { return ecs.NewWorld(ecs.Config{}) }

func ok(err error) {
	if err != nil {
		panic(err)
	}
}

func errorOf[T any](_ T, err error) error { return err }

func define(w *ecs.World, name string, fields ...ecs.Field) *ecs.Component {
	return testkit.Must(w.Define(testkit.Must(ecs.NewSchema(name, fields...))))
}

// expect compares values as they print.
func expect(t *testing.T, want string, got ...any) {
	t.Helper()
	if text := strings.TrimSpace(fmt.Sprintln(got...)); text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}

func panics(f func()) (panicked bool) {
	defer func() { panicked = recover() != nil }()
	f()
	return false
}
