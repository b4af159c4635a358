package ecs

// A column is an array of rows of one schema. The column's owner knows how many rows are in
// use. Unused rows hold no pointers, so they keep nothing from being garbage collected.
type column struct {
	data     address
	schema   *Schema
	capacity int

	// These are copies of the schema's fields, which save each edit a memory load.
	size  uintptr
	small bool
}

func (c *column) at(row int) address { return advance(c.data, uintptr(row)*c.size) }

func (c *column) record(row int) Record { return Record{c.schema, c.at(row)} }

// reserve makes room for n rows, and keeps the content of the rows that are in use.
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

// fill copies one value into the rows from first up to end.
func (c *column) fill(first, end int, value address) {
	if c.schema.pointers != nil {
		for row := first; row < end; row++ {
			c.schema.cloneRow(c.at(row), value)
		}
		return
	}
	c.schema.copyRow(c.at(first), value)
	for done := 1; first+done < end; done *= 2 {
		c.schema.copyRows(c.at(first+done), c.at(first), min(done, end-first-done))
	}
}

// swapRemove removes a row by moving the last row into its place.
func (c *column) swapRemove(row, last int) {
	if row != last {
		c.schema.copyRow(c.at(row), c.at(last))
	}
	c.schema.clearPointers(c.at(last))
}

// clearPointers zeroes the rows from first up to end if they hold pointers.
func (c *column) clearPointers(first, end int) {
	if c.schema.pointers != nil {
		for row := first; row < end; row++ {
			c.schema.clearPointers(c.at(row))
		}
	}
}

// A rowStack is a column that knows its own length. It holds temporary rows outside any table.
type rowStack struct {
	column
	rows int
}

// push returns the number of a new row, whose content is left over from earlier use.
func (p *rowStack) push(schema *Schema) int {
	if p.schema != schema {
		p.migrate(p.rows, schema)
	}
	p.reserve(p.rows, p.rows+1)
	p.rows++
	return p.rows - 1
}

// clear empties the stack and releases what its rows point to.
func (p *rowStack) clear() {
	if p.rows > 0 {
		p.clearPointers(0, p.rows)
		p.rows = 0
	}
}
