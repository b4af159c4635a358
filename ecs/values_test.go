package ecs_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
)

func TestABadValueChangesNothing(t *testing.T) {
	record := testkit.Must(ecs.SchemaOf[Everything]()).New()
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
		testkit.ErrorContains(t, record.Set(testkit.Must(record.Schema().Field(bad.field)), bad.value), bad.cause)
		expect(t, before, read(record))
	}
}

func TestListsAreEditedInPlace(t *testing.T) {
	record := testkit.Must(ecs.SchemaOf[Everything]()).New()
	field := testkit.Must(record.Schema().Field("ints"))
	list := record.List(field)
	ok(list.Insert(1, 5))
	ok(list.Set(2, 6))
	list.Delete(0)
	testkit.ErrorContains(t, list.Insert(0, "x"), "Everything.ints")
	expect(t, "true [5 6] [1 2]", panics(func() { ok(list.Insert(3, 1)) }), record.Get(field), record.Schema().New().Get(field))
}

func TestATallyFollowsAListOfStrings(t *testing.T) {
	record := testkit.Must(ecs.NewSchema("Book", ecs.Field{Name: "pages", Kind: ecs.String, List: true})).New()
	field, page, tally := record.Schema().Fields()[0], string(make([]byte, ecs.MaxStringBytes)), &ecs.Tally{}
	pages := func() ecs.List { return record.TalliedList(field, tally) }
	for i := range ecs.MaxListBytes / ecs.MaxStringBytes {
		ok(pages().Insert(i/2, page))
	}
	testkit.ErrorContains(t, pages().Insert(0, "x"), "at most 1048576 bytes, not 1048577")
	pages().Delete(3)
	ok(pages().Insert(0, "x"))
	ok(pages().Set(0, page))
	testkit.ErrorContains(t, pages().Clone().Insert(0, "x"), "not 1048577")
	(*ecs.At[[]string](record, field))[0] = ""
	ok(pages().Insert(0, page))
	ok(record.Set(field, []string{"ab", "c"}))
	expect(t, "35", pages().Bytes())
}

func TestARefusedEditChangesNothing(t *testing.T) {
	w, other := ecs.NewWorld(ecs.Config{MaxEntities: 2}), newWorld()
	e := testkit.Must(w.Spawn(nil))
	testkit.ErrorContains(t, w.Add(e, Position{}, 7), "named struct")
	testkit.ErrorContains(t, w.Add(e, Position{}, ecs.Patch{}), "this world")
	testkit.ErrorContains(t, w.Add(e, testkit.Must(define(other, "Tag").Patch(nil))), "this world")
	testkit.ErrorContains(t, errorOf(w.Spawn(testkit.Must(other.NewTemplate("")))), "another world")
	testkit.ErrorContains(t, errorOf(w.Spawn(nil, &Position{})), "named struct")
	testkit.ErrorContains(t, w.SpawnBatch(nil, 2, nil), "full")
	testkit.ErrorContains(t, w.SpawnBatch(nil, -1, nil), "cannot spawn")
	expect(t, "1 0 false", w.Len(), other.Len(), ecs.NewMap[Position](w).Has(e))
	testkit.Must(w.Spawn(nil))
	testkit.ErrorContains(t, errorOf(w.Spawn(nil)), "at most 2 entities")
}

func TestBadDeclarationsNameTheirCause(t *testing.T) {
	type Wide struct{ N int64 }
	type Misspelt struct {
		N float32 `net:"precison=1"`
	}
	testkit.ErrorContains(t, errorOf(ecs.SchemaOf[Wide]()), "Wide.N: a field cannot be int64")
	testkit.ErrorContains(t, errorOf(ecs.SchemaOf[Misspelt]()), "precision")
	for cause, fields := range map[string][]ecs.Field{
		"two fields":      {{Name: "a"}, {Name: "A"}},
		"with a digit":    {{Name: "1a"}},
		"the limit is 64": make([]ecs.Field, ecs.MaxFields+1),
		"an enum needs":   {{Name: "a", Kind: ecs.Enum}},
		"the default of":  {{Name: "a", Default: 1}},
	} {
		testkit.ErrorContains(t, errorOf(ecs.NewSchema("C", fields...)), cause)
	}
	w := newWorld()
	define(w, "Late", ecs.Field{Name: "count", Kind: ecs.Float})
	testkit.ErrorContains(t, errorOf(ecs.Register[Late](w)), "needs a field for Late.count")
}

