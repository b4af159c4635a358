package encoder

// Threads divide a tick's work by ranges of a table's rows, by shared feed and by viewer. Each
// thread has its own workspace, and otherwise writes only what belongs to its part. So the output
// does not depend on the number of threads.

import (
	"slices"

	"github.com/tickwire/tickwire/internal/parallel"
)

// One more thread is used for each of these numbers of entities, in shared feeds and in personal feeds. Encoding
// fewer entities takes less time than waking a thread.
const (
	sharedPerThread   = 16 << 10
	personalPerThread = 8 << 10
)

// spaceOf returns a thread's workspace. Each thread may call it with its own number.
func (e *Encoder) spaceOf(thread int) *workspace {
	if e.spaces[thread] == nil {
		e.spaces[thread] = &workspace{wanted: make([][]*member, len(e.channels)), advanced: make([]bitset, len(e.channels))}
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

// Prepare encodes the personal feeds of many viewers in parallel, before AppendSections is called for each.
// Every viewer must already have sent its entire view; see Viewer.Whole.
func (e *Encoder) Prepare(viewers []*Viewer) {
	entities := 0
	for _, v := range viewers {
		entities += len(v.roster)
	}
	e.viewers = viewers
	e.team.Run((*viewersJob)(e), len(viewers), parallel.Threads(min(len(viewers), entities/personalPerThread)))
	e.viewers = nil
}
