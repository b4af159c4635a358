package transport

import (
	"strings"
	"testing"
)

func TestJoinURLsGetTheirDefaultsAndPrintBack(t *testing.T) {
	for text, want := range map[string]URL{
		"tickwire://example.com:9/den_1-a#Ab-_9": {"example.com:9", "den_1-a", "Ab-_9"},
		"tickwire://example.com":                 {"example.com:4433", "main", ""},
		" TICKWIRE://localhost/#pin\r\n":         {"localhost:4433", "main", "pin"},
		"tickwire://127.0.0.1:5#pin":             {"127.0.0.1:5", "main", "pin"},
		"tickwire://host/Den/":                   {"host:4433", "den", ""},
		"tickwire://host/*":                      {"host:4433", AnyRoom, ""},
		"tickwire://[::1]":                       {"[::1]:4433", "main", ""},
		"tickwire://[fe80::1%25eth0]:7/a":        {"[fe80::1%eth0]:7", "a", ""},
	} {
		if got, err := ParseURL(text); err != nil || got != want {
			t.Errorf("ParseURL(%q) = %#v, %v; want %#v", text, got, err, want)
		}
		if again, err := ParseURL(want.String()); err != nil || again != want {
			t.Errorf("%s reads back as %#v, %v", want, again, err)
		}
	}
}

func TestBadJoinURLsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                        "must start with tickwire://",
		"localhost:4433":          "must start with tickwire://",
		"https://host":            "must start with tickwire://",
		"tickwire://":             "host is missing",
		"tickwire://:4433/main":   "host is missing",
		"tickwire://::1":          "in brackets",
		"tickwire://host:0":       "from 1 to 65535",
		"tickwire://host:65536":   "from 1 to 65535",
		"tickwire://host:abc":     "invalid port",
		"tickwire://me@host":      "no user name",
		"tickwire://host/a?pin=b": "no ?query",
		"tickwire://host/a/../b":  `room "a/../b"`,
		"tickwire://host/a#b.c":   `pin "b.c"`,
	} {
		if _, err := ParseURL(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("ParseURL(%q): %v; want an error with %q", text, err, want)
		}
	}
}

func TestRoomNames(t *testing.T) {
	longest := strings.Repeat("a", 64)
	for name, want := range map[string]bool{
		"a": true, "den_1-b": true, longest: true,
		"": false, AnyRoom: false, longest + "a": false, "aBc": false, "a.b": false, "aéa": false, "a\n": false,
	} {
		if ValidRoom(name) != want {
			t.Errorf("ValidRoom(%q) is not %v", name, want)
		}
	}
}
