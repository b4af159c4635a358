package ecs

// Go has no variadic type parameters, so each number of components has its own
// query. They differ in nothing else.
//
// A query's loop defers its end, so that a panic cannot leave edits queued for
// good, and Go does not inline a function that defers. A query's All therefore
// makes a call for each entity. A table's All has nothing to defer, and is
// inlined along with the body of its loop.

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

// Tables loops table by table: the fastest way.
func (q *Query1[A]) Tables() iter.Seq[Table1[A]] { return q.eachTable }

func (q *Query1[A]) eachTable(yield func(Table1[A]) bool) {
	q.loop(func(t *Table) bool { return yield(Table1[A]{t, q.a.Column(t)}) })
}

// All loops entity by entity: the shortest way.
func (q *Query1[A]) All() iter.Seq2[Entity, *A] { return q.eachEntity }

func (q *Query1[A]) eachEntity(yield func(Entity, *A) bool) {
	q.eachTable(func(t Table1[A]) bool {
		a := t.Columns()
		for i, e := range t.entities[:len(a)] {
			if !yield(e, &a[i]) {
				return false
			}
		}
		return true
	})
}

// Table1 is a table of a Query1. It is valid during its loop.
type Table1[A any] struct {
	*Table
	a []A
}

// Columns returns the table's components as a slice.
func (t Table1[A]) Columns() []A {
	return t.a
}

// All loops over the table entity by entity, nearly as fast as over its columns.
func (t Table1[A]) All() iter.Seq2[Entity, *A] {
	return func(yield func(Entity, *A) bool) {
		a := t.Columns()
		for i, e := range t.entities[:len(a)] {
			if !yield(e, &a[i]) {
				return
			}
		}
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

// Tables loops table by table: the fastest way.
func (q *Query2[A, B]) Tables() iter.Seq[Table2[A, B]] { return q.eachTable }

func (q *Query2[A, B]) eachTable(yield func(Table2[A, B]) bool) {
	q.loop(func(t *Table) bool { return yield(Table2[A, B]{t, q.a.Column(t), q.b.Column(t)}) })
}

// All loops entity by entity: the shortest way.
func (q *Query2[A, B]) All() iter.Seq2[Entity, Row2[A, B]] { return q.eachEntity }

func (q *Query2[A, B]) eachEntity(yield func(Entity, Row2[A, B]) bool) {
	q.eachTable(func(t Table2[A, B]) bool {
		a, b := t.Columns()
		for i, e := range t.entities[:len(a)] {
			if !yield(e, Row2[A, B]{&a[i], &b[i]}) {
				return false
			}
		}
		return true
	})
}

// Table2 is a table of a Query2. It is valid during its loop.
type Table2[A, B any] struct {
	*Table
	a []A
	b []B
}

// Columns returns the table's components as slices of one length.
func (t Table2[A, B]) Columns() ([]A, []B) {
	return t.a, t.b[:len(t.a)]
}

// Row2 points to the components of one entity.
type Row2[A, B any] struct {
	A *A
	B *B
}

// All loops over the table entity by entity, nearly as fast as over its columns.
func (t Table2[A, B]) All() iter.Seq2[Entity, Row2[A, B]] {
	return func(yield func(Entity, Row2[A, B]) bool) {
		a, b := t.Columns()
		for i, e := range t.entities[:len(a)] {
			if !yield(e, Row2[A, B]{&a[i], &b[i]}) {
				return
			}
		}
	}
}
