package outbox

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// CheckPath returns an error unless a call's path stays below the URL of whatever service it is added to. A path is
// empty or starts with a slash, and may end with a query.
func CheckPath(path string) error {
	refuse := func(why string) error { return fmt.Errorf("the path %.64q %s", path, why) }
	escaped, _, _ := strings.Cut(path, "?")
	plain, err := url.PathUnescape(escaped)
	switch {
	case escaped != "" && escaped[0] != '/':
		return refuse(`must start with "/"`)
	case strings.ContainsFunc(path, func(r rune) bool { return r <= ' ' || r > '~' || r == '#' }):
		return refuse(`must be printable ASCII without spaces or "#": write other characters as %XX`)
	case err != nil:
		return refuse(`has a "%" without two hexadecimal digits`)
	}
	// Some servers take a backslash for a slash, or ignore a segment from its semicolon on.
	for _, segment := range strings.FieldsFunc(plain, func(r rune) bool { return r == '/' || r == '\\' }) {
		if name, _, _ := strings.Cut(segment, ";"); name == ".." {
			return refuse(`cannot have "..", which would leave the service's URL`)
		}
	}
	return nil
}

// CheckService returns why a server cannot have a service of this name, or nil. The error does not show the name,
// which may be a URL by mistake.
func CheckService(name string) error {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	if name == "" || len(name) > 64 || strings.Trim(name, allowed) != "" {
		return errors.New("a service's name is 1 to 64 letters, digits, _ and -")
	}
	return nil
}
