package systems

// SkipTo sets the number of the last tick.
func (r *Room) SkipTo(number uint64) { r.setTime(number) }
