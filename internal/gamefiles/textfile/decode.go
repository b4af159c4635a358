package textfile

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Normalize turns bytes into text with "\n" line endings. A byte-order mark chooses UTF-8 or UTF-16, and
// is dropped. Without a mark the bytes count as UTF-8. Unlike [Decode], Normalize refuses nothing.
func Normalize(data []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // These decoders never fail.
	return lineEndings.Replace(string(text))
}

// Decode is [Read] for a file's bytes that are already in memory.
func Decode(name string, data []byte) (string, error) {
	text := Normalize(data)
	// The decoder puts U+FFFD in place of half of a UTF-16 character, but a file may also hold a real U+FFFD.
	hasRealFFFD := bytes.Contains(data, []byte("\xFD\xFF")) || bytes.Contains(data, []byte("\xFF\xFD")) || bytes.Contains(data, []byte("\uFFFD"))
	for i, r := range text {
		var problem string
		switch {
		case r == 0:
			problem = "a zero byte is not text, and UTF-16 needs a byte-order mark"
		case r != utf8.RuneError:
			continue
		case !strings.HasPrefix(text[i:], "\uFFFD"):
			problem = fmt.Sprintf("byte 0x%02X is not valid UTF-8", text[i])
		case hasRealFFFD:
			continue
		default:
			problem = "the UTF-16 text has half of a character"
		}
		return "", fmt.Errorf("%s:%d: %s; save the file as UTF-8", name, 1+strings.Count(text[:i], "\n"), problem)
	}
	return text, nil
}
