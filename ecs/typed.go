package ecs

// Go has no variadic type parameters, so each number of components has its own
// query. They differ in nothing else. Their loops are small enough to be inlined
// into the caller's, which is what makes All nearly as fast as Tables.

import "iter"

// Query1 loops over the entities that have one component.
type Query1[A any] struct {
	*Query
	a Map[A]
}

// NewQuery1 registers its components if need be, and panics as NewMap does.
func NewQuery1[A any](w *World, terms ...Term) *Query1[A] {
	a := NewMap[A](w)
	return &Query1[A]{w.typedQuery(terms, a.component), a}
}

// Table1 is a table of a Query1.
type Table1[A any] struct {
	*Table
	query *Query1[A]
}

// Columns returns the table's components as a slice.
func (t Table1[A]) Columns() []A {
	return t.query.a.Column(t.Table)
}

// Tables loops table by table: the fastest way.
func (q *Query1[A]) Tables() iter.Seq[Table1[A]] {
	return func(yield func(Table1[A]) bool) {
		q.loop(func(t *Table) bool { return yield(Table1[A]{t, q}) })
	}
}

// All loops entity by entity.
func (q *Query1[A]) All() iter.Seq2[Entity, *A] {
	return func(yield func(Entity, *A) bool) {
		q.loop(func(t *Table) bool {
			a := q.a.Column(t)[:len(t.entities)]
			for i, e := range t.entities {
				if !yield(e, &a[i]) {
					return false
				}
			}
			return true
		})
	}
}

// Query2 loops over the entities that have two components.
type Query2[A, B any] struct {
	*Query
	a Map[A]
	b Map[B]
}

// NewQuery2 registers its components if need be, and panics as NewMap does.
func NewQuery2[A, B any](w *World, terms ...Term) *Query2[A, B] {
	a, b := NewMap[A](w), NewMap[B](w)
	return &Query2[A, B]{w.typedQuery(terms, a.component, b.component), a, b}
}

// Table2 is a table of a Query2.
type Table2[A, B any] struct {
	*Table
	query *Query2[A, B]
}

// Columns returns the table's components as slices of one length.
func (t Table2[A, B]) Columns() ([]A, []B) {
	return t.query.a.Column(t.Table), t.query.b.Column(t.Table)
}

// Tables loops table by table: the fastest way.
func (q *Query2[A, B]) Tables() iter.Seq[Table2[A, B]] {
	return func(yield func(Table2[A, B]) bool) {
		q.loop(func(t *Table) bool { return yield(Table2[A, B]{t, q}) })
	}
}

// Row2 points to the components of one entity.
type Row2[A, B any] struct {
	A *A
	B *B
}

// All loops entity by entity.
func (q *Query2[A, B]) All() iter.Seq2[Entity, Row2[A, B]] {
	return func(yield func(Entity, Row2[A, B]) bool) {
		q.loop(func(t *Table) bool {
			a, b := q.a.Column(t)[:len(t.entities)], q.b.Column(t)[:len(t.entities)]
			for i, e := range t.entities {
				if !yield(e, Row2[A, B]{&a[i], &b[i]}) {
					return false
				}
			}
			return true
		})
	}
}

// Query3 loops over the entities that have three components.
type Query3[A, B, C any] struct {
	*Query
	a Map[A]
	b Map[B]
	c Map[C]
}

// NewQuery3 registers its components if need be, and panics as NewMap does.
func NewQuery3[A, B, C any](w *World, terms ...Term) *Query3[A, B, C] {
	a, b, c := NewMap[A](w), NewMap[B](w), NewMap[C](w)
	return &Query3[A, B, C]{w.typedQuery(terms, a.component, b.component, c.component), a, b, c}
}

// Table3 is a table of a Query3.
type Table3[A, B, C any] struct {
	*Table
	query *Query3[A, B, C]
}

// Columns returns the table's components as slices of one length.
func (t Table3[A, B, C]) Columns() ([]A, []B, []C) {
	return t.query.a.Column(t.Table), t.query.b.Column(t.Table), t.query.c.Column(t.Table)
}

// Tables loops table by table: the fastest way.
func (q *Query3[A, B, C]) Tables() iter.Seq[Table3[A, B, C]] {
	return func(yield func(Table3[A, B, C]) bool) {
		q.loop(func(t *Table) bool { return yield(Table3[A, B, C]{t, q}) })
	}
}

// Row3 points to the components of one entity.
type Row3[A, B, C any] struct {
	A *A
	B *B
	C *C
}

// All loops entity by entity.
func (q *Query3[A, B, C]) All() iter.Seq2[Entity, Row3[A, B, C]] {
	return func(yield func(Entity, Row3[A, B, C]) bool) {
		q.loop(func(t *Table) bool {
			a, b, c := q.a.Column(t)[:len(t.entities)], q.b.Column(t)[:len(t.entities)], q.c.Column(t)[:len(t.entities)]
			for i, e := range t.entities {
				if !yield(e, Row3[A, B, C]{&a[i], &b[i], &c[i]}) {
					return false
				}
			}
			return true
		})
	}
}

// Query4 loops over the entities that have four components.
type Query4[A, B, C, D any] struct {
	*Query
	a Map[A]
	b Map[B]
	c Map[C]
	d Map[D]
}

// NewQuery4 registers its components if need be, and panics as NewMap does.
func NewQuery4[A, B, C, D any](w *World, terms ...Term) *Query4[A, B, C, D] {
	a, b, c, d := NewMap[A](w), NewMap[B](w), NewMap[C](w), NewMap[D](w)
	return &Query4[A, B, C, D]{w.typedQuery(terms, a.component, b.component, c.component, d.component), a, b, c, d}
}

// Table4 is a table of a Query4.
type Table4[A, B, C, D any] struct {
	*Table
	query *Query4[A, B, C, D]
}

// Columns returns the table's components as slices of one length.
func (t Table4[A, B, C, D]) Columns() ([]A, []B, []C, []D) {
	return t.query.a.Column(t.Table), t.query.b.Column(t.Table), t.query.c.Column(t.Table), t.query.d.Column(t.Table)
}

// Tables loops table by table: the fastest way.
func (q *Query4[A, B, C, D]) Tables() iter.Seq[Table4[A, B, C, D]] {
	return func(yield func(Table4[A, B, C, D]) bool) {
		q.loop(func(t *Table) bool { return yield(Table4[A, B, C, D]{t, q}) })
	}
}

// Row4 points to the components of one entity.
type Row4[A, B, C, D any] struct {
	A *A
	B *B
	C *C
	D *D
}

// All loops entity by entity.
func (q *Query4[A, B, C, D]) All() iter.Seq2[Entity, Row4[A, B, C, D]] {
	return func(yield func(Entity, Row4[A, B, C, D]) bool) {
		q.loop(func(t *Table) bool {
			a, b, c, d := q.a.Column(t)[:len(t.entities)], q.b.Column(t)[:len(t.entities)], q.c.Column(t)[:len(t.entities)], q.d.Column(t)[:len(t.entities)]
			for i, e := range t.entities {
				if !yield(e, Row4[A, B, C, D]{&a[i], &b[i], &c[i], &d[i]}) {
					return false
				}
			}
			return true
		})
	}
}
