package ecs

import "slices"

// EditLog lists the entities that have a new value of one component, so that an index of those
// values can stay up to date. The log's owner empties the lists. An entity may be listed
// twice, and may have been despawned since.
type EditLog struct {
	Gained  []Entity // the entities that gained the component by a spawn or an add
	Written []Entity // the entities whose value an add replaced, or that were passed to NoteWrite
}

// LogEdits makes a component append to log, as well as to any other logs, until StopLogging.
func (w *World) LogEdits(c *Component, log *EditLog) {
	c.logs = append(c.logs, log)
	w.indexes++
}

// StopLogging reverses one call of LogEdits.
func (w *World) StopLogging(c *Component, log *EditLog) {
	if i := slices.Index(c.logs, log); i >= 0 {
		c.logs = slices.Delete(c.logs, i, i+1)
		w.indexes--
	}
}

// noteWrite lists an entity only once for consecutive writes to it.
func (l *EditLog) noteWrite(e Entity) {
	if last := len(l.Written) - 1; last < 0 || l.Written[last] != e {
		l.Written = append(l.Written, e)
	}
}

func (c *Component) noteGain(e Entity) {
	for _, log := range c.logs {
		log.Gained = append(log.Gained, e)
	}
}

func (c *Component) noteGains(entities []Entity) {
	for _, log := range c.logs {
		log.Gained = append(log.Gained, entities...)
	}
}
