package visibility

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// AssetNames says which asset players are told that an object comes from. Assets that
// differ only in fields that a player may not read are one to that player: it is told of
// the nearest asset that they all extend, or of none.
type AssetNames struct {
	assets  []*ecs.Template
	aliases map[*ecs.Template]alias // only for the assets that have a look-alike
}

// An alias is what stands for one asset.
type alias struct {
	toPublic, toTeam, toOwner *ecs.Template
	// personal is set if an owner or a teammate gets another name than the public does, for
	// this asset or for a look-alike. It is the same for all of them, since players can tell it.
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

// For returns the asset, or nil, that stands for another to a player with some access to its object.
func (n *AssetNames) For(asset *ecs.Template, access Access) *ecs.Template {
	switch a, hasAlias := n.aliases[asset]; {
	case !hasAlias:
		return asset
	case access.Reads(ecs.SendOwner):
		return a.toOwner
	case access.Reads(ecs.SendTeam):
		return a.toTeam
	default:
		return a.toPublic
	}
}

// Withheld says in words from whom an asset's name is withheld, if from anyone, and what
// stands for the asset to those who read only its public fields.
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

// renames reports whether an asset of earlier names has another alias in these.
func (n *AssetNames) renames(earlier *AssetNames) bool {
	return slices.ContainsFunc(earlier.assets, func(a *ecs.Template) bool { return n.aliasOf(a) != earlier.aliasOf(a) })
}

func (n *AssetNames) aliasOf(asset *ecs.Template) alias {
	if a, hasAlias := n.aliases[asset]; hasAlias {
		return a
	}
	return alias{asset, asset, asset, false}
}

// standIns returns what stands for each of some assets to a player with some access.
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

// lookAlikes returns the classes of assets that differ, but not in what some access lets a player read.
func lookAlikes(assets []*ecs.Template, access Access) (classes [][]*ecs.Template) {
	byLook := map[string][]*ecs.Template{}
	var look []byte
	for _, a := range assets {
		look = appendLook(look[:0], a, access)
		byLook[string(look)] = append(byLook[string(look)], a)
	}
	for _, class := range byLook {
		if slices.ContainsFunc(class[1:], func(a *ecs.Template) bool { return !a.Equal(class[0]) }) {
			classes = append(classes, class)
		}
	}
	return classes
}

// appendLook appends all that a player with some access can tell of an asset's fresh object.
func appendLook(dst []byte, asset *ecs.Template, access Access) []byte {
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

// nearestBase returns the nearest asset that each of a class is or extends, or nil.
func nearestBase(class []*ecs.Template) *ecs.Template {
	shared := lineage(class[0])
	for _, a := range class[1:] {
		bases := lineage(a)
		shared = slices.DeleteFunc(shared, func(base *ecs.Template) bool { return !slices.Contains(bases, base) })
	}
	if len(shared) == 0 {
		return nil
	}
	return shared[0]
}

// lineage lists an asset and its bases, nearest first. Go code can close them into a cycle.
func lineage(asset *ecs.Template) (assets []*ecs.Template) {
	for ; asset.Name() != "" && !slices.Contains(assets, asset); asset = asset.Base() {
		assets = append(assets, asset)
	}
	return assets
}