func TestAMirrorTakesOnlySoundIDs(t *testing.T) {
	w := ecs.NewMirror(ecs.Config{MaxEntities: 10})
	store, e := w.Store("items"), ecs.MakeEntity(5, 9)
	ok(store.SpawnAs(e, nil))
	testkit.ErrorContains(t, store.SpawnAs(ecs.MakeEntity(5, 10), nil), "is alive")
	testkit.ErrorContains(t, store.SpawnAs(1<<20, nil), "not an id")
	testkit.ErrorContains(t, errorOf(w.Spawn(nil)), "mirrors")
	w.Despawn(e)
	ok(store.SpawnAs(e, nil))
	expect(t, "true 1", w.Alive(e), w.Len())
}

func TestValuesAndPatchesKeepTheirMeaningAcrossRedefine(t *testing.T) {
	w := newWorld()
	c := define(w, "C", ecs.Field{Name: "mood", Kind: ecs.Enum, Values: moods}, ecs.Field{Name: "a", Kind: ecs.Int}, ecs.Field{Name: "b", Kind: ecs.Float})
	patch := testkit.Must(c.Patch(ecs.Fields{"mood": "sad", "a": 3, "b": 0.5}))
	early := testkit.Must(w.Spawn(nil, patch))
	ok(w.Redefine(testkit.Must(ecs.NewSchema("C", ecs.Field{Name: "mood", Kind: ecs.Enum, Values: []string{"calm", "sad"}},
		ecs.Field{Name: "a", Kind: ecs.Double}, ecs.Field{Name: "b", Kind: ecs.Int, Default: 9}))))
	for _, e := range []ecs.Entity{early, testkit.Must(w.Spawn(nil, patch))} {
		expect(t, "map[a:3 b:9 mood:sad]", read(w.Get(e, c)))
	}
}

func TestCompanionsBringTheirOwn(t *testing.T) {
	w := newWorld()
	a, b, c := define(w, "A"), define(w, "B"), define(w, "C")
	a.Brings(b)
	b.Brings(c, a)
	patch := testkit.Must(a.Patch(nil))
	expect(t, "true 3", w.Has(testkit.Must(w.Spawn(nil, patch)), c), len(testkit.Must(w.NewTemplate("", patch)).Components()))
}

func TestAQueuedSpawnKeepsTheAssetAsItWas(t *testing.T) {
	w := newWorld()
	e := testkit.Must(w.Spawn(nil, Position{}))
	orc := testkit.Must(w.DefineAsset("orc", "", Health{5}))
	for range w.Query(ecs.Filter{}).Tables() {
		e = testkit.Must(w.Spawn(orc))
		testkit.Must(w.DefineAsset("orc", "", Position{}, Health{6}))
	}
	expect(t, "&{5} orc", ecs.NewMap[Health](w).Get(e), w.AssetOf(e).Name())
}

func TestWideQueriesLineUpTheirColumns(t *testing.T) {
	w := newWorld()
	testkit.Must(w.Spawn(nil, Position{1, 2}, Velocity{3, 4}, Health{5}, Late{Count: 6}))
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
		template := testkit.Must(w.NewTemplate("", testkit.Must(c.Patch(nil))))
		first, last := testkit.Must(w.Spawn(template)), testkit.Must(w.Spawn(template))
		ok(w.Get(last, c).Set(c.Schema().Fields()[size-1], false))
		ok(w.Add(first, Position{}))
		for i, f := range c.Schema().Fields() {
			expect(t, fmt.Sprint(true, i < size-1), w.Get(first, c).Get(f), w.Get(last, c).Get(f))
		}
	}
}
