package ecs

// MainStore is the store of entities for which no other is named.
const MainStore = "main"

// Store is a named layer of a world. An entity stays in one store for life.
type Store struct {
	world       *World
	name        string
	tables      map[string]*Table // by the ids of their components
	equivalents map[*Table]*Table // by the table of another store that has the same components
}

// Store returns the store with this name, and makes it if it is new.
func (w *World) Store(name string) *Store {
	s := w.storesByName[name]
	if s == nil {
		w.refuseIfFrozen()
		s = &Store{world: w, name: name, tables: map[string]*Table{}, equivalents: map[*Table]*Table{}}
		w.stores = append(w.stores, s)
		w.storesByName[name] = s
		w.journal.OnUndo(func() { delete(w.storesByName, pop(&w.stores).name) })
	}
	return s
}

// FindStore returns the store with this name, or nil if it has not been made.
func (w *World) FindStore(name string) *Store { return w.storesByName[name] }

// Stores returns the stores in the order in which they were made. Do not change the slice.
func (w *World) Stores() []*Store { return w.stores }

// Name returns the store's name.
func (s *Store) Name() string { return s.name }

// tableLike returns the store's table that has the same components as a table of another
// store.
func (s *Store) tableLike(other *Table) *Table {
	t := s.equivalents[other]
	if t == nil {
		t = s.world.tableFor(s, other.components)
		s.equivalents[other] = t
		s.world.journal.OnUndo(func() { delete(s.equivalents, other) })
	}
	return t
}

// Clear despawns every entity of the store.
func (s *Store) Clear() { s.world.Query(Filter{Store: s}).Despawn() }
