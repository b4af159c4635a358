package netsync

import "sync"

// A waker wakes the links' writer goroutines once a tick has encoded all its batches. It does so on a goroutine
// of its own, because a woken writer may take over the core of the goroutine that woke it, and that must not
// happen to the tick's goroutine.
type waker struct {
	mutex   sync.Mutex
	waiting []*Link
	running bool
	waking  []*Link // Only the running goroutine uses this.
}

func (w *waker) wake(sessions []*session) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.waiting = w.waiting[:0]
	for _, s := range sessions {
		if s.link != nil && s.link.hasWriter.Load() {
			w.waiting = append(w.waiting, s.link)
		}
	}
	if len(w.waiting) > 0 && !w.running {
		w.running = true
		go w.run()
	}
}

func (w *waker) run() {
	for w.takeWaiting() {
		for _, link := range w.waking {
			signal(link.written)
		}
		clear(w.waking)
	}
}

func (w *waker) takeWaiting() bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.waking, w.waiting = w.waiting, w.waking[:0]
	w.running = len(w.waking) > 0
	return w.running
}
