package netsync

import "sync"

// A flusher writes a tick's batches to the connections, off the tick's goroutine. Most writes only hand a frame to
// the transport, so one goroutine does many in a row, which costs less than waking a goroutine for each client.
//
// Any write may block, though. So while links are waiting there is always a spare goroutine that has not begun yet.
// It begins as soon as a core is free, and so a slow client holds up no other.
type flusher struct {
	mutex    sync.Mutex
	links    []*Link // Those from next on are waiting, and the flusher has claimed them.
	next     int
	hasSpare bool
}

// add flushes the sessions' links in the background.
func (f *flusher) add(sessions []*session) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	waiting := copy(f.links, f.links[f.next:])
	clear(f.links[waiting:])
	f.links, f.next = f.links[:waiting], 0
	for _, s := range sessions {
		if s.link != nil && s.link.claimFlush() {
			f.links = append(f.links, s.link)
		}
	}
	f.keepSpare()
}

func (f *flusher) keepSpare() {
	if f.next < len(f.links) && !f.hasSpare {
		f.hasSpare = true
		go f.run()
	}
}

func (f *flusher) run() {
	for link := f.take(true); link != nil; link = f.take(false) {
		link.flush()
	}
}

// take returns the next link that waits, or nil.
func (f *flusher) take(isSpare bool) (link *Link) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if isSpare {
		f.hasSpare = false
	}
	if f.next < len(f.links) {
		link = f.links[f.next]
		f.next++
	}
	f.keepSpare()
	return link
}
