package tickets

import "time"

// expiring is a map that forgets old entries as new ones come. The zero value works.
type expiring[K comparable, V any] struct {
	values map[K]V
	order  []expiry[K] // the oldest first
}

type expiry[K any] struct {
	key K
	at  time.Time
}

// put sets a key's value, which stays at least until the time that was given when the key was new.
func (e *expiring[K, V]) put(key K, value V, until, now time.Time) {
	for ; len(e.order) > 0 && now.After(e.order[0].at); e.order = e.order[1:] {
		delete(e.values, e.order[0].key)
	}
	if e.values == nil {
		e.values = map[K]V{}
	}
	if _, isKnown := e.values[key]; !isKnown {
		e.order = append(e.order, expiry[K]{key, until})
	}
	e.values[key] = value
}
