package ecs

// A world's state describes itself, in the parts of package pack:
//
//	components   a count, and for each: its name; a byte of flags; its version, if a flag says so; a count
//	             and its fields (name, kind, audience, list, precision, values); its defaults as a row
//	assets       a count, and each name
//	indexes      how many have ever been used
//	free         a count, and the next id of each free index; the last is given out first
//	tables       a count, and for each in the order of their making: its store's name; a
//	             count and the place of each component; the number of rows; their ids;
//	             their assets as 2 bytes, counted from 1; each component's rows
//
// cell_binary.go has the layout of ids and rows. Empty tables are listed too, since
// queries visit tables in this order.

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"

	"github.com/tickwire/tickwire/internal/encoding/pack"
)

// The flags of a component's declaration.
const (
	declaredInGo = 1 << iota
	declaredProfile
	declaredVersion // The version is not 1.
)

// AppendState appends all that Restore needs to bring back the world's entities.
// Call it outside any loop. Fields that only Go sees are left out.
func (w *World) AppendState(dst []byte) []byte {
	dst = pack.AppendUint(dst, len(w.components))
	for _, c := range w.components {
		dst = c.appendDeclaration(dst)
	}
	dst = pack.AppendUint(dst, len(w.assets)-1)
	for _, asset := range w.assets[1:] {
		dst = pack.AppendText(dst, asset.name)
	}
	dst = pack.AppendUint(pack.AppendUint(dst, len(w.locations)-1), len(w.free))
	for _, index := range w.free {
		dst = pack.AppendUint(dst, MakeEntity(index, w.locations[index].row))
	}
	dst = pack.AppendUint(dst, len(w.tables)-1)
	for _, t := range w.tables[1:] {
		dst = w.appendTable(dst, t)
	}
	return dst
}

func (c *Component) appendDeclaration(dst []byte) []byte {
	s := c.schema
	var flags byte
	if s.fromStruct || c.awaitsStruct {
		flags |= declaredInGo
	}
	if s.options.Profile {
		flags |= declaredProfile
	}
	if dst = pack.AppendText(dst, s.name); s.options.Version == 1 {
		dst = append(dst, flags)
	} else {
		dst = pack.AppendUint(append(dst, flags|declaredVersion), s.options.Version)
	}
	dst = pack.AppendUint(dst, len(s.fields))
	for _, f := range s.fields {
		dst = pack.AppendBool(append(pack.AppendText(dst, f.Name), byte(f.Kind), byte(f.Send)), f.List)
		dst = pack.AppendTexts(pack.AppendFloat(dst, f.Precision), f.Values)
	}
	return s.appendRows(dst, s.defaults.row, 1)
}

func (w *World) appendTable(dst []byte, t *Table) []byte {
	dst = pack.AppendUint(pack.AppendText(dst, t.store.name), len(t.components))
	for _, c := range t.components {
		dst = pack.AppendUint(dst, c.id)
	}
	if dst = pack.AppendUint(dst, t.Len()); t.Len() == 0 {
		return dst
	}
	dst = appendRun(dst, Ref, entityRun(t.entities))
	for _, e := range t.entities {
		dst = binary.LittleEndian.AppendUint16(dst, w.origins[e.Index()])
	}
	for i, c := range t.components {
		dst = c.schema.appendRows(dst, t.columns[i].data, t.Len())
	}
	return dst
}

// Checksum hashes which entities have c, in which order, and with what values. It returns 0 if
// no entity has c.
func (w *World) Checksum(c *Component) uint64 {
	w.refuseIfFrozen()
	data := w.checksumBuffer[:0]
	for _, t := range w.tables[1:] {
		if t.Len() > 0 && t.Has(c) {
			data = c.schema.appendRows(appendRun(data, Ref, entityRun(t.entities)), c.column(t.id).data, t.Len())
		}
	}
	if w.checksumBuffer = data; len(data) == 0 {
		return 0
	}
	return xxhash.Sum64(data)
}
