package ecs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/ecs"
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

func must[T any](value T, err error) T {
	ok(err)
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func define(w *ecs.World, name string, fields ...ecs.Field) *ecs.Component {
	return must(w.Define(must(ecs.NewSchema(name, fields...))))
}

// expect compares values as they print.
func expect(t *testing.T, want string, got ...any) {
	t.Helper()
	if text := strings.TrimSpace(fmt.Sprintln(got...)); text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}

func expectError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v, want an error with %q", err, part)
	}
}

func panics(f func()) (panicked bool) {
	defer func() { panicked = recover() != nil }()
	f()
	return false
}
