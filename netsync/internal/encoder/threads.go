package encoder

// Threads share a tick's work by stretches of a table, by shared feed and by viewer. Each
// has a workspace of its own, and writes nothing else but what belongs to its part. So the
// bytes do not depend on how many threads there are.

import (
	"slices"

	"github.com/tickwire/tickwire/internal/parallel"
)

// Fewer entities than these are encoded before a thread has woken.
const (
	sharedPerThread   = 16 << 10
	personalPerThread = 8 << 10
)

// spaceOf may be called by each thread for itself.
func (e *Encoder) spaceOf(thread int) *workspace {
	if e.spaces[thread] == nil {
		e.spaces[thread] = &workspace{wanted: make([][]*member, len(e.tracks)), advanced: make([]bitset, len(e.tracks))}
	}
	return e.spaces[thread]
}

func (e *Encoder) usedSpaces(yield func(*workspace) bool) {
	for _, space := range &e.spaces {
		if space != nil && !yield(space) {
			return
		}
	}
}

func (e *Encoder) gatherChanged() {
	for space := range e.usedSpaces {
		for i, t := range e.tracks {
			t.changed.take(&space.advanced[i])
		}
	}
}

func (e *Encoder) gatherSecrets() {
	for space := range e.usedSpaces {
		e.secrets.add(space.secrets)
	}
}

type sharedJob Encoder

func (j *sharedJob) Do(part, thread int) { j.feed(part).update((*Encoder)(j).spaceOf(thread)) }

func (j *sharedJob) feed(part int) *sharedFeed {
	if part < len(j.shared) {
		return j.shared[part]
	}
	return j.editions[part-len(j.shared)]
}

func (e *Encoder) updateShared() {
	entities, isBusy := 0, e.refsStale || e.restructured.used || slices.ContainsFunc(e.tracks, (*track).hasChanged)
	job, feeds := (*sharedJob)(e), len(e.shared)+len(e.editions)
	for part := range feeds {
		if f := job.feed(part); isBusy {
			entities += len(f.roster) + len(f.original.touched)
		}
	}
	e.team.Run(job, feeds, parallel.Threads(min(feeds, entities/sharedPerThread)))
}

func (t *track) hasChanged() bool {
	return t.changed.used || slices.ContainsFunc(t.series, func(s *seriesTrack) bool { return s.changed.used })
}

type viewersJob Encoder

func (j *viewersJob) Do(part, thread int) { j.viewers[part].prepare((*Encoder)(j).spaceOf(thread)) }

// Prepare does the larger part of AppendSections for many viewers at once. They must be whole.
func (e *Encoder) Prepare(viewers []*Viewer) {
	entities := 0
	for _, v := range viewers {
		entities += len(v.roster)
	}
	e.viewers = viewers
	e.team.Run((*viewersJob)(e), len(viewers), parallel.Threads(min(len(viewers), entities/personalPerThread)))
	e.viewers = nil
}
