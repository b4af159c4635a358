package delta

import (
	"math"
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// Sequence is the value of a field that does not fit a lane: a list, a string or
// a reference. Strings are in Texts and all else in Words. A lone string or
// reference is one item, or none if it is empty.
type Sequence struct {
	Words []uint64
	Texts []string
}

// Equal reports whether two sequences hold the same items.
func (s *Sequence) Equal(other *Sequence) bool {
	return slices.Equal(s.Words, other.Words) && slices.Equal(s.Texts, other.Texts)
}

// Set copies another sequence into s's own arrays.
func (s *Sequence) Set(other *Sequence) {
	s.Words, s.Texts = append(s.Words[:0], other.Words...), append(s.Texts[:0], other.Texts...)
}

// Bytes returns about how much memory the items take.
func (s *Sequence) Bytes() int {
	n := 8*len(s.Words) + 16*len(s.Texts)
	for _, text := range s.Texts {
		n += len(text)
	}
	return n
}

// Series is a field that travels as a Sequence.
type Series struct {
	Field *ecs.Field
	Scale
}

// roundedZero is the word of a rounded 0.0. A float with a precision is stored as roundedZero plus
// its rounded value; read as a double, that is a NaN that no arithmetic produces. A float that
// cannot be rounded keeps its bits as a double.
const roundedZero = 0x7FFD_0000_8000_0000

func isRounded(word uint64) bool { return word>>32 == roundedZero>>32 }

func (s *Series) roundedWord(x float64) uint64 {
	if quanta, fits := s.round(x); fits {
		return roundedZero + uint64(quanta)
	}
	if word := math.Float64bits(x); !isRounded(word) {
		return word
	}
	return math.Float64bits(math.NaN())
}

func (s *Series) roundedFloat(word uint64) float64 {
	if isRounded(word) {
		return s.restore(int32(word - roundedZero))
	}
	return math.Float64frombits(word)
}

// zero returns the word of an item that is 0.
func (s *Series) zero() uint64 {
	if s.precision > 0 {
		return roundedZero
	}
	return 0
}

// Load puts the field's value in dst, reusing its arrays.
func (s *Series) Load(dst *Sequence, from ecs.Record) {
	dst.Words, dst.Texts = dst.Words[:0], dst.Texts[:0]
	switch f := s.Field; {
	case f.List && f.Kind == ecs.String:
		dst.Texts = append(dst.Texts, *ecs.At[[]string](from, f)...)
	case f.List:
		dst.Words = s.loadWords(dst.Words, from)
	case f.Kind == ecs.String:
		if text := *ecs.At[string](from, f); text != "" {
			dst.Texts = append(dst.Texts, text)
		}
	default:
		if e := *ecs.At[ecs.Entity](from, f); e != ecs.None {
			dst.Words = append(dst.Words, uint64(e))
		}
	}
}

func (s *Series) loadWords(dst []uint64, from ecs.Record) []uint64 {
	switch f, rounded := s.Field, s.precision > 0; {
	case f.Kind == ecs.Bool:
		return convert(dst, *ecs.At[[]bool](from, f), boolWord)
	case f.Kind == ecs.Int:
		return convert(dst, *ecs.At[[]int32](from, f), func(n int32) uint64 { return uint64(n) })
	case f.Kind == ecs.Enum:
		return convert(dst, *ecs.At[[]uint8](from, f), func(n uint8) uint64 { return uint64(n) })
	case f.Kind == ecs.Ref:
		return convert(dst, *ecs.At[[]ecs.Entity](from, f), func(e ecs.Entity) uint64 { return uint64(e) })
	case f.Kind == ecs.Float && rounded:
		return convert(dst, *ecs.At[[]float32](from, f), func(x float32) uint64 { return s.roundedWord(float64(x)) })
	case f.Kind == ecs.Float:
		return convert(dst, *ecs.At[[]float32](from, f), func(x float32) uint64 { return uint64(math.Float32bits(x)) })
	case rounded:
		return convert(dst, *ecs.At[[]float64](from, f), s.roundedWord)
	default:
		return convert(dst, *ecs.At[[]float64](from, f), math.Float64bits)
	}
}

// Store writes a value to f, a field of the same type.
func (s *Series) Store(to ecs.Record, f *ecs.Field, value *Sequence) {
	switch {
	case f.List && f.Kind == ecs.String:
		list := ecs.At[[]string](to, f)
		*list = append((*list)[:0], value.Texts...)
	case f.List:
		s.storeWords(to, f, value.Words)
	case f.Kind == ecs.String:
		*ecs.At[string](to, f) = first(value.Texts)
	default:
		*ecs.At[ecs.Entity](to, f) = ecs.Entity(first(value.Words))
	}
}

func (s *Series) storeWords(to ecs.Record, f *ecs.Field, words []uint64) {
	switch rounded := s.precision > 0; {
	case f.Kind == ecs.Bool:
		refill(to, f, words, func(word uint64) bool { return word != 0 })
	case f.Kind == ecs.Int:
		refill(to, f, words, func(word uint64) int32 { return int32(word) })
	case f.Kind == ecs.Enum:
		refill(to, f, words, func(word uint64) uint8 { return uint8(word) })
	case f.Kind == ecs.Ref:
		refill(to, f, words, func(word uint64) ecs.Entity { return ecs.Entity(word) })
	case f.Kind == ecs.Float && rounded:
		refill(to, f, words, func(word uint64) float32 { return float32(s.roundedFloat(word)) })
	case f.Kind == ecs.Float:
		refill(to, f, words, func(word uint64) float32 { return math.Float32frombits(uint32(word)) })
	case rounded:
		refill(to, f, words, s.roundedFloat)
	default:
		refill(to, f, words, math.Float64frombits)
	}
}

func convert[From, To any](dst []To, items []From, to func(From) To) []To {
	for _, item := range items {
		dst = append(dst, to(item))
	}
	return dst
}

func refill[T any](r ecs.Record, f *ecs.Field, words []uint64, to func(uint64) T) {
	list := ecs.At[[]T](r, f)
	*list = convert((*list)[:0], words, to)
}

func first[T any](items []T) (item T) {
	if len(items) > 0 {
		item = items[0]
	}
	return item
}
