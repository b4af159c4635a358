package tickwire

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/internal/server/rooms"
	"github.com/tickwire/tickwire/internal/storage/accounts"
	"github.com/tickwire/tickwire/internal/storage/saves"
)

// maxProfileCauses is how many different reasons for refusing a profile a check lists.
const maxProfileCauses = 20

// DataReport counts what CheckData has tried.
type DataReport struct{ Saves, Profiles int }

// CheckData tries the game on every save in a data folder and on every profile in a database. It changes nothing,
// and a server may be using both. They are named as in ServerConfig: without a database, the folder's own is
// tried if it has one, and without a folder only profiles are. The error joins everything that would not open or
// would lose data.
func (g *Game) CheckData(ctx context.Context, folder, database string) (report DataReport, err error) {
	if folder == "" && database == "" {
		return report, errors.New("name a data folder or a database to check")
	}
	location := database
	if location == "" {
		if location, err = accounts.Of(folder); err != nil {
			return report, err
		}
	}
	var errs []error
	if folder != "" {
		err := rooms.TrySaves(ctx, g.served(), saves.ViewFolder(folder), func(room string, outcome error) {
			if report.Saves++; outcome != nil {
				errs = append(errs, fmt.Errorf("room %s: %w", room, outcome))
			}
		})
		if err != nil {
			return report, err
		}
	}
	if database != "" || accounts.Exists(location) {
		report.Profiles, err = g.tryProfiles(ctx, location)
	} else if report.Saves == 0 {
		err = fmt.Errorf("%s has no saves and no database; is it the server's data folder?", folder)
	}
	return report, errors.Join(append(errs, err)...)
}

// tryProfiles migrates every profile of a database, as a join would.
func (g *Game) tryProfiles(ctx context.Context, location string) (tried int, err error) {
	if err := accounts.Validate(location); err != nil {
		return 0, err
	}
	if !accounts.Exists(location) {
		return 0, fmt.Errorf("there is no database at %s", location)
	}
	room, err := g.NewRoom(RoomConfig{})
	if err != nil {
		return 0, err
	}
	defer room.Release()
	db, err := accounts.OpenReadOnly(ctx, location)
	if err != nil {
		return 0, err
	}
	var failures profileFailures
	err = db.Profiles(ctx, func(account string, profile []byte) error {
		tried++
		_, losses, err := room.World().ReadProfile(profile)
		if err != nil {
			failures.add(account, err)
		}
		for _, loss := range losses {
			failures.add(account, loss)
		}
		return ctx.Err()
	})
	return tried, errors.Join(failures.err(), err, db.Close())
}

// profileFailures groups failures by their cause, since one mistake may affect a million profiles.
type profileFailures struct {
	groups   []failureGroup
	unlisted int // failures whose cause came after maxProfileCauses others
}

type failureGroup struct {
	cause    error
	text     string
	account  string // the first that failed for this cause
	accounts int
}

func (f *profileFailures) add(account string, cause error) {
	text := cause.Error()
	switch i := slices.IndexFunc(f.groups, func(g failureGroup) bool { return g.text == text }); {
	case i >= 0:
		f.groups[i].accounts++
	case len(f.groups) < maxProfileCauses:
		f.groups = append(f.groups, failureGroup{cause, text, account, 1})
	default:
		f.unlisted++
	}
}

func (f *profileFailures) err() error {
	var errs []error
	for _, g := range f.groups {
		whose := "the profile of account " + g.account
		if g.accounts > 1 {
			whose = fmt.Sprintf("%d profiles, such as that of account %s", g.accounts, g.account)
		}
		errs = append(errs, fmt.Errorf("%s: %w", whose, g.cause))
	}
	if f.unlisted > 0 {
		errs = append(errs, fmt.Errorf("profiles have %d more failures", f.unlisted))
	}
	return errors.Join(errs...)
}
