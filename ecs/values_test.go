package ecs_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/ecs"
)

func TestABadValueChangesNothing(t *testing.T) {
	record := must(ecs.SchemaOf[Everything]()).New()
	before, long := fmt.Sprint(read(record)), strings.Repeat("x", ecs.MaxStringBytes)
	for _, bad := range []struct {
		field string
		value any
		cause string
	}{
		{"flag", 1, "Everything.flag: expected true or false, got the number 1"},
		{"int", 1.5, "whole number"},
		{"int", math.NaN(), "whole number"},
		{"int", int64(1) << 31, "out of range"},
		{"float", "1", "expected a number"},
		{"double", ecs.Entity(1), "got an entity"},
		{"text", long + "x", "at most 65536 bytes"},
		{"mood", "angy", "one of calm, angry, sad"},
		{"ref", 1, "expected an entity"},
		{"ints", []any{1, "two"}, "item 2"},
		{"ints", nil, "expected a list"},
		{"ints", make([]int, ecs.MaxListItems+1), "at most 65535 items"},
		{"texts", strings.Fields(strings.Repeat(long+" ", 17)), "at most 1048576 bytes"},
	} {
		expectError(t, record.Set(must(record.Schema().Field(bad.field)), bad.value), bad.cause)
		expect(t, before, read(record))
	}
}

func TestListsAreEditedInPlace(t *testing.T) {
	record := must(ecs.SchemaOf[Everything]()).New()
	field := must(record.Schema().Field("ints"))
	list := record.List(field)
	ok(list.Insert(1, 5))
	ok(list.Set(2, 6))
	list.Delete(0)
	expectError(t, list.Insert(0, "x"), "Everything.ints")
	expect(t, "true [5 6] [1 2]", panics(func() { ok(list.Insert(3, 1)) }), record.Get(field), record.Schema().New().Get(field))
}

func TestATallyFollowsAListOfStrings(t *testing.T) {
	record := must(ecs.NewSchema("Book", ecs.Field{Name: "pages", Kind: ecs.String, List: true})).New()
	field, page, tally := record.Schema().Fields()[0], string(make([]byte, ecs.MaxStringBytes)), &ecs.Tally{}
	pages := func() ecs.List { return record.TalliedList(field, tally) }
	for i := range ecs.MaxListBytes / ecs.MaxStringBytes {
		ok(pages().Insert(i/2, page))
	}
	expectError(t, pages().Insert(0, "x"), "at most 1048576 bytes, not 1048577")
	pages().Delete(3)
	ok(pages().Insert(0, "x"))
	ok(pages().Set(0, page))
	expectError(t, pages().Clone().Insert(0, "x"), "not 1048577")
	(*ecs.At[[]string](record, field))[0] = ""
	ok(pages().Insert(0, page))
	ok(record.Set(field, []string{"ab", "c"}))
	expect(t, "35", pages().Bytes())
}

func TestARefusedEditChangesNothing(t *testing.T) {
	w, other := ecs.NewWorld(ecs.Config{MaxEntities: 2}), newWorld()
	e := must(w.Spawn(nil))
	expectError(t, w.Add(e, Position{}, 7), "named struct")
	expectError(t, w.Add(e, Position{}, ecs.Patch{}), "this world")
	expectError(t, w.Add(e, must(define(other, "Tag").Patch(nil))), "this world")
	expectError(t, errorOf(w.Spawn(must(other.NewTemplate("")))), "another world")
	expectError(t, errorOf(w.Spawn(nil, &Position{})), "named struct")
	expectError(t, w.SpawnBatch(nil, 2, nil), "full")
	expectError(t, w.SpawnBatch(nil, -1, nil), "cannot spawn")
	expect(t, "1 0 false", w.Len(), other.Len(), ecs.NewMap[Position](w).Has(e))
	must(w.Spawn(nil))
	expectError(t, errorOf(w.Spawn(nil)), "at most 2 entities")
}

func TestBadDeclarationsNameTheirCause(t *testing.T) {
	type Wide struct{ N int64 }
	type Misspelt struct {
		N float32 `net:"precison=1"`
	}
	expectError(t, errorOf(ecs.SchemaOf[Wide]()), "Wide.N: a field cannot be int64")
	expectError(t, errorOf(ecs.SchemaOf[Misspelt]()), "precision")
	for cause, fields := range map[string][]ecs.Field{
		"two fields":      {{Name: "a"}, {Name: "A"}},
		"with a digit":    {{Name: "1a"}},
		"the limit is 64": make([]ecs.Field, ecs.MaxFields+1),
		"an enum needs":   {{Name: "a", Kind: ecs.Enum}},
		"the default of":  {{Name: "a", Default: 1}},
	} {
		expectError(t, errorOf(ecs.NewSchema("C", fields...)), cause)
	}
	w := newWorld()
	define(w, "Late", ecs.Field{Name: "count", Kind: ecs.Float})
	expectError(t, errorOf(ecs.Register[Late](w)), "needs a field for Late.count")
}

