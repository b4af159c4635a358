package paths

// maxSparePages and maxSpareFields limit what a pool keeps for reuse. A page is about 1 KiB.
const maxSparePages, maxSpareFields = 8192, 256

// A pool makes fields and their pages, and reuses those that have been freed.
type pool struct {
	fields     []*field
	pages      []*page
	pagesInUse int
}

var blankValues = func() (values [chunkCells]uint32) {
	for i := range values {
		values[i] = unreached
	}
	return values
}()

// take removes the last of some spare things, or makes a new one.
func take[T any](spare *[]*T) *T {
	last := len(*spare) - 1
	if last < 0 {
		return new(T)
	}
	thing := (*spare)[last]
	(*spare)[last], *spare = nil, (*spare)[:last]
	return thing
}

func (p *pool) newPage(corner cell, c *chunk) *page {
	made := take(&p.pages)
	made.values, made.corner, made.chunk, made.around[4] = blankValues, corner, c, made
	p.pagesInUse++
	return made
}

func (p *pool) newField(l *lattice, doors []node, window area, focus cell) *field {
	f := take(&p.fields)
	if f.pages == nil {
		f.pool, f.pages = p, map[cell]*page{}
	}
	f.start(l, doors, window, focus)
	return f
}

func (p *pool) free(f *field) {
	p.pagesInUse -= len(f.pages)
	for _, freed := range f.pages {
		if freed.chunk, freed.around = nil, [9]*page{}; len(p.pages) < maxSparePages {
			p.pages = append(p.pages, freed)
		}
	}
	if len(p.fields) < maxSpareFields {
		clear(f.pages)
		clear(f.recent)
		clear(f.queue.entries)
		f.lattice, p.fields = nil, append(p.fields, f)
	}
}
