package assetfile

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/gamefiles/jsonfile"
)

// merge applies the components of a file on top of those that a draft has inherited.
func (r *resolver) merge(d *draft, members []*jsonfile.Node) {
	named := map[*ecs.Component]*jsonfile.Node{}
	for _, member := range members {
		c, err := lookUp(member, r.world.Component, r.components, (*ecs.Component).Name, named)
		switch {
		case err != nil:
			r.report(err)
		case member.Kind == jsonfile.Null:
			delete(d.patches, c)
		default:
			// A base may share this slice, so it is never appended to in place.
			d.patches[c] = slices.Concat(d.patches[c], r.patches(c, member))
		}
	}
	r.checkCompanions(d, named)
}

// checkCompanions refuses a null for a component that the world would add back, because Agent requires that
// component.
func (r *resolver) checkCompanions(d *draft, named map[*ecs.Component]*jsonfile.Node) {
	if agent, err := r.world.Component("Agent"); err != nil || d.patches[agent] == nil {
		return
	}
	for _, name := range []string{"AgentInput", "Aim"} {
		if c, err := r.world.Component(name); err == nil && named[c] != nil && named[c].Kind == jsonfile.Null {
			r.report(named[c].Errorf("%s comes with Agent, and cannot be dropped without it", name))
		}
	}
}

// patches returns one patch that adds c, and one patch for each field, so that each mistake is reported with
// its own line.
func (r *resolver) patches(c *ecs.Component, node *jsonfile.Node) []ecs.Patch {
	add, err := c.Patch(nil)
	r.report(err)
	patches := []ecs.Patch{add}
	members, err := node.Members()
	r.report(err)

	schema := c.Schema()
	named := map[*ecs.Field]*jsonfile.Node{}
	for _, member := range members {
		f, err := lookUp(member, schema.Field, schema.Fields(), func(f *ecs.Field) string { return f.Name }, named)
		if err != nil {
			r.report(err)
			continue
		}
		patch, err := fieldPatch(c, f, member)
		r.report(err)
		patches = append(patches, patch)
	}
	return patches
}

// lookUp finds the component or field that a key names. It prefers the exact spelling, but accepts any letter
// case. It adds the result to named, and fails if the result is already there.
func lookUp[T comparable](key *jsonfile.Node, exact func(string) (T, error), all []T, name func(T) string,
	named map[T]*jsonfile.Node,
) (T, error) {
	found, err := exact(key.Key)
	if err != nil {
		i := slices.IndexFunc(all, func(t T) bool { return strings.EqualFold(name(t), key.Key) })
		if i < 0 {
			return found, key.Errorf("%w", err)
		}
		found = all[i]
	}
	if first := named[found]; first != nil {
		return found, key.Errorf("duplicate key; it is also on line %d, as %q", first.Line, first.Key)
	}
	named[found] = key
	return found, nil
}

func fieldPatch(c *ecs.Component, f *ecs.Field, node *jsonfile.Node) (ecs.Patch, error) {
	value, err := fieldValue(f, node)
	if err != nil {
		return ecs.Patch{}, err
	}
	patch, err := c.Patch(ecs.Fields{f.Name: value})
	if err != nil {
		return patch, node.Errorf("%w", withoutFieldName(err, c, f))
	}
	return patch, nil
}

// withoutFieldName drops a prefix such as "Health.max: " from an error, since the JSON key already names the
// field.
func withoutFieldName(err error, c *ecs.Component, f *ecs.Field) error {
	if cause, named := strings.CutPrefix(err.Error(), c.Name()+"."+f.Name+": "); named {
		return errors.New(cause)
	}
	return err
}

func fieldValue(f *ecs.Field, node *jsonfile.Node) (any, error) {
	if !f.List {
		return itemValue(f, node)
	}
	items, err := node.Items()
	values := make([]any, len(items))
	for i, item := range items {
		if values[i], err = itemValue(f, item); err != nil {
			break
		}
	}
	return values, err
}

func itemValue(f *ecs.Field, node *jsonfile.Node) (any, error) {
	switch f.Kind {
	case ecs.Bool:
		return node.Bool()
	case ecs.Int:
		return node.Int()
	case ecs.String:
		return node.Text()
	case ecs.Enum:
		return node.Choice(f.Values...)
	case ecs.Ref:
		if node.Kind != jsonfile.Null {
			return nil, node.Errorf("an asset cannot name an entity; use null, and set it when you spawn")
		}
		return ecs.None, nil
	}
	n, err := node.Number()
	if f.Kind == ecs.Float && math.IsInf(float64(float32(n)), 0) {
		return nil, node.Errorf("%g is out of range for a float", n)
	}
	return n, err
}
