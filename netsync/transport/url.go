package transport

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/tickwire/tickwire/internal/wire/roomname"
)

const (
	// defaultPort is the port of a join URL that names none.
	defaultPort = 4433
	// DefaultRoom is the room of a join URL that names none.
	DefaultRoom = "main"
	// AnyRoom asks for any open room of [MainKind] with a free seat. A kind's name after it asks for that kind.
	AnyRoom = "*"
	// MainKind is the kind of [DefaultRoom], and of every room that a player starts by name.
	MainKind = "main"

	scheme        = "tickwire://"
	maxRoomLength = roomname.MaxLength
	pinAlphabet   = "abcdefghijklmnopqrstuvwxyz0123456789_-"
)

// URL is a join URL: tickwire://HOST:PORT/ROOM#PIN.
type URL struct {
	// Host is the server's host:port, with an IPv6 address in brackets.
	Host string
	// Room is a room's name, or [AnyRoom] with or without a kind.
	Room string
	// Pin identifies a self-signed server. If it is empty, the server's
	// certificate is verified in the usual way.
	Pin string
}

// ParseURL reads a join URL, and fills in the port 4433 and [DefaultRoom]. It puts the room in lower case.
func ParseURL(text string) (URL, error) {
	parsed, err := parseURL(strings.TrimSpace(text))
	if err != nil {
		return URL{}, fmt.Errorf("join URL %q: %w", text, err)
	}
	return parsed, nil
}

func parseURL(text string) (URL, error) {
	if !strings.HasPrefix(strings.ToLower(text), scheme) {
		return URL{}, errors.New("it must start with " + scheme + ", as in " + scheme + "HOST:PORT/ROOM#PIN")
	}
	authority := text[len(scheme):]
	if end := strings.IndexAny(authority, "/?#"); end >= 0 {
		authority = authority[:end]
	}
	if strings.Count(authority, ":") > 1 && !strings.ContainsAny(authority, "[@") {
		return URL{}, errors.New("an IPv6 address goes in brackets, as in [::1]:4433")
	}
	parts, err := url.Parse(text)
	if err != nil {
		return URL{}, errors.Unwrap(err) // The wrapper only repeats the text.
	}
	if parts.User != nil || parts.RawQuery != "" {
		return URL{}, errors.New("it takes no user name and no ?query")
	}
	host, err := hostAndPort(parts)
	if err != nil {
		return URL{}, err
	}
	room := cmp.Or(strings.ToLower(strings.Trim(parts.Path, "/")), DefaultRoom)
	if _, isAny := AnyOfKind(room); !isAny && !ValidRoom(room) {
		return URL{}, fmt.Errorf("the room %q must be 1 to %d of a-z, 0-9, _ and -, or * or *KIND for any room", room, maxRoomLength)
	}
	if strings.Trim(strings.ToLower(parts.Fragment), pinAlphabet) != "" {
		return URL{}, fmt.Errorf("the pin %q may hold only letters, digits, _ and -", parts.Fragment)
	}
	return URL{Host: host, Room: room, Pin: parts.Fragment}, nil
}

func hostAndPort(parts *url.URL) (string, error) {
	if parts.Hostname() == "" {
		return "", errors.New("the host is missing")
	}
	port, err := strconv.ParseUint(cmp.Or(parts.Port(), strconv.Itoa(defaultPort)), 10, 16)
	if err != nil || port == 0 {
		return "", fmt.Errorf("the port %s must be from 1 to 65535", parts.Port())
	}
	return net.JoinHostPort(parts.Hostname(), strconv.FormatUint(port, 10)), nil
}

// String returns the URL in the form that [ParseURL] reads.
func (u URL) String() string {
	text := scheme + strings.ReplaceAll(u.Host, "%", "%25") + "/" + cmp.Or(u.Room, DefaultRoom)
	if u.Pin != "" {
		text += "#" + u.Pin
	}
	return text
}

// ValidRoom reports whether a room can have this name: 1 to 64 of a-z, 0-9, _
// and -. [AnyRoom] is not a name.
func ValidRoom(name string) bool { return roomname.Valid(name) }

// ValidKind reports whether a kind of room can have this name. With the * before it, it is as long as a room's name may be.
func ValidKind(name string) bool { return ValidRoom(name) && len(name) < maxRoomLength }

// AnyOfKind reports whether room is "*" or "*KIND", and returns the kind that it asks for.
func AnyOfKind(room string) (kind string, isAny bool) {
	kind, isAny = strings.CutPrefix(room, AnyRoom)
	if kind = cmp.Or(kind, MainKind); !isAny || !ValidKind(kind) {
		return "", false
	}
	return kind, true
}
