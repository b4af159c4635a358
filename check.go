package tickwire

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/gamefiles/errlist"
	"github.com/tickwire/tickwire/internal/suggest"
	"github.com/tickwire/tickwire/systems"
	"github.com/tickwire/tickwire/systems/visibility"
)

// A check runs the game until every system has run twice, but for no fewer and no more ticks than these.
const minTrialTicks, maxTrialTicks = 10, 600

// Report is what a check has found besides errors.
type Report struct {
	Warnings []string
	// Notes has a line for each Lua system with an "each" function, which says whether the function is compiled or
	// which line prevents that. Notes also lists the assets whose names are hidden from some players,
	// and all that clients are sent so that they can predict.
	Notes []string

	// These fields count the game's parts, including the built-in parts. In a game with several kinds of room they
	// count those of the kind that has the most. Ticks is how long the check ran the game, in all kinds together.
	Components, Assets, Systems, Commands, Modules, Ticks int
}

// Check loads the game in dir and checks it, like Load followed by Game.Check. Unlike Load, it carries on past
// broken files.
func Check(ctx context.Context, dir string) (Report, error) {
	fsys, err := openFolder(dir)
	if err != nil {
		return Report{}, err
	}
	game, folder, readErr := read(fsys, dir)
	if folder == nil {
		return Report{}, readErr
	}
	report := Report{Warnings: folder.Warnings}
	if game != nil && !folder.ScriptsMissing {
		report, err = game.check(ctx, !folder.AssetsMissing)
		if readErr == nil {
			err = errors.Join(game.validate(), err)
		}
	}
	warnings, modulesErr := folder.CheckModules()
	report.Warnings, report.Modules = slices.Concat(report.Warnings, warnings), len(folder.Modules)
	return report, errors.Join(readErr, withMapMistakes(err, &folder.Maps), modulesErr)
}

// Check tries the game out: it makes a room of each kind, runs a few ticks with a player in it,
// and lets the player leave. It checks the game's modules too. The error joins every
// mistake that it finds, except those that may only be consequences of an earlier mistake.
func (g *Game) Check(ctx context.Context) (Report, error) {
	if err := g.validate(); err != nil {
		return Report{Warnings: g.Warnings()}, err
	}
	report, err := g.check(ctx, true)
	errs := []error{withMapMistakes(err, &g.maps)}
	for _, m := range g.modules { // A loaded game no longer knows its modules' folders, so messages use the modules' names.
		warnings, err := m.Check()
		for _, warning := range warnings {
			report.Warnings = append(report.Warnings, fmt.Sprintf("module %q: %s", m.Name, warning))
		}
		errs = append(errs, errlist.Map(err, func(err error) error { return fmt.Errorf("module %q: %w", m.Name, err) }))
	}
	report.Modules = len(g.modules)
	return report, errors.Join(errs...)
}

// checkKind tries one kind of room, with its default options. Once the room has its components, declared gets it.
func (g *Game) checkKind(ctx context.Context, kind string, assetsAreWhole bool, declared func(*Room)) (report Report, err error) {
	room := systems.NewRoom(g.roomConfig(RoomConfig{Name: kind, Kind: kind}))
	defer room.Release()
	run, err := g.declare(room, func(string) {})
	if err != nil {
		return report, err
	}
	declared(room)
	assetErr := g.assets.Define(room.World())
	if err := run.link(); err != nil {
		return report, errors.Join(assetErr, err)
	}
	// A fault of OnStart is reported below with the other faults. Any other error ends the check.
	if err := room.Start(); err != nil && len(room.Faults().Distinct()) == 0 {
		return report, errors.Join(assetErr, err)
	}
	report.Warnings = append(report.Warnings, replacedBuiltins(room)...)
	if assetErr != nil || !assetsAreWhole {
		return report, assetErr // With broken assets, running the game would only add a fault for each spawn.
	}
	report.Warnings = append(report.Warnings, undrawn(&g.maps.Library, room.World())...)
	if len(room.Faults().Distinct()) == 0 {
		err = report.try(ctx, room)
	}
	report.Notes = append(report.Notes, withheldNames(room.World())...)
	report.Warnings = append(report.Warnings, misspeltStores(room.World())...)
	sent, sendErr := sentToClients(room)
	report.Notes = append(report.Notes, sent...)
	errs := room.Faults().Distinct()
	if run.scripts != nil {
		errs = append(errs, run.scripts.PredictionMistakes()...)
	}
	return report, errors.Join(errors.Join(errs...), err, sendErr)
}

// try plays a started room for some ticks. The room's fault log collects what goes wrong.
func (r *Report) try(ctx context.Context, room *Room) error {
	world := room.World()
	r.Components, r.Assets = len(world.Components()), len(world.Assets())
	r.Systems, r.Commands = len(room.Systems()), len(room.Commands())

	player, err := room.Join(systems.Applicant{Name: "player1", Options: map[string]any{}})
	if err != nil && len(room.Faults().Distinct()) == 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("the game was tried without a player, since it turned one away: %v", err))
	}
	slowest := slices.MaxFunc(room.Systems(), func(a, b systems.System) int { return a.Every - b.Every })
	ticks := max(2*min(slowest.Every, maxTrialTicks/2), minTrialTicks)
	for ; r.Ticks < ticks; r.Ticks++ {
		if _, closed := room.Closed(); closed || ctx.Err() != nil {
			break
		}
		if r.Ticks == ticks-1 {
			room.Leave(player)
		}
		_ = room.Tick() // Tick returns only the first fault, and the fault log has them all.
	}
	for _, s := range room.Systems() {
		if s.Describe != nil {
			r.Notes = append(r.Notes, fmt.Sprintf("system %q is %s", s.Name, s.Describe()))
		}
	}
	return ctx.Err()
}

// withheldNames lists the assets whose names some players do not get.
func withheldNames(world *ecs.World) (notes []string) {
	names := visibility.NameAssets(world)
	for _, asset := range world.Assets() {
		whom, standIn := names.Withheld(asset)
		if whom == "" {
			continue
		}
		instead := "no name"
		if standIn != nil {
			instead = fmt.Sprintf("the name %q", standIn.Name())
		}
		notes = append(notes, fmt.Sprintf(`asset %q has %s for %s, since its own would give away hidden fields; "public": true keeps it`, asset.Name(), instead, whom))
	}
	return notes
}

func replacedBuiltins(room *Room) (warnings []string) {
	const format = "the game has its own %s %q, so the built-in one is off"
	for _, c := range room.World().Components() {
		if name := c.Yielded(); name != "" {
			warnings = append(warnings, fmt.Sprintf(format, "component", name))
		}
	}
	for _, name := range room.ReplacedSystems() {
		warnings = append(warnings, fmt.Sprintf(format, "system", name))
	}
	return warnings
}

// misspeltStores looks for typos in the names of stores. A typo causes no error, because
// naming a store creates it.
func misspeltStores(world *ecs.World) (warnings []string) {
	unused := func(store *ecs.Store) bool {
		hasAsset := slices.ContainsFunc(world.Assets(), func(asset *ecs.Template) bool { return asset.Store() == store })
		return !hasAsset && world.Query(ecs.Filter{Store: store}).Count() == 0
	}
	for i, a := range world.Stores() {
		for _, b := range world.Stores()[:i] {
			_, near := suggest.Nearest(a.Name(), []string{b.Name()})
			if strings.EqualFold(a.Name(), b.Name()) || near && unused(a) != unused(b) {
				warnings = append(warnings, fmt.Sprintf("%q and %q are two stores; is one of them misspelt?", b.Name(), a.Name()))
			}
		}
	}
	return warnings
}
