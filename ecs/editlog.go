package ecs

// EditLog lists the entities whose value of one component is new, for an index of those
// values. Its owner empties the lists. An entity may be listed twice, or be gone.
type EditLog struct {
	Gained  []Entity // by a spawn or an add
	Written []Entity // by an add, or as NoteWrite was told
}

// LogEdits makes the component append to log, or with nil stop doing so.
func (c *Component) LogEdits(log *EditLog) { c.log = log }

// NoteWrite tells the component's EditLog of a write through a pointer or a Record, which
// it cannot see for itself. The world must not be frozen.
func (c *Component) NoteWrite(e Entity) {
	if c.log != nil {
		c.log.noteWrite(e)
	}
}

// noteWrite lists an entity once for all the fields that are written in a row.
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
