package ecs

// The queries of typed.go, for three and four components.

import "iter"

// Query3 loops over the entities that have three components.
type Query3[A, B, C any] struct {
	*Query
	a Map[A]
	b Map[B]
	c Map[C]

	splitter splitter[Table3[A, B, C]]
}

// NewQuery3 registers its components if need be, and panics as NewMap does.
func NewQuery3[A, B, C any](w *World, terms ...Term) *Query3[A, B, C] {
	a, b, c := NewMap[A](w), NewMap[B](w), NewMap[C](w)
	return &Query3[A, B, C]{Query: w.typedQuery(terms, a.component, b.component, c.component), a: a, b: b, c: c}
}

// Tables loops table by table: the fastest way.
func (q *Query3[A, B, C]) Tables() iter.Seq[Table3[A, B, C]] { return q.eachTable }

func (q *Query3[A, B, C]) eachTable(yield func(Table3[A, B, C]) bool) {
	q.loop(func(t *Table) bool { return yield(q.typed(t.whole())) })
}

func (q *Query3[A, B, C]) typed(p Part) Table3[A, B, C] {
	return Table3[A, B, C]{p, q.a.rows(p), q.b.rows(p), q.c.rows(p)}
}

// Parallel is Query1.Parallel for three components.
func (q *Query3[A, B, C]) Parallel(body func(part Table3[A, B, C])) { q.splitter.run(q.Query, q, body) }

// All loops entity by entity: the shortest way.
func (q *Query3[A, B, C]) All() iter.Seq2[Entity, Row3[A, B, C]] { return q.eachEntity }

func (q *Query3[A, B, C]) eachEntity(yield func(Entity, Row3[A, B, C]) bool) {
	q.eachTable(func(t Table3[A, B, C]) bool {
		a, b, c := t.Columns()
		for i, e := range t.Entities()[:len(a)] {
			if !yield(e, Row3[A, B, C]{&a[i], &b[i], &c[i]}) {
				return false
			}
		}
		return true
	})
}

// Table3 is a table of a Query3, or a part of one. It is valid during its loop.
type Table3[A, B, C any] struct {
	Part
	a []A
	b []B
	c []C
}

// Columns returns the table's components as slices of one length.
func (t Table3[A, B, C]) Columns() ([]A, []B, []C) {
	return t.a, t.b[:len(t.a)], t.c[:len(t.a)]
}

// Row3 points to the components of one entity.
type Row3[A, B, C any] struct {
	A *A
	B *B
	C *C
}

// All loops over the table entity by entity, nearly as fast as over its columns.
func (t Table3[A, B, C]) All() iter.Seq2[Entity, Row3[A, B, C]] {
	return func(yield func(Entity, Row3[A, B, C]) bool) {
		a, b, c := t.Columns()
		for i, e := range t.Entities()[:len(a)] {
			if !yield(e, Row3[A, B, C]{&a[i], &b[i], &c[i]}) {
				return
			}
		}
	}
}

// Query4 loops over the entities that have four components.
type Query4[A, B, C, D any] struct {
	*Query
	a Map[A]
	b Map[B]
	c Map[C]
	d Map[D]

	splitter splitter[Table4[A, B, C, D]]
}

// NewQuery4 registers its components if need be, and panics as NewMap does.
func NewQuery4[A, B, C, D any](w *World, terms ...Term) *Query4[A, B, C, D] {
	a, b, c, d := NewMap[A](w), NewMap[B](w), NewMap[C](w), NewMap[D](w)
	return &Query4[A, B, C, D]{Query: w.typedQuery(terms, a.component, b.component, c.component, d.component), a: a, b: b, c: c, d: d}
}

// Tables loops table by table: the fastest way.
func (q *Query4[A, B, C, D]) Tables() iter.Seq[Table4[A, B, C, D]] { return q.eachTable }

func (q *Query4[A, B, C, D]) eachTable(yield func(Table4[A, B, C, D]) bool) {
	q.loop(func(t *Table) bool { return yield(q.typed(t.whole())) })
}

func (q *Query4[A, B, C, D]) typed(p Part) Table4[A, B, C, D] {
	return Table4[A, B, C, D]{p, q.a.rows(p), q.b.rows(p), q.c.rows(p), q.d.rows(p)}
}

// Parallel is Query1.Parallel for four components.
func (q *Query4[A, B, C, D]) Parallel(body func(part Table4[A, B, C, D])) {
	q.splitter.run(q.Query, q, body)
}

// All loops entity by entity: the shortest way.
func (q *Query4[A, B, C, D]) All() iter.Seq2[Entity, Row4[A, B, C, D]] { return q.eachEntity }

func (q *Query4[A, B, C, D]) eachEntity(yield func(Entity, Row4[A, B, C, D]) bool) {
	q.eachTable(func(t Table4[A, B, C, D]) bool {
		a, b, c, d := t.Columns()
		for i, e := range t.Entities()[:len(a)] {
			if !yield(e, Row4[A, B, C, D]{&a[i], &b[i], &c[i], &d[i]}) {
				return false
			}
		}
		return true
	})
}

// Table4 is a table of a Query4, or a part of one. It is valid during its loop.
type Table4[A, B, C, D any] struct {
	Part
	a []A
	b []B
	c []C
	d []D
}

// Columns returns the table's components as slices of one length.
func (t Table4[A, B, C, D]) Columns() ([]A, []B, []C, []D) {
	return t.a, t.b[:len(t.a)], t.c[:len(t.a)], t.d[:len(t.a)]
}

// Row4 points to the components of one entity.
type Row4[A, B, C, D any] struct {
	A *A
	B *B
	C *C
	D *D
}

// All loops over the table entity by entity, nearly as fast as over its columns.
func (t Table4[A, B, C, D]) All() iter.Seq2[Entity, Row4[A, B, C, D]] {
	return func(yield func(Entity, Row4[A, B, C, D]) bool) {
		a, b, c, d := t.Columns()
		for i, e := range t.Entities()[:len(a)] {
			if !yield(e, Row4[A, B, C, D]{&a[i], &b[i], &c[i], &d[i]}) {
				return
			}
		}
	}
}
