package visibility

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// AssetNames says which asset players are told that an object comes from. If assets differ only in
// fields that a player may not read, their names would give those fields away. Such assets are
// look-alikes, and the player is told the nearest asset that they all extend, or none.
type AssetNames struct {
	assets  []*ecs.Template
	aliases map[*ecs.Template]alias // only for the assets that have a look-alike
}

// An alias is the asset that each audience is told in place of the true asset.
type alias struct {
	toPublic, toTeam, toOwner *ecs.Template
	// personal is set if an owner or a teammate is told a different name than other players are, for this asset
	// or for a look-alike. All look-alikes have the same value of personal, since a difference would let a
	// player tell them apart.
	personal bool
}

// NameAssets works out the names for the assets that a world has now.
func NameAssets(world *ecs.World) AssetNames {
	n := AssetNames{assets: world.AllAssets(), aliases: map[*ecs.Template]alias{}}
	for _, class := range lookAlikes(n.assets, public) {
		toPublic, toTeam, toOwner := standIns(class, public), standIns(class, teammate), standIns(class, owner)
		personal := slices.ContainsFunc(class, func(a *ecs.Template) bool { return toTeam[a] != toPublic[a] || toOwner[a] != toPublic[a] })
		for _, a := range class {
			n.aliases[a] = alias{toPublic[a], toTeam[a], toOwner[a], personal}
		}
	}
	for _, a := range n.assets {
		// A save names an asset that the game has dropped, but does not say what it held.
		if a.Retired() && len(a.Components()) == 0 {
			n.aliases[a] = alias{}
		}
	}
	return n
}

// For returns the asset whose name a player with the given access is told in place of asset's name. It returns
// nil if the player is told no name.
func (n *AssetNames) For(asset *ecs.Template, access Access) *ecs.Template {
	switch a := n.aliasOf(asset); {
	case access.Reads(ecs.SendOwner):
		return a.toOwner
	case access.Reads(ecs.SendTeam):
		return a.toTeam
	default:
		return a.toPublic
	}
}

// Withheld describes in words from whom an asset's name is withheld, or returns "" for nobody. It
// also returns the asset that players who read only public fields are told instead.
func (n *AssetNames) Withheld(asset *ecs.Template) (whom string, standIn *ecs.Template) {
	a := n.aliasOf(asset)
	switch {
	case a.toOwner != asset:
		whom = "every player"
	case a.toTeam != asset:
		whom = "all but its owner"
	case a.toPublic != asset:
		whom = "all but its owner and its team"
	}
	return whom, a.toPublic
}

// renames reports whether any asset in earlier has a different alias in n.
func (n *AssetNames) renames(earlier *AssetNames) bool {
	return slices.ContainsFunc(earlier.assets, func(a *ecs.Template) bool { return n.aliasOf(a) != earlier.aliasOf(a) })
}

func (n *AssetNames) aliasOf(asset *ecs.Template) alias {
	if a, hasAlias := n.aliases[asset]; hasAlias {
		return a
	}
	return alias{asset, asset, asset, false}
}

// standIns maps each of some assets to the asset that a player with the given access is told
// instead.
func standIns(assets []*ecs.Template, access Access) map[*ecs.Template]*ecs.Template {
	shown := map[*ecs.Template]*ecs.Template{}
	for _, a := range assets {
		shown[a] = a
	}
	for _, class := range lookAlikes(assets, access) {
		base := nearestBase(class)
		for _, a := range class {
			if !a.Public() {
				shown[a] = base
			}
		}
	}
	return shown
}

// lookAlikes returns the classes of assets that differ only in what the given access does not let a
// player read.
func lookAlikes(assets []*ecs.Template, access Access) (classes [][]*ecs.Template) {
	byLook := map[string][]*ecs.Template{}
	var look []byte
	for _, a := range assets {
		look = appendVisibleState(look[:0], a, access)
		byLook[string(look)] = append(byLook[string(look)], a)
	}
	for _, class := range byLook {
		if slices.ContainsFunc(class[1:], func(a *ecs.Template) bool { return !a.Equal(class[0]) }) {
			classes = append(classes, class)
		}
	}
	return classes
}

// appendVisibleState appends all that a player with the given access can see of an object that was
// just spawned from asset.
func appendVisibleState(dst []byte, asset *ecs.Template, access Access) []byte {
	dst = fmt.Appendf(dst, "%q %d ", asset.Store().Name(), len(asset.Components()))
	for _, c := range asset.Components() {
		dst = binary.AppendUvarint(dst, uint64(c.ID()))
		value := asset.Get(c)
		for _, f := range c.Schema().Fields() {
			if !access.Reads(f.Send) {
				continue
			}
			if n, isNumber := value.Number(f); isNumber {
				dst = binary.LittleEndian.AppendUint64(dst, math.Float64bits(n))
			} else if f.Kind == ecs.String {
				dst = fmt.Appendf(dst, "%q", value.Get(f))
			} else {
				dst = fmt.Appendf(dst, "%v ", value.Get(f))
			}
		}
	}
	return dst
}

// nearestBase returns the nearest asset that every asset of a class is or extends, or nil.
func nearestBase(class []*ecs.Template) *ecs.Template {
	shared := withBases(class[0])
	for _, a := range class[1:] {
		bases := withBases(a)
		shared = slices.DeleteFunc(shared, func(base *ecs.Template) bool { return !slices.Contains(bases, base) })
	}
	if len(shared) == 0 {
		return nil
	}
	return shared[0]
}

// withBases lists an asset and its bases, nearest first. It stops at a cycle, which Go code can
// create.
func withBases(asset *ecs.Template) (assets []*ecs.Template) {
	for ; asset.Name() != "" && !slices.Contains(assets, asset); asset = asset.Base() {
		assets = append(assets, asset)
	}
	return assets
}
