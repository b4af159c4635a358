package delta

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
)

// trip writes a body and reads it back, and returns its length.
func trip(t *testing.T, write func(*Writer), read func(*Reader)) int {
	t.Helper()
	var w Writer
	var r Reader
	write(&w)
	body := w.Finish(nil)
	r.Start(body)
	if read(&r); r.Finish() != nil {
		t.Fatal(r.Err())
	}
	return len(body)
}

func same[T comparable](t *testing.T, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func TestNumbersAndTextsSurviveTheTrip(t *testing.T) {
	for shift := range 65 {
		n := uint64(math.MaxUint64) >> shift
		trip(t, func(w *Writer) { w.Number(n); w.Text("é"); w.Number(n + 1) }, func(r *Reader) {
			same(t, []any{r.Number(), r.Text(), r.Number()}, []any{n, "é", n + 1})
		})
	}
}

func TestColumnsOfAnyLengthAndWidthSurviveTheTrip(t *testing.T) {
	random := seeded()
	for _, n := range []int{0, 1, 2, 3, 100, BlockSize, BlockSize + 2, 3000} {
		for shift := range 33 {
			values := make([]uint32, n)
			for i := range values {
				if values[i] = random.Uint32() >> shift; shift%3 == 0 && random.IntN(50) == 0 {
					values[i] = math.MaxUint32
				}
			}
			trip(t, func(w *Writer) { w.Column(values) }, func(r *Reader) { same(t, r.Column(nil, n), values) })
		}
	}
}

func TestEverySmallRowSetSurvivesTheTrip(t *testing.T) {
	for total := range 9 {
		for mask := range 1 << total {
			var rows []uint32
			for row := range uint32(total) {
				if mask>>row&1 == 1 {
					rows = append(rows, row)
				}
			}
			trip(t, func(w *Writer) { w.Rows(rows, total) }, func(r *Reader) { same(t, r.Rows(nil, total), rows) })
		}
	}
}

func TestALaneFollowsStepsJumpsAndExactValuesWithoutDrift(t *testing.T) {
	random, scale := seeded(), scaleOf(&ecs.Field{Precision: 0.01})
	odd := []float32{float32(math.NaN()), float32(math.Inf(1)), 3e38, 0, 327.66, 327.67, -327.67, 1e7, -1e7}
	const n = 40
	values, server, client, rows := make([]float32, n), make([]Cell, n), make([]Cell, n), make([]uint32, n)
	for range 500 {
		for i := range values {
			if values[i] += 0.013 * float32(i); random.IntN(20) == 0 {
				values[i] = odd[random.IntN(len(odd))]
			}
			server[i], rows[i] = server[i].Advance(scale.FloatCell(values[i])), uint32(i)
		}
		trip(t, func(w *Writer) { w.Lane(server) }, func(r *Reader) { r.Lane(client, rows) })
		for i, want := range values {
			got := scale.Float(client[i])
			near := math.Abs(float64(got-want)) <= 0.005+0x1p-23*math.Abs(float64(want))
			if !near && math.Float32bits(got) != math.Float32bits(want) || client[i].State() != server[i].State() {
				t.Fatalf("%v arrived as %v, in the cell %v for %v", want, got, client[i], server[i])
			}
		}
	}
}

func editTrip(t *testing.T, s *Series, old, now Sequence) int {
	t.Helper()
	var edit Edit
	var got Sequence
	s.Diff(&edit, &old, &now)
	size := trip(t, func(w *Writer) { w.Edit(s, &edit) }, func(r *Reader) { r.Edit(s, &got, &old) })
	same(t, got.Words, now.Words)
	same(t, got.Texts, now.Texts)
	return size
}

func listOf(kind ecs.Kind) *Series { return &Series{Field: &ecs.Field{Kind: kind, List: true}} }

func TestRandomListEditsSurviveTheTrip(t *testing.T) {
	random := seeded()
	var words, texts Sequence
	for range 3000 {
		now := slices.Clone(words.Words)
		for range random.IntN(8) {
			at := random.IntN(len(now) + 1)
			fresh := []uint64{random.Uint64N(3), random.Uint64N(3), random.Uint64()}
			now = slices.Replace(now, at, min(at+random.IntN(4+len(now)/40), len(now)), fresh[:random.IntN(4)]...)
		}
		var nowTexts []string
		for _, word := range now {
			nowTexts = append(nowTexts, "abc"[:word%4])
		}
		editTrip(t, listOf(ecs.Double), words, Sequence{Words: now})
		editTrip(t, listOf(ecs.String), texts, Sequence{Texts: nowTexts})
		words.Words, texts.Texts = now, nowTexts
	}
}

func TestAMovingSnakeCostsTheSameAtAnyLength(t *testing.T) {
	var sizes []int
	for _, length := range []int{20, 1000, 60000} {
		var path []uint64
		for i := range uint64(length/2 + 1) {
			path = append(path, 1000+i, 7)
		}
		front, back := Sequence{Words: path[:length]}, Sequence{Words: path[2:]}
		sizes = append(sizes, editTrip(t, listOf(ecs.Int), front, back), editTrip(t, listOf(ecs.Int), back, front))
	}
	same(t, sizes[2:], sizes[:4])
	if slices.Max(sizes) > 8 {
		t.Errorf("a step takes %v bytes", sizes)
	}
}

func FuzzReader(f *testing.F) {
	f.Add([]byte{0, 0xff, 0x55, 0xa0, 0x13, 0x77}, uint16(9))
	f.Add([]byte{2, 'h', 'i', 0x4a, 0x9c, 0xff, 0xff}, uint16(2000))
	f.Fuzz(func(t *testing.T, body []byte, total uint16) {
		var r Reader
		n := int(total) % (2 * BlockSize)
		r.Start(body)
		rows := r.Rows(nil, n)
		if !slices.IsSorted(rows) || len(rows) > 0 && int(rows[len(rows)-1]) >= n {
			t.Fatalf("the rows %v are not a subset of %d", rows, n)
		}
		r.Lane(make([]Cell, n), rows[:min(len(rows), BlockSize)])
		for _, kind := range []ecs.Kind{ecs.Int, ecs.String} {
			var got Sequence
			r.Start(body)
			r.Edit(listOf(kind), &got, &Sequence{make([]uint64, n), make([]string, n)})
			if items := len(got.Words) + len(got.Texts); items > n+16*len(body) {
				t.Fatalf("%d bytes made %d items out of %d", len(body), items, n)
			}
		}
		r.Baseline(&Channel{Lanes: 2, Series: []Series{*listOf(ecs.Ref)}})
		same(t, []int{len(r.Column(nil, n))}, []int{n})
		if err := r.Finish(); err != nil && !errors.Is(err, wire.ErrMalformed) {
			t.Fatal(err)
		}
	})
}
