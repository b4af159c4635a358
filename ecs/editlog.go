package ecs

// EditLog lists the entities that have a new value of one component, so that an index of those
// values can stay up to date. The log's owner empties the lists. An entity may be listed
// twice, and may have been despawned since.
type EditLog struct {
	Gained  []Entity // the entities that gained the component by a spawn or an add
	Written []Entity // the entities whose value an add replaced, or that were passed to NoteWrite
}

// LogEdits makes the component append to log, or with nil stop doing so.
func (c *Component) LogEdits(log *EditLog) { c.log = log }

// NoteWrite adds e to the component's EditLog and WriteLog. Call it for a write through a pointer or a
// Record, which the world cannot detect. The world must not be frozen.
func (c *Component) NoteWrite(e Entity) {
	c.writes.note(e)
	if c.log != nil {
		c.log.noteWrite(e)
	}
}

// noteWrite lists an entity only once for consecutive writes to it.
func (l *EditLog) noteWrite(e Entity) {
	if last := len(l.Written) - 1; last < 0 || l.Written[last] != e {
		l.Written = append(l.Written, e)
	}
}

func (c *Component) noteGain(e Entity) {
	if c.log != nil {
		c.log.Gained = append(c.log.Gained, e)
	}
}

func (c *Component) noteGains(entities []Entity) {
	if c.log != nil {
		c.log.Gained = append(c.log.Gained, entities...)
	}
}
