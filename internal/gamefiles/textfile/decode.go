package textfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Decode is [Read] for a file's bytes that are already in memory.
func Decode(name string, data []byte) (string, error) {
	var text, problem string
	if order := utf16Order(data); order != nil {
		text, problem = fromUTF16(data, order)
	} else {
		text, problem = fromUTF8(data)
	}
	// UTF-32 and binary files can pass for either encoding, but are full of zeros.
	if before, _, found := strings.Cut(text, "\x00"); found {
		text, problem = before, "a zero byte is not text"
	}
	text = lineEndings.Replace(strings.TrimLeft(text, "\uFEFF"))
	if problem != "" {
		return "", fmt.Errorf("%s:%d: %s; save the file as UTF-8", name, 1+strings.Count(text, "\n"), problem)
	}
	return text, nil
}

// utf16Order returns the byte order of UTF-16 text, or nil for anything else.
// Without a mark the evidence is ASCII, which has a zero on the same side of
// every pair; UTF-8 text has no zeros at all.
func utf16Order(data []byte) binary.ByteOrder {
	var zeros [2]int
	for i, b := range data {
		if b == 0 {
			zeros[i%2]++
		}
	}
	evident := func(side int) bool { return zeros[side] > len(data)/8 && zeros[side] > 4*zeros[1-side] }
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		return binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}), evident(0):
		return binary.BigEndian
	case evident(1):
		return binary.LittleEndian
	}
	return nil
}

// fromUTF8 returns the text up to the first problem, if there is one.
func fromUTF8(data []byte) (text, problem string) {
	for i := 0; i < len(data); {
		r, size := utf8.DecodeRune(data[i:])
		if r == utf8.RuneError && size == 1 {
			return string(data[:i]), fmt.Sprintf("byte 0x%02X is not valid UTF-8", data[i])
		}
		i += size
	}
	return string(data), ""
}

// fromUTF16 returns the text up to the first problem, if there is one.
func fromUTF16(data []byte, order binary.ByteOrder) (text, problem string) {
	const broken = "the UTF-16 text has half of a character"
	var out strings.Builder
	for len(data) > 0 {
		if len(data) < 2 {
			return out.String(), broken
		}
		r := rune(order.Uint16(data))
		data = data[2:]
		if utf16.IsSurrogate(r) {
			if len(data) < 2 {
				return out.String(), broken
			}
			if r = utf16.DecodeRune(r, rune(order.Uint16(data))); r == utf8.RuneError {
				return out.String(), broken
			}
			data = data[2:]
		}
		out.WriteRune(r)
	}
	return out.String(), ""
}
