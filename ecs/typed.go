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

	splitter splitter[Table1[A]]
}

// NewQuery1 registers its components if need be, and panics as NewMap does.
func NewQuery1[A any](w *World, terms ...Term) *Query1[A] {
	a := NewMap[A](w)
	return &Query1[A]{Query: w.typedQuery(terms, a.component), a: a}
}

// Tables loops table by table: the fastest way.
func (q *Query1[A]) Tables() iter.Seq[Table1[A]] { return q.eachTable }

func (q *Query1[A]) eachTable(yield func(Table1[A]) bool) {
	q.loop(func(t *Table) bool { return yield(q.typed(t.whole())) })
}

func (q *Query1[A]) typed(p Part) Table1[A] {
	return Table1[A]{p, q.a.rows(p)}
}

// Parallel calls body for each part of each table, on several cores if the query is
// large, and returns when all have run. The parts are the same on any machine, and
// their order is not. The world is frozen meanwhile. The body may
// write its own rows, and read whatever no other part writes.
//
// A panic ends only its own part, and reaches the caller once the others have run.
// Make body once, and the loop allocates nothing.
func (q *Query1[A]) Parallel(body func(part Table1[A])) { q.splitter.run(q.Query, q, body) }

// All loops entity by entity: the shortest way.
func (q *Query1[A]) All() iter.Seq2[Entity, *A] { return q.eachEntity }

func (q *Query1[A]) eachEntity(yield func(Entity, *A) bool) {
	q.eachTable(func(t Table1[A]) bool {
		a := t.Columns()
		for i, e := range t.Entities()[:len(a)] {
			if !yield(e, &a[i]) {
				return false
			}
		}
		return true
	})
}

// Table1 is a table of a Query1, or a part of one. It is valid during its loop.
type Table1[A any] struct {
	Part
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
		for i, e := range t.Entities()[:len(a)] {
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

	splitter splitter[Table2[A, B]]
}

// NewQuery2 registers its components if need be, and panics as NewMap does.
func NewQuery2[A, B any](w *World, terms ...Term) *Query2[A, B] {
	a, b := NewMap[A](w), NewMap[B](w)
	return &Query2[A, B]{Query: w.typedQuery(terms, a.component, b.component), a: a, b: b}
}

// Tables loops table by table: the fastest way.
func (q *Query2[A, B]) Tables() iter.Seq[Table2[A, B]] { return q.eachTable }

func (q *Query2[A, B]) eachTable(yield func(Table2[A, B]) bool) {
	q.loop(func(t *Table) bool { return yield(q.typed(t.whole())) })
}

func (q *Query2[A, B]) typed(p Part) Table2[A, B] {
	return Table2[A, B]{p, q.a.rows(p), q.b.rows(p)}
}

// Parallel is Query1.Parallel for two components.
func (q *Query2[A, B]) Parallel(body func(part Table2[A, B])) { q.splitter.run(q.Query, q, body) }

// All loops entity by entity: the shortest way.
func (q *Query2[A, B]) All() iter.Seq2[Entity, Row2[A, B]] { return q.eachEntity }

func (q *Query2[A, B]) eachEntity(yield func(Entity, Row2[A, B]) bool) {
	q.eachTable(func(t Table2[A, B]) bool {
		a, b := t.Columns()
		for i, e := range t.Entities()[:len(a)] {
			if !yield(e, Row2[A, B]{&a[i], &b[i]}) {
				return false
			}
		}
		return true
	})
}

// Table2 is a table of a Query2, or a part of one. It is valid during its loop.
type Table2[A, B any] struct {
	Part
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
		for i, e := range t.Entities()[:len(a)] {
			if !yield(e, Row2[A, B]{&a[i], &b[i]}) {
				return
			}
		}
	}
}
