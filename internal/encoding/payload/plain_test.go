package payload

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/ecs"
)

func TestCopyMakesPlainValuesThatShareNothing(t *testing.T) {
	list := []any{1, "a", ecs.Entity(7), ecs.None}
	got, err := Copy(map[string]any{"list": list, "byNumber": map[int8]bool{2: true}})
	clear(list)
	want := map[string]any{"list": []any{1.0, "a", ecs.Entity(7), nil}, "byNumber": map[any]any{2.0: true}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestCopyRefusesWhatIsNotPlain(t *testing.T) {
	cycle := []any{nil}
	cycle[0] = cycle
	for cause, value := range map[string]any{
		"contains itself": cycle,
		"larger than":     strings.Repeat("x", MaxBytes),
		"holds a func":    []any{func() {}},
		"has a key":       map[float64]int{math.NaN(): 1},
	} {
		if _, err := Copy(value); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestMaskHidesEntitiesInACopy(t *testing.T) {
	value := map[string]any{"a": []any{ecs.Entity(1), ecs.Entity(2)}, "b": map[any]any{true: ecs.Entity(3)}}
	masked := Mask(value, func(e ecs.Entity) bool { return e == 2 })
	if kept, all := AppendEntities(nil, masked), AppendEntities(nil, value); !slices.Equal(kept, []ecs.Entity{2}) || len(all) != 3 {
		t.Errorf("the copy names %v, and the original %v", kept, all)
	}
}

func TestAdoptGivesWhatCopyGives(t *testing.T) {
	nested := func(depth int) (value any) {
		for range depth {
			value = map[string]any{"in": value}
		}
		return value
	}
	text := func(bytes int) any { return map[string]any{"k": strings.Repeat("x", bytes)} }
	const most = MaxBytes - 3*valueBytes - len("k")
	for i, value := range []any{
		nil, []any{1.0, true, "a", ecs.Entity(7)}, []any{ecs.None, 1}, []any(nil), map[any]any{"a": 1.0},
		nested(MaxDepth), nested(MaxDepth + 1), text(most), text(most + 1),
	} {
		want, wantErr := Copy(value)
		if got, err := Adopt(value); !reflect.DeepEqual(got, want) || (err == nil) != (wantErr == nil) {
			t.Errorf("value %d differs; the errors are %v and %v", i, err, wantErr)
		}
	}
}
