package textfile_test

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/tickwire/tickwire/internal/gamefiles/textfile"
)

func wide(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func read(data string) (string, error) {
	return textfile.Read(fstest.MapFS{"a.lua": {Data: []byte(data)}}, "a.lua")
}

func TestEveryWayOfSavingReadsTheSame(t *testing.T) {
	const want = "-- змейка 🐍 \uFFFD\nreturn 1\n"
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		text := strings.ReplaceAll(want, "\n", ending)
		marked := "\uFEFF" + text
		for _, data := range []string{text, marked, wide(binary.LittleEndian, marked), wide(binary.BigEndian, marked)} {
			if got, err := read(data); got != want || err != nil {
				t.Errorf("%q reads as %q, %v", data, got, err)
			}
		}
	}
}

func TestBadFilesNameTheLineAndCause(t *testing.T) {
	for data, want := range map[string]string{
		"a\r\nb\rcaf\xe9":                       "a.lua:3: byte 0xE9 is not valid UTF-8; save the file as UTF-8",
		"\xff\xfea\x00\n\x00b":                  "a.lua:2: the UTF-16 text has half",
		"\xff\xfe\x3d\xd8a\x00":                 "a.lua:1: the UTF-16 text has half",
		"\xff\xfe\x00\x00a\x00\x00\x00":         "a.lua:1: a zero byte",
		wide(binary.LittleEndian, "return 1"):   "a.lua:1: a zero byte is not text, and UTF-16 needs a byte-order mark",
		"\uFEFFa\n\xe9":                         "a.lua:2: byte 0xE9",
		strings.Repeat("a", textfile.MaxSize+1): "a.lua: the file is larger than the limit of 4 MiB",
	} {
		if _, err := read(data); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %s", data, err, want)
		}
	}
}

func TestEmptyAndLargestFilesAreRead(t *testing.T) {
	for _, size := range []int{0, textfile.MaxSize} {
		if got, err := read(strings.Repeat("a", size)); len(got) != size || err != nil {
			t.Errorf("read %d of %d bytes: %v", len(got), size, err)
		}
	}
}

func TestMissingFilesAndFoldersAreToldApart(t *testing.T) {
	fsys := fstest.MapFS{"dir/a.lua": {}}
	if _, err := textfile.Read(fsys, "b.lua"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing file: %v", err)
	}
	if _, err := textfile.Read(fsys, "dir"); err == nil || !strings.Contains(err.Error(), "folder") {
		t.Errorf("folder: %v", err)
	}
}
