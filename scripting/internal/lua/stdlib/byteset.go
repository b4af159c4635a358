package stdlib

// A byteSet is what one position of a pattern accepts.
type byteSet [4]uint64

func (s *byteSet) has(char byte) bool { return s[char/64]&(1<<(char%64)) != 0 }

func (s *byteSet) addRange(first, last byte) {
	for word := range s {
		if low, high := max(int(first)-64*word, 0), min(int(last)-64*word, 63); low <= high {
			s[word] |= ^uint64(0) >> (63 - high + low) << low
		}
	}
}

func (s *byteSet) addAll(other *byteSet) {
	for word := range s {
		s[word] |= other[word]
	}
}

func (s *byteSet) invert() {
	for word := range s {
		s[word] = ^s[word]
	}
}

// ranges reads pairs of a first and a last byte.
func ranges(pairs string) (set byteSet) {
	for i := 0; i < len(pairs); i += 2 {
		set.addRange(pairs[i], pairs[i+1])
	}
	return set
}

// These sets never change, so compiled patterns point into them.
var (
	anyByte          = ranges("\x00\xff")
	literal, escaped = byteClasses() // what x and %x accept
)

func byteClasses() (literal, escaped *[256]byteSet) {
	literal, escaped = new([256]byteSet), new([256]byteSet)
	for char := range literal {
		literal[char].addRange(byte(char), byte(char))
	}
	*escaped = *literal
	for class, pairs := range map[byte]string{
		'a': "azAZ", 'c': "\x00\x1f\x7f\x7f", 'd': "09", 'g': "!~", 'l': "az", 'p': "!/:@[`{~",
		's': "\t\r  ", 'u': "AZ", 'w': "azAZ09", 'x': "afAF09", 'z': "\x00\x00",
	} {
		escaped[class], escaped[toUpper(class)] = ranges(pairs), ranges(pairs)
		escaped[toUpper(class)].invert()
	}
	return literal, escaped
}
