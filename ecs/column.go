package ecs

// A column is an array of rows of one schema. Its owner knows how many are in
// use; those beyond hold no pointers.
type column struct {
	data     address
	schema   *Schema
	capacity int

	// Copied from the schema along with data, to spare each edit a load.
	size  uintptr
	small bool
}

func (c *column) at(row int) address { return advance(c.data, uintptr(row)*c.size) }

func (c *column) record(row int) Record { return Record{c.schema, c.at(row)} }

// reserve makes room for n rows, keeping the first used.
func (c *column) reserve(used, n int) {
	if n > c.capacity {
		c.resize(used, grownCapacity(c.capacity, n))
	}
}

func (c *column) resize(used, capacity int) {
	data := c.schema.allocate(capacity)
	if used > 0 {
		c.schema.copyRows(data, c.data, used)
	}
	c.capacity = capacity
	c.adopt(c.schema, data)
}

func (c *column) adopt(schema *Schema, data address) {
	c.schema, c.data, c.size, c.small = schema, data, schema.size, schema.small
}

// grownCapacity doubles small arrays, and wastes at most a fifth of large ones.
func grownCapacity(capacity, needed int) int {
	if capacity < 4096 {
		return max(needed, 2*capacity, 4)
	}
	return max(needed, capacity+capacity/4)
}

// fill stamps one value into the rows from first up to end.
func (c *column) fill(first, end int, value address) {
	if c.schema.pointers != nil {
		for row := first; row < end; row++ {
			c.schema.stamp(c.at(row), value)
		}
		return
	}
	c.schema.copyRow(c.at(first), value)
	for done := 1; first+done < end; done *= 2 {
		c.schema.copyRows(c.at(first+done), c.at(first), min(done, end-first-done))
	}
}

// vacate fills a row with the last one, which falls out of use.
func (c *column) vacate(row, last int) {
	if row != last {
		c.schema.copyRow(c.at(row), c.at(last))
	}
	c.schema.forget(c.at(last))
}

// forget releases what the rows from first up to end point to.
func (c *column) forget(first, end int) {
	if c.schema.pointers != nil {
		for row := first; row < end; row++ {
			c.schema.forget(c.at(row))
		}
	}
}

// A pile is a column that knows its length: temporary rows outside any table.
type pile struct {
	column
	rows int
}

// push returns the number of a new row, whose content is left over from earlier use.
func (p *pile) push(schema *Schema) int {
	if p.schema != schema {
		p.migrate(p.rows, schema)
	}
	p.reserve(p.rows, p.rows+1)
	p.rows++
	return p.rows - 1
}

// clear empties the pile and releases what its rows point to.
func (p *pile) clear() {
	if p.rows > 0 {
		p.forget(0, p.rows)
		p.rows = 0
	}
}
