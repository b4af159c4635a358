package probe

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/dump"
	"github.com/tickwire/tickwire/systems/visibility"
)

// PageSize is the most entities on a Page.
const PageSize = 100

// One call of Scan ends after this much time, or after this many entity indexes.
const (
	scanTime    = time.Millisecond
	scanIndexes = 1 << 14
)

// These errors occur when a player or an entity has gone since the inspector's page was drawn.
var (
	ErrNoPlayer = errors.New("the room has no such player")
	ErrNoEntity = errors.New("the entity is gone, or the chosen player does not see it")
)

// Selection says which entities to list.
type Selection struct {
	Store  string     // empty for all
	Player ecs.Entity // the player whose view is listed, or None for the server's view
	Search Search
}

// Page is a run of entities in order of index, with long values cut short.
type Page struct {
	Entities []json.RawMessage `json:"entities"`
	Next     uint32            `json:"next"` // the index to go on from, or 0 at the end
}

// Scan adds entities to a page, starting at the page's Next, and reports whether the page is complete. A large
// world takes many calls, between which the room can tick.
func (p *Probe) Scan(s Selection, page *Page) (complete bool, err error) {
	viewpoint, err := p.viewpointOf(s.Player)
	if err != nil {
		return false, err
	}
	world, began := p.room.World(), time.Now()
	for end := page.Next + scanIndexes; page.Next < end; page.Next++ {
		if page.Next >= world.IndexLimit() {
			page.Next = 0
			return true, nil
		}
		e := world.EntityAt(page.Next)
		if e == ecs.None {
			continue
		}
		if s.selects(viewpoint, e) {
			if len(page.Entities) == PageSize {
				return true, nil
			}
			page.Entities = append(page.Entities, viewpoint.print(e, dump.Excerpt{MaxItems: 6, MaxTextBytes: 256}))
		}
		if time.Since(began) > scanTime {
			end = page.Next
		}
	}
	return false, nil
}

func (s Selection) selects(viewpoint viewpoint, e ecs.Entity) bool {
	table, _ := viewpoint.world.Locate(e)
	return (s.Store == "" || s.Store == table.Store().Name()) && viewpoint.sees(e) && s.Search.matches(viewpoint, e)
}

// Entity returns one entity as a player receives it. If player is None, it returns the entity as the server
// has it.
func (p *Probe) Entity(e, player ecs.Entity) (json.RawMessage, error) {
	viewpoint, err := p.viewpointOf(player)
	if err != nil {
		return nil, err
	}
	if !viewpoint.sees(e) {
		return nil, ErrNoEntity
	}
	return viewpoint.print(e, dump.Excerpt{MaxItems: 1000, MaxTextBytes: maxTextBytes}), nil
}

// A viewpoint is the world as one player sees it or, if view is nil, as the server sees it.
type viewpoint struct {
	world *ecs.World
	view  *visibility.View
}

func (p *Probe) viewpointOf(player ecs.Entity) (viewpoint, error) {
	v := viewpoint{p.room.World(), p.room.Views().Of(player)}
	if player != ecs.None && v.view == nil {
		return v, ErrNoPlayer
	}
	return v, nil
}

func (v viewpoint) sees(e ecs.Entity) bool {
	return v.world.Alive(e) && (v.view == nil || v.view.Sees(e))
}

func (v viewpoint) reads(e ecs.Entity, _ *ecs.Component, f *ecs.Field) bool {
	return v.view == nil || v.view.Access(e).Reads(f.Send)
}

func (v viewpoint) assetOf(e ecs.Entity) *ecs.Template {
	if v.view == nil {
		return v.world.AssetOf(e)
	}
	return v.view.AssetOf(e)
}

func (v viewpoint) print(e ecs.Entity, excerpt dump.Excerpt) json.RawMessage {
	excerpt.Sent, excerpt.Sees, excerpt.Asset = v.reads, v.sees, v.assetOf
	return dump.Entity(v.world, e, excerpt)
}
