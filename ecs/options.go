package ecs

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path"
	"reflect"
	"runtime"
	"slices"
)

// ComponentOptions says how the values of a component are stored, and how stored values become those of the
// present game. A Go struct gives its options with a method:
//
//	func (Progress) ComponentOptions() ecs.ComponentOptions { return ecs.ComponentOptions{Profile: true} }
type ComponentOptions struct {
	// Profile puts the component on every player, and makes it follow the player's account from room to room.
	// Such a component has no entity fields, and a Go struct for one is registered in the game's set-up.
	Profile bool
	// Was lists the names that the component had before.
	Was []string
	// Version is stored with the component's values. Zero means 1. Values of a later version are refused.
	Version int
	// Migrate converts a value of an earlier version. It gets the stored fields under their stored names, as
	// Record.Get returns them, and the stored version. Fields that it leaves out of its result carry over.
	// It must not use the world.
	Migrate func(old Fields, version int) (Fields, error)

	migrateAt string // the file and line of Migrate, for errors
}

// WithScript is for Tickwire's own packages. It returns the options with a script's function as Migrate. The
// function's errors name their own lines, and at is the file and line of the function.
func (o ComponentOptions) WithScript(at string, migrate func(old Fields, version int) (Fields, error)) ComponentOptions {
	o.Migrate, o.migrateAt = migrate, at
	return o
}

// located returns the options with a Migrate whose errors and panics name the file and line of the Go function.
func (o ComponentOptions) located() ComponentOptions {
	migrate := o.Migrate
	if migrate == nil || o.migrateAt != "" {
		return o
	}
	pc := reflect.ValueOf(migrate).Pointer()
	file, line := runtime.FuncForPC(pc).FileLine(pc)
	at := fmt.Sprintf("%s:%d", path.Base(file), line)
	return o.WithScript(at, func(old Fields, version int) (result Fields, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v", cause)
			}
			if err != nil {
				err = fmt.Errorf("%s: %w", at, err)
			}
		}()
		return migrate(old, version)
	})
}

// structOptions returns the options that a Go struct declares.
func structOptions(typ reflect.Type) ComponentOptions {
	if declarer, ok := reflect.New(typ).Interface().(interface{ ComponentOptions() ComponentOptions }); ok {
		return declarer.ComponentOptions()
	}
	return ComponentOptions{}
}

// WithOptions returns a schema with the fields of s and these options.
func (s *Schema) WithOptions(options ComponentOptions) (*Schema, error) {
	fields := make([]Field, len(s.fields))
	for i, f := range s.fields {
		fields[i] = *f
	}
	if err := options.validate(s.name, fields); err != nil {
		return nil, err
	}
	return buildSchema(s.name, s.typ, fields, options)
}

// Options returns the schema's options, in which Version is at least 1. Do not change the list Was.
func (s *Schema) Options() ComponentOptions { return s.options }

func (o ComponentOptions) validate(name string, fields []Field) error {
	switch {
	case o.Version < 0 || o.Version > math.MaxInt32:
		return fmt.Errorf("%s: a version is a whole number from 1 to %d, not %d", name, math.MaxInt32, o.Version)
	case o.Migrate != nil && o.Version < 2:
		return fmt.Errorf("%s: migrate converts the data of earlier versions, so it needs a version of 2 or more", name)
	}
	for _, f := range fields {
		if o.Profile && f.Kind == Ref {
			return fmt.Errorf("%s.%s: a profile cannot have entity fields, since an entity exists in one room only", name, f.Name)
		}
	}
	if err := validateFormerNames(name, o.Was); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func validateFormerNames(name string, was []string) error {
	for _, former := range was {
		if err := checkIdentifier(former); err != nil {
			return fmt.Errorf("was: %w", err)
		}
		if former == name {
			return errors.New("was lists earlier names, and not the present one")
		}
	}
	return nil
}

// checkFormerFields returns an error if a stored field could belong to two of the fields.
func checkFormerFields(name string, fields []Field) error {
	owners := map[string]string{}
	for _, f := range fields {
		owners[f.Name] = f.Name
	}
	for _, f := range fields {
		for _, former := range f.Was {
			if owner := cmp.Or(owners[former], f.Name); owner != f.Name {
				return fmt.Errorf("%s: a stored %q would belong to both %s and %s; to tell them apart, use version and migrate instead of was",
					name, former, owner, f.Name)
			}
			owners[former] = f.Name
		}
	}
	return nil
}

// equal compares two sets of options. Of Migrate it can only compare whether there is one.
func (o ComponentOptions) equal(other ComponentOptions) bool {
	return o.Profile == other.Profile && o.Version == other.Version && slices.Equal(o.Was, other.Was) &&
		(o.Migrate == nil) == (other.Migrate == nil)
}