func TestAMirrorTakesOnlySoundIDs(t *testing.T) {
	w := ecs.NewMirror(ecs.Config{MaxEntities: 10})
	store, e := w.Store("items"), ecs.MakeEntity(5, 9)
	ok(store.SpawnAs(e, nil))
	expectError(t, store.SpawnAs(ecs.MakeEntity(5, 10), nil), "is alive")
	expectError(t, store.SpawnAs(1<<20, nil), "not an id")
	expectError(t, errorOf(w.Spawn(nil)), "mirrors")
	w.Despawn(e)
	ok(store.SpawnAs(e, nil))
	expect(t, "true 1", w.Alive(e), w.Len())
}

func TestValuesAndPatchesKeepTheirMeaningAcrossRedefine(t *testing.T) {
	w := newWorld()
	c := define(w, "C", ecs.Field{Name: "mood", Kind: ecs.Enum, Values: moods}, ecs.Field{Name: "a", Kind: ecs.Int}, ecs.Field{Name: "b", Kind: ecs.Float})
	patch := must(c.Patch(ecs.Fields{"mood": "sad", "a": 3, "b": 0.5}))
	early := must(w.Spawn(nil, patch))
	ok(w.Redefine(must(ecs.NewSchema("C", ecs.Field{Name: "mood", Kind: ecs.Enum, Values: []string{"calm", "sad"}},
		ecs.Field{Name: "a", Kind: ecs.Double}, ecs.Field{Name: "b", Kind: ecs.Int, Default: 9}))))
	for _, e := range []ecs.Entity{early, must(w.Spawn(nil, patch))} {
		expect(t, "map[a:3 b:9 mood:sad]", read(w.Get(e, c)))
	}
}

func TestCompanionsBringTheirOwn(t *testing.T) {
	w := newWorld()
	a, b, c := define(w, "A"), define(w, "B"), define(w, "C")
	a.Brings(b)
	b.Brings(c, a)
	patch := must(a.Patch(nil))
	expect(t, "true 3", w.Has(must(w.Spawn(nil, patch)), c), len(must(w.NewTemplate("", patch)).Components()))
}

func TestAQueuedSpawnKeepsTheAssetAsItWas(t *testing.T) {
	w := newWorld()
	e := must(w.Spawn(nil, Position{}))
	orc := must(w.DefineAsset("orc", "", Health{5}))
	for range w.Query(ecs.Filter{}).Tables() {
		e = must(w.Spawn(orc))
		must(w.DefineAsset("orc", "", Position{}, Health{6}))
	}
	expect(t, "&{5} orc", ecs.NewMap[Health](w).Get(e), w.AssetOf(e).Name())
}

func TestWideQueriesLineUpTheirColumns(t *testing.T) {
	w := newWorld()
	must(w.Spawn(nil, Position{1, 2}, Velocity{3, 4}, Health{5}, Late{Count: 6}))
	var got []any
	for _, row := range ecs.NewQuery3[Health, Position, Velocity](w).All() {
		got = append(got, *row.A, *row.B, *row.C)
	}
	for _, row := range ecs.NewQuery4[Velocity, Position, Late, Health](w).All() {
		got = append(got, *row.A, *row.B, *row.C, *row.D)
	}
	expect(t, "{5} {1 2} {3 4} {3 4} {1 2} {6 false} {5}", got...)
}

func TestRowsOfEverySmallSizeMoveWhole(t *testing.T) {
	for size := 1; size <= 20; size++ {
		w := newWorld()
		var fields []ecs.Field
		for i := range size {
			fields = append(fields, ecs.Field{Name: fmt.Sprint("f", i), Kind: ecs.Bool, Default: true})
		}
		c := define(w, "C", fields...)
		template := must(w.NewTemplate("", must(c.Patch(nil))))
		first, last := must(w.Spawn(template)), must(w.Spawn(template))
		ok(w.Get(last, c).Set(c.Schema().Fields()[size-1], false))
		ok(w.Add(first, Position{}))
		for i, f := range c.Schema().Fields() {
			expect(t, fmt.Sprint(true, i < size-1), w.Get(first, c).Get(f), w.Get(last, c).Get(f))
		}
	}
}
