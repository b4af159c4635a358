package mapfile

import (
	"encoding/hex"
	"strings"
)

// A colour holds red, green, blue and alpha. It is nil where a file gives no colour.
type colour []byte

// parseColour reads "#RRGGBB" or "#AARRGGBB", with or without the "#". It returns nil for any other text.
func parseColour(text string) colour {
	switch c, err := hex.DecodeString(strings.TrimPrefix(text, "#")); {
	case err == nil && len(c) == 3:
		return append(c, 255)
	case err == nil && len(c) == 4:
		return append(c[1:], c[0])
	}
	return nil
}

func (e *element) colour(name string) colour {
	c := parseColour(e.get(name))
	if c == nil && e.get(name) != "" {
		e.fail("the %s of this %s is %.40q; it must be a colour such as #ff8000", name, e.name, e.get(name))
	}
	return c
}

// times returns one colour as tinted by another.
func (c colour) times(tint colour) colour {
	if c == nil {
		return tint
	} else if tint == nil {
		return c
	}
	product := make(colour, len(c))
	for i := range product {
		product[i] = byte((int(c[i])*int(tint[i]) + 127) / 255)
	}
	return product
}

// css returns "#rrggbbaa", or "" for no colour.
func (c colour) css() string {
	if c == nil {
		return ""
	}
	return "#" + hex.EncodeToString(c)
}

// opaque returns "#rrggbb", or "" for no colour.
func (c colour) opaque() string { return c[:min(len(c), 3)].css() }
