package tickwire

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/internal/gamefiles"
	"github.com/tickwire/tickwire/internal/gamefiles/errlist"
)

// check tries each kind of room. What several kinds have in common is reported once, for the first of them.
func (g *Game) check(ctx context.Context, assetsAreWhole bool) (Report, error) {
	all := Report{Warnings: slices.Clone(g.warnings)}
	var errs []error
	profiles := map[string][]string{} // the names of each kind's profile components
	seen := map[string]bool{}
	for _, kind := range g.kindNames() {
		prefix := fmt.Sprintf("in a room of the kind %q: ", kind)
		if kind == gamefiles.MainKind {
			prefix = ""
		}
		appendNew := func(dst, lines []string) []string {
			for _, line := range lines {
				if !seen[line] {
					seen[line], dst = true, append(dst, prefix+line)
				}
			}
			return dst
		}
		report, err := g.checkKind(ctx, kind, assetsAreWhole, func(room *Room) { profiles[kind] = profileNames(room) })
		all.Warnings, all.Notes = appendNew(all.Warnings, report.Warnings), appendNew(all.Notes, report.Notes)
		all.Components, all.Assets = max(all.Components, report.Components), max(all.Assets, report.Assets)
		all.Systems, all.Commands = max(all.Systems, report.Systems), max(all.Commands, report.Commands)
		all.Ticks += report.Ticks
		if own, ofMain := profiles[kind], profiles[gamefiles.MainKind]; own != nil && ofMain != nil && !slices.Equal(own, ofMain) {
			errs = append(errs, fmt.Errorf("the kind %q has the profile components %q, and main has %q; declare them whatever Room.Kind is", kind, own, ofMain))
		}
		errs = append(errs, errlist.Map(err, func(err error) error {
			if seen[err.Error()] {
				return nil
			}
			seen[err.Error()] = true
			if prefix == "" {
				return err
			}
			return fmt.Errorf("%w (in a room of the kind %q)", err, kind)
		}))
	}
	return all, errors.Join(errs...)
}

// profileNames returns the sorted names of a room's profile components. The list may be empty, but is never nil.
func profileNames(room *Room) []string {
	names := []string{}
	for _, c := range room.World().ProfileComponents() {
		names = append(names, c.Name())
	}
	slices.Sort(names)
	return names
}
