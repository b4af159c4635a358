package ecs

import (
	"slices"
	"strings"
)

// Copier is for Tickwire's own packages. It copies and compares the records of two schemas, such as those that
// one component has in two worlds. Fields are paired by name and type.
type Copier struct {
	pairs   [][2]*Field // the destination's field, and the source's
	same    bool        // the two schemas are one
	partial bool        // a row of the destination holds something that no pair covers
}

// NewCopier returns a copier from the records of src to those of dst.
func NewCopier(dst, src *Schema) *Copier {
	c := &Copier{same: dst == src}
	for _, f := range dst.fields {
		i := slices.IndexFunc(src.fields, func(other *Field) bool {
			return strings.EqualFold(other.Name, f.Name) && other.Kind == f.Kind && other.List == f.List
		})
		if i >= 0 {
			c.pairs = append(c.pairs, [2]*Field{f, src.fields[i]})
		}
	}
	c.partial = len(c.pairs) < dst.typ.NumField()
	return c
}

// Copy fills dst from src. A field that src lacks gets its default. The two records share no list afterwards.
func (c *Copier) Copy(dst, src Record) {
	if c.same && dst.schema.lists == nil {
		dst.schema.copyRow(dst.row, src.row)
		return
	}
	if c.partial {
		dst.schema.cloneRow(dst.row, dst.schema.defaults.row)
	}
	for _, pair := range c.pairs {
		pair[0].ops().assign(dst.cell(pair[0]), src.cell(pair[1]))
	}
}

// Differences returns a bit for each field of dst whose value differs from that in src, at the field's Index.
func (c *Copier) Differences(dst, src Record) (fields uint64) {
	for _, pair := range c.pairs {
		if !pair[0].equal(dst.cell(pair[0]), src.cell(pair[1])) {
			fields |= 1 << pair[0].index
		}
	}
	return fields
}
