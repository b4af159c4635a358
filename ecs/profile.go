package ecs

// A profile holds one value of each profile component. It describes itself, in the parts of package pack:
//
//	version      of this layout: 1
//	components   a count, and for each: its declaration as in state.go, and one row

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/internal/encoding/pack"
)

const profileVersion = 1

// ErrBadProfile is the cause when bytes are not a profile that AppendProfile wrote.
var ErrBadProfile = errors.New("the stored profile is malformed")

// Profile is for Tickwire's own packages. It is a stored profile that has been migrated for one world.
type Profile struct{ patches []Patch }

// ProfileComponents returns the components that have the option Profile. Do not change the slice.
func (w *World) ProfileComponents() []*Component { return w.profiles }

// listProfiles brings the list of profile components up to date. Call it whenever a component has changed.
func (w *World) listProfiles() {
	w.profiles = nil
	for _, c := range w.components {
		if c.schema.options.Profile && !c.retired {
			w.profiles = append(w.profiles, c)
		}
	}
}

// SealProfiles is for Tickwire's own packages. From now on the first use of a Go struct with the option Profile
// is an error, because players may have joined without the component.
func (w *World) SealProfiles() { w.profilesSealed = true }

// AppendProfile is for Tickwire's own packages. It appends the profile components that e has. Equal values give
// equal bytes. Fields that only Go sees are left out.
func (w *World) AppendProfile(dst []byte, e Entity) []byte {
	count := 0
	for _, c := range w.profiles {
		if w.Has(e, c) {
			count++
		}
	}
	dst = pack.AppendUint(pack.AppendUint(dst, profileVersion), count)
	for _, c := range w.profiles {
		if value := w.Peek(e, c); value.Valid() {
			if c.declaration == nil {
				c.declaration = c.appendDeclaration(nil)
			}
			dst = c.schema.appendRows(append(dst, c.declaration...), value.row, 1)
		}
	}
	return dst
}

// ReadProfile is for Tickwire's own packages. It migrates what AppendProfile wrote, perhaps in an earlier version
// of the game, and changes nothing. Empty data is the profile of a new account. Losses names each field or
// component whose value is not in the result. An error, such as a later version or a failing Migrate, leaves
// no result.
func (w *World) ReadProfile(data []byte) (profile Profile, losses []error, err error) {
	stored, err := readProfile(data)
	if err != nil {
		return Profile{}, nil, err
	}
	heirs := w.heirs(stored)
	for _, c := range w.profiles {
		profile.patches = append(profile.patches, Patch{component: c})
	}
	for _, saved := range stored {
		c := heirs[saved]
		if c == nil {
			if loss := saved.rows.checkGone(saved.schema.name, saved.schema.fields...); loss != nil {
				losses = append(losses, loss)
			}
			continue
		}
		rows, lost, err := Migration{saved.schema, c.schema}.run(saved.rows)
		if err != nil {
			return Profile{}, nil, err
		}
		losses = append(losses, lost...)
		if i := slices.Index(w.profiles, c); i >= 0 {
			profile.patches[i] = c.patchFrom(rows[0].record(0))
		}
	}
	return profile, losses, nil
}

// patchFrom returns a patch that sets every field to what carries over from old.
func (c *Component) patchFrom(old Record) Patch {
	value, p := c.schema.New(), Patch{component: c}
	value.carryOver(old)
	for _, f := range c.schema.fields {
		p.values = append(p.values, assignment{field: f, value: f.ops().load(value.cell(f))})
	}
	return p
}

// AddProfile is for Tickwire's own packages. It gives e every profile component, and records the edits. A
// component that the stored profile lacks keeps the value that e has, or else gets its defaults. After an error
// nothing has changed.
func (j *Journal) AddProfile(e Entity, p Profile) error {
	w := j.world
	if w.loops > 0 {
		return errors.New("a profile cannot be added during a loop")
	}
	if !w.Alive(e) {
		return ErrNotAlive
	}
	return j.addAll(e, p.patches)
}

// readProfile returns the components of a profile, each with one row that belongs to no entity.
func readProfile(data []byte) ([]*savedComponent, error) {
	if len(data) == 0 {
		return nil, nil
	}
	r, s := &pack.Reader{Rest: data, Malformed: ErrBadProfile}, &savedWorld{}
	if version := r.Uint(); version > profileVersion {
		return nil, fmt.Errorf("the profile has format %d, and this build reads up to format %d; upgrade Tickwire", version, profileVersion)
	} else if version == 0 {
		r.Fail("it has no version")
	}
	for range r.Items {
		if s.readComponent(r); r.Err != nil {
			break
		}
		c := s.components[len(s.components)-1]
		if !c.schema.options.Profile {
			r.Fail("%s is not a profile component", c.schema.name)
		}
		row := c.schema.readRows(r, 1)
		c.rows = componentRows{{&row, []Entity{None}}}
	}
	return s.components, r.Finish()
}
