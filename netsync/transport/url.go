package transport

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
)

const (
	// defaultPort is the port of a join URL that names none.
	defaultPort = 4433
	// DefaultRoom is the room of a join URL that names none.
	DefaultRoom = "main"
	// AnyRoom asks for any open room with a free seat.
	AnyRoom = "*"

	scheme        = "tickwire://"
	maxRoomLength = 64
	roomAlphabet  = "abcdefghijklmnopqrstuvwxyz0123456789_-"
)

// URL is a join URL: tickwire://HOST:PORT/ROOM#PIN.
type URL struct {
	// Host is the server's host:port, with an IPv6 address in brackets.
	Host string
	// Room is a room's name or [AnyRoom].
	Room string
	// Pin identifies a self-signed server. If it is empty, the server's
	// certificate is verified in the usual way.
	Pin string
}

// ParseURL reads a join URL, and fills in the port 4433 and [DefaultRoom].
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
	room := cmp.Or(strings.Trim(parts.Path, "/"), DefaultRoom)
	if room != AnyRoom && !ValidRoom(room) {
		return URL{}, fmt.Errorf("the room %q must be 1 to %d of a-z, 0-9, _ and -, or * for any room", room, maxRoomLength)
	}
	if strings.Trim(strings.ToLower(parts.Fragment), roomAlphabet) != "" {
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
func ValidRoom(name string) bool {
	return name != "" && len(name) <= maxRoomLength && strings.Trim(name, roomAlphabet) == ""
}
