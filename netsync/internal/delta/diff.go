package delta

// A splice is one step in turning an old list into a new one: pass over some old
// items, insert some new ones, and keep a run of old ones. Old items that the
// last splice leaves over are dropped.
type splice struct{ skip, insert, keep int }

const (
	searchWidth = 8 // the most items that a search for the next common run passes over
	commonRun   = 4 // how many equal items make a run worth keeping
	maxMisses   = 4 // After this many failed searches in a row, diff only compares items at equal positions.
)

// diff appends splices that turn old into now. It takes linear time, and finds the
// edits that games make: changes in place, and insertions and removals at a few places.
func diff[T comparable](dst []splice, old, now []T) []splice {
	head := commonPrefix(old, now)
	tail := 0
	for tail < min(len(old), len(now))-head && old[len(old)-1-tail] == now[len(now)-1-tail] {
		tail++
	}
	if head > 0 {
		dst = append(dst, splice{keep: head})
	}
	old, now = old[head:len(old)-tail], now[head:len(now)-tail]
	var s splice
	for misses := 0; len(now) > 0 && len(old) > 0; {
		width := searchWidth
		if misses >= maxMisses {
			width = 0
		}
		skip, insert, found := findRun(old, now, width)
		if !found {
			skip, insert, misses = 1, 1, misses+1
		}
		s.skip, s.insert, old, now = s.skip+skip, s.insert+insert, old[skip:], now[insert:]
		if found {
			s.keep = commonPrefix(old, now)
			dst, old, now = append(dst, s), old[s.keep:], now[s.keep:]
			s, misses = splice{}, 0
		}
	}
	if s = (splice{s.skip + len(old), s.insert + len(now), tail}); s.insert > 0 || s.keep > 0 {
		dst = append(dst, s)
	}
	return dst
}

// findRun looks for the nearest positions from which both lists have a run of equal items.
func findRun[T comparable](old, now []T, width int) (skip, insert int, found bool) {
	for distance := 0; distance <= width; distance++ {
		for skip := max(distance-len(now)+1, 0); skip <= min(distance, len(old)-1); skip++ {
			a, b := old[skip:], now[distance-skip:]
			if need := min(commonRun, len(a), len(b)); commonPrefix(a[:need], b[:need]) == need {
				return skip, distance - skip, true
			}
		}
	}
	return 0, 0, false
}

func commonPrefix[T comparable](a, b []T) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
