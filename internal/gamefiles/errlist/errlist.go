// Package errlist works on the lists of mistakes that errors.Join makes of a game's files.
package errlist

import "errors"

// Map applies wrap to err, or to each error that err joins. It returns nil for nil.
func Map(err error, wrap func(error) error) error {
	if joined, is := err.(interface{ Unwrap() []error }); is {
		var errs []error
		for _, part := range joined.Unwrap() {
			errs = append(errs, Map(part, wrap))
		}
		return errors.Join(errs...)
	} else if err != nil {
		return wrap(err)
	}
	return nil
}
