package bridge

import (
	"math"
	"slices"
	"testing/fstest"

	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/scripting/module"
)

// A Listing is a module as the page's panel shows it. static/host/runner.js declares the same
// type.
type Listing struct {
	Name        string    `json:"name"`
	Version     string    `json:"version"`
	Description string    `json:"description"`
	IsReflex    bool      `json:"isReflex"`
	IsFromGame  bool      `json:"isFromGame"`
	IsAtFault   bool      `json:"isAtFault"` // the reason is a fault, which the author has to mend
	Problem     string    `json:"problem"`
	State       string    `json:"state"` // a frontend.State, "reloading" or "offered"
	Reason      string    `json:"reason"`
	Settings    []Setting `json:"settings"`
}

// A Setting is an entry of config.json, with its present value.
type Setting struct {
	Key     string             `json:"key"`
	Label   string             `json:"label"`
	Type    module.SettingType `json:"type"`
	Value   any                `json:"value"`
	Default any                `json:"default"`
	Min     *float64           `json:"min,omitempty"`
	Max     *float64           `json:"max,omitempty"`
	Options []string           `json:"options,omitempty"`
}

// ListModules returns the player's modules, followed by the game's Reflex modules that the player has not chosen.
func ListModules(r *frontend.Runner) []Listing {
	listings := []Listing{}
	for _, status := range r.Statuses() {
		listings = append(listings, listingOf(r, status))
	}
	for _, name := range r.Offered() {
		if !slices.ContainsFunc(listings, func(l Listing) bool { return l.Name == name }) {
			listings = append(listings, Listing{Name: name, IsReflex: true, IsFromGame: true, State: "offered", Settings: []Setting{}})
		}
	}
	return listings
}

func listingOf(r *frontend.Runner, status frontend.Status) Listing {
	l := Listing{
		Name: status.Name, IsReflex: status.Reflex, IsFromGame: status.FromGame,
		IsAtFault: status.Reason != "" && !status.Superseded, Problem: status.Problem,
		State: either(status.Reloading, "reloading", status.State.String()), Reason: status.Reason, Settings: []Setting{},
	}
	if m, config := r.Module(status.Name); m != nil {
		l.Version, l.Description = m.Version, m.Description
		for _, s := range m.Settings {
			l.Settings = append(l.Settings, Setting{s.Key, s.Label, s.Type, config[s.Key], s.Default, finite(s.Min), finite(s.Max), s.Options})
		}
	}
	return l
}

func finite(n float64) *float64 {
	if math.IsInf(n, 0) {
		return nil
	}
	return &n
}

// LoadFolder starts the module in a folder that the player has picked, given its files by their paths. A Reflex
// module replaces the player's current Reflex module. Any other module replaces the player's module of the same
// name.
func LoadFolder(r *frontend.Runner, label string, files map[string][]byte) (*module.Module, error) {
	folder := fstest.MapFS{}
	for path, data := range files {
		folder[path] = &fstest.MapFile{Data: data}
	}
	m, err := module.LoadFS(folder, label)
	if err != nil {
		return nil, err
	}
	switch status, isKnown := r.Status(m.Name); {
	case m.IsReflex:
		return m, r.Choose(m, nil)
	case isKnown && !status.FromGame:
		return m, r.Reload(m.Name, m)
	default:
		return m, r.Add(m, nil)
	}
}
