package gamefiles

import (
	"errors"

	"github.com/tickwire/tickwire/internal/gamefiles/jsonfile"
)

// A setter checks a value and stores it.
type setter func(*jsonfile.Node) error

type key struct {
	name string
	set  setter
}

func object(keys ...key) setter {
	return func(node *jsonfile.Node) error {
		names := make([]string, len(keys))
		for i, k := range keys {
			names[i] = k.name
		}
		members, err := node.Object(names...)
		errs := []error{err}
		for _, k := range keys {
			if member := members[k.name]; member != nil {
				errs = append(errs, k.set(member))
			}
		}
		return errors.Join(errs...)
	}
}

func into[T any](dst *T, get func(*jsonfile.Node) (T, error)) setter {
	return func(node *jsonfile.Node) error {
		value, err := get(node)
		if err == nil {
			*dst = value
		}
		return err
	}
}

func choice(dst *string, values []string) setter {
	return into(dst, func(node *jsonfile.Node) (string, error) { return node.Choice(values...) })
}

func count(dst *int, most int) setter { return between(dst, (*jsonfile.Node).Int, 1, most) }

func between[T int | float64](dst *T, get func(*jsonfile.Node) (T, error), least, most int) setter {
	return into(dst, func(node *jsonfile.Node) (T, error) {
		n, err := get(node)
		if rangeErr := checkRange(n, least, most); err == nil && rangeErr != nil {
			err = node.Errorf("%w", rangeErr)
		}
		return n, err
	})
}
