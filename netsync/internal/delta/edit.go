package delta

// A lone string travels as a Text, and a lone reference as a Number. A list
// travels as an edit: the number of its splices, and for each
//
//	Number   how many old items to pass over
//	Number   how many items to insert, and then each
//	1 bit    1 if the next number counts the old items that are left after the run
//	Number   how many old items to keep, or how many that leaves
//
// An inserted string is a Text. Any other item is a Number: the zigzag of its
// difference from a guess.

import "github.com/tickwire/tickwire/ecs"

// Edit describes how one sequence has changed. It is computed once, and can be written to any number of feeds.
type Edit struct {
	splices  []splice
	oldItems int
	inserted Sequence // the inserted items; words are already encoded as differences from their guesses
}

// guess predicts the next word of a list. The word two places back suits both x, y pairs and single
// values. For the first two words, the old list's word is the guess.
func (s *Series) guess(old, sofar []uint64) uint64 {
	switch n := len(sofar); {
	case n >= 2:
		return sofar[n-2]
	case n < len(old):
		return old[n]
	}
	return s.zero()
}

// Diff sets e to the edit that turns old into now.
func (s *Series) Diff(e *Edit, old, now *Sequence) {
	if !s.Field.List {
		e.inserted.Set(now)
		return
	}
	e.oldItems, e.inserted = len(old.Words)+len(old.Texts), Sequence{e.inserted.Words[:0], e.inserted.Texts[:0]}
	if s.Field.Kind == ecs.String {
		e.splices = diff(e.splices[:0], old.Texts, now.Texts)
	} else {
		e.splices = diff(e.splices[:0], old.Words, now.Words)
	}
	at := 0
	for _, step := range e.splices {
		for i := at; i < at+step.insert; i++ {
			if s.Field.Kind == ecs.String {
				e.inserted.Texts = append(e.inserted.Texts, now.Texts[i])
			} else {
				miss := int64(now.Words[i] - s.guess(old.Words, now.Words[:i]))
				e.inserted.Words = append(e.inserted.Words, uint64(miss<<1^miss>>63))
			}
		}
		at += step.insert + step.keep
	}
}

// Edit writes an edit of a field.
func (w *Writer) Edit(s *Series, e *Edit) {
	isText := s.Field.Kind == ecs.String
	if !s.Field.List {
		if isText {
			w.Text(first(e.inserted.Texts))
		} else {
			w.Number(first(e.inserted.Words))
		}
		return
	}
	w.Count(len(e.splices))
	left, next := e.oldItems, 0
	for _, step := range e.splices {
		w.Count(step.skip)
		w.Count(step.insert)
		for end := next + step.insert; next < end; next++ {
			if isText {
				w.Text(e.inserted.Texts[next])
			} else {
				w.Number(e.inserted.Words[next])
			}
		}
		left -= step.skip + step.keep
		w.Flag(left < step.keep)
		w.Count(min(left, step.keep))
	}
}

// Edit reads an edit of old, and puts the result in dst, which must not be old.
func (r *Reader) Edit(s *Series, dst, old *Sequence) {
	dst.Words, dst.Texts = dst.Words[:0], dst.Texts[:0]
	switch isText := s.Field.Kind == ecs.String; {
	case s.Field.List && isText:
		dst.Texts = readSplices(r, dst.Texts, old.Texts, func([]string) string { return r.Text() })
	case s.Field.List:
		dst.Words = readSplices(r, dst.Words, old.Words, func(sofar []uint64) uint64 {
			miss := r.Number()
			return s.guess(old.Words, sofar) + (miss>>1 ^ -(miss & 1))
		})
	case isText:
		if text := r.Text(); text != "" {
			dst.Texts = append(dst.Texts, text)
		}
	default:
		if word := r.Number(); word != 0 {
			dst.Words = append(dst.Words, word)
		}
	}
}

func readSplices[T any](r *Reader, dst, old []T, readItem func(sofar []T) T) []T {
	for range r.Items() {
		old = old[r.Count(len(old)):]
		for range r.Items() {
			dst = append(dst, readItem(dst))
		}
		fromEnd, keep := r.Flag(), r.Count(len(old))
		if fromEnd {
			keep = len(old) - keep
		}
		dst, old = append(dst, old[:keep]...), old[keep:]
	}
	return dst
}
