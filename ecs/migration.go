package ecs

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// ErrLaterVersion is the cause when stored values have a later version than the game declares.
var ErrLaterVersion = errors.New("the data is from a later version of the game")

// Migration is for Tickwire's own packages. It takes a component's values from the schema that they were stored
// with to the schema that the game declares now. Saves, profiles and reloads all go through it.
type Migration struct{ from, to *Schema }

// Names returns the component's stored name and its present name.
func (m Migration) Names() (stored, present string) { return m.from.name, m.to.name }

// Plain reports whether values carry over under the names that they have, so that there is nothing to Convert.
func (m Migration) Plain() bool {
	isRenamed := func(f *Field) bool { return f.sourceIn(m.from) != m.from.byName[f.Name] }
	return m.from.name == m.to.name && m.from.options.Version == m.to.options.Version && !slices.ContainsFunc(m.to.fields, isRenamed)
}

// Convert migrates one value that is kept outside the world. A field that does not fit gets its default.
func (m Migration) Convert(e Entity, stored Fields) (Fields, error) {
	old := m.from.New()
	for _, f := range m.from.fields {
		_ = old.Set(f, stored[f.Name]) // A field that is missing keeps its default.
	}
	rows, _, err := m.run(componentRows{{&column{data: old.row, schema: m.from, size: m.from.size}, []Entity{e}}})
	if err != nil {
		return nil, err
	}
	value := m.to.New()
	value.carryOver(rows[0].record(0))
	return value.Fields(), nil
}

// run returns rows from which carryOver gives the present values, and what would be lost on the way. The
// stored rows are not changed.
func (m Migration) run(stored componentRows) (rows componentRows, losses []error, err error) {
	from, to := m.from.options, m.to.options
	if from.Version > to.Version && stored.any() {
		return nil, nil, fmt.Errorf("%w: %s is stored as version %d, and the game declares version %d",
			ErrLaterVersion, m.from.name, from.Version, to.Version)
	}
	if from.Profile && !to.Profile {
		losses = append(losses, stored.checkUnused(m.to.name+" is no longer a profile component", m.from.fields...))
	}
	if m.callsMigrate() {
		byField := make([]error, len(m.to.fields))
		if rows, err = m.migrateRows(stored, byField); err != nil {
			return nil, nil, err
		}
		losses = append(losses, byField...)
	} else {
		rows = stored
		for _, was := range m.from.fields {
			losses = append(losses, stored.checkField(was, m.heir(was)))
		}
	}
	return rows, slices.DeleteFunc(losses, func(loss error) bool { return loss == nil }), nil
}

func (m Migration) callsMigrate() bool {
	return m.to.options.Migrate != nil && m.from.options.Version < m.to.options.Version
}

// heir returns the present field that takes the values of a stored field, or nil.
func (m Migration) heir(was *Field) *Field {
	if f := m.to.fieldOnceNamed(was.Name); f != nil && f.sourceIn(m.from) == was {
		return f
	}
	return nil
}

// migrateRows calls Migrate once for each row. It notes the first loss of each present field in losses.
func (m Migration) migrateRows(stored componentRows, losses []error) (rows componentRows, err error) {
	for _, old := range stored {
		migrated := entityColumn{&column{schema: m.to}, slices.Clone(old.entities)}
		migrated.resize(0, max(len(old.entities), 1))
		for row, e := range old.entities {
			if err := m.migrateRow(e, migrated.record(row), old.record(row), losses); err != nil {
				return nil, fmt.Errorf("%s cannot be migrated from version %d to %d: %w",
					ofEntity(m.to.name, e), m.from.options.Version, m.to.options.Version, err)
			}
		}
		rows = append(rows, migrated)
	}
	return rows, nil
}

func (m Migration) migrateRow(e Entity, value, old Record, losses []error) error {
	result, err := m.to.options.Migrate(old.Fields(), m.from.options.Version)
	if err != nil {
		return err
	}
	value.carryOver(old)
	given, err := m.store(result, value, old)
	if err != nil {
		return fmt.Errorf("%s: the result of migrate: %w", m.to.options.migrateAt, err)
	}
	for i, f := range m.to.fields {
		if was := f.sourceIn(m.from); given&(1<<i) == 0 && was != nil && !f.holdsAllOf(was) {
			losses[i] = cmp.Or(losses[i], f.checkHolds(e, old.Get(was)))
		}
	}
	return nil
}

// store writes a result of Migrate into value, and returns a bit for each field that it has set. So that Migrate
// can edit its argument and return that, the result may use former names, and may repeat a stored field that
// is gone.
func (m Migration) store(result Fields, value, old Record) (given uint64, err error) {
	for _, name := range slices.Sorted(maps.Keys(result)) {
		f := m.to.fieldOnceNamed(name)
		if f == nil {
			if was := m.from.byName[name]; was != nil && old.holds(was, result[name]) {
				continue
			}
			_, unknown := m.to.Field(name)
			return 0, unknown
		}
		if _, hasPresentName := result[f.Name]; hasPresentName && name != f.Name {
			continue
		}
		if err := value.Set(f, result[name]); err != nil {
			return 0, err
		}
		given |= 1 << f.index
	}
	return given, nil
}

// holds reports whether a field has a value, which is in any form that Set accepts.
func (r Record) holds(f *Field, value any) bool {
	other := r.schema.New()
	return other.Set(f, value) == nil && f.equal(r.cell(f), other.cell(f))
}

// fieldOnceNamed returns the field that has or had a name, or nil.
func (s *Schema) fieldOnceNamed(name string) *Field {
	if f := s.byName[name]; f != nil {
		return f
	}
	if i := slices.IndexFunc(s.fields, func(f *Field) bool { return slices.Contains(f.Was, name) }); i >= 0 {
		return s.fields[i]
	}
	return nil
}

// sourceIn returns the field of an earlier schema whose values carry over to f, or nil.
func (f *Field) sourceIn(earlier *Schema) *Field {
	source := earlier.byName[f.Name]
	for _, name := range f.Was {
		source = cmp.Or(source, earlier.byName[name])
	}
	return source
}
