package space_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/space/tiled"
)

const rock = 3 // the one solid tile of fourTiles

var fourTiles = &tiled.Tileset{Name: "four", Image: "four.png", TileWidth: 8, TileHeight: 8, Columns: 2, Count: 4, Tiles: []tiled.Tile{{ID: rock - 1, Solid: true}}}

// randomMap returns a map with the layers ground and walls, of which the second is solid and sparse.
func randomMap(r *rand.Rand, width, height int) *tiled.Map {
	m := &tiled.Map{Width: width, Height: height, Tilesets: []tiled.NumberedTileset{{First: 1, Tileset: fourTiles}}, Layers: []tiled.Layer{
		{Name: "ground", Cells: make([]tiled.Cell, width*height)}, {Name: "walls", Cells: make([]tiled.Cell, width*height), Solid: true},
	}}
	for i := range width * height {
		m.Layers[0].Cells[i] = (1 + r.Uint32N(4)) | r.Uint32N(2)*tiled.FlipHorizontal
	}
	m.Layers[1].Cells[r.IntN(width*height)] = 1
	return m
}

// A mapModel is a map as plain lists.
type mapModel struct {
	width, height int
	ground, walls []tiled.Cell
	solid         []bool
}

func modelOf(m *tiled.Map) mapModel {
	model := mapModel{m.Width, m.Height, m.Layers[0].Cells, m.Layers[1].Cells, make([]bool, m.Width*m.Height)}.clone()
	for i := range model.solid {
		model.workOut(i)
	}
	return model
}

func (m mapModel) workOut(i int) {
	m.solid[i] = m.ground[i]&tiled.NumberMask == rock || m.walls[i] != 0
}

func (m mapModel) clone() mapModel {
	return mapModel{m.width, m.height, slices.Clone(m.ground), slices.Clone(m.walls), slices.Clone(m.solid)}
}

// edit makes one random change to both the model and the world.
func (m *mapModel) edit(t *testing.T, r *rand.Rand, maps *space.Maps) {
	if m.width == 0 || r.IntN(400) == 0 {
		source := randomMap(r, []int{1, 32, 70}[r.IntN(3)], []int{33, 40}[r.IntN(2)])
		*m = modelOf(source)
		testkit.Must(maps.Load(source))
		return
	}
	i := r.IntN(len(m.solid))
	x, y, tile := float64(i%m.width)+r.Float64(), float64(i/m.width)+r.Float64(), r.Uint32N(5)
	switch r.IntN(3) {
	case 0:
		m.solid[i] = !m.solid[i]
		testkit.NoError(t, maps.Current().SetSolid(x, y, m.solid[i]))
	case 1:
		m.ground[i] = tile
		m.workOut(i)
		testkit.NoError(t, maps.Current().SetTile(x, y, tile|tiled.FlipHorizontal|tiled.FlipDiagonal, 1))
	default:
		m.walls[i] = tile
		m.workOut(i)
		testkit.NoError(t, maps.Current().SetTile(x, y, tile, 2))
	}
}

func (m mapModel) check(t *testing.T, maps *space.Maps) {
	t.Helper()
	walls, current := maps.Walls(), maps.Current()
	if width, height := walls.Size(); width != m.width || height != m.height || (current == nil) != (m.width == 0) {
		t.Fatalf("the map is %d by %d, want %d by %d", width, height, m.width, m.height)
	}
	for i, solid := range m.solid {
		x, y := float64(i%m.width), float64(i/m.width)
		if walls.Solid(int(x), int(y)) != solid || current.GetTile(x, y, 1) != m.ground[i]&tiled.NumberMask || current.GetTile(x, y, 2) != m.walls[i] {
			t.Fatalf("the tile (%v, %v) differs from the model", x, y)
		}
	}
}

func newWorldMaps(config ecs.Config) (*ecs.World, *space.Maps) {
	world := ecs.NewWorld(config)
	components.Register(world)
	return world, space.NewMaps(world)
}

func TestMapFollowsEditsUndosAndRestores(t *testing.T) {
	for seed := range uint64(8) {
		r := rand.New(rand.NewPCG(seed, 1))
		world, maps := newWorldMaps(ecs.Config{})
		onlooker := space.NewMaps(world) // It looks seldom, so it has to catch up with many edits at once.
		var model mapModel
		for round := range 60 {
			before, state := model.clone(), world.AppendState(nil)
			world.Journal().Begin()
			for range 1 << r.IntN(9) {
				model.edit(t, r, maps)
			}
			model.check(t, maps)
			switch fate := r.IntN(4); {
			case fate == 0 || round == 0:
				world.Journal().Undo()
				model = before
				testkit.DeepEqual(t, world.AppendState(nil), state)
			case fate == 1:
				world.Journal().Commit()
				testkit.Must(world.Restore(state, nil))
				model = before
			default:
				world.Journal().Commit()
			}
			if r.IntN(3) == 0 {
				model.check(t, onlooker)
			}
		}
	}
}

func TestWallsVersionChangesOnlyWithWalls(t *testing.T) {
	world, maps := newWorldMaps(ecs.Config{})
	m := testkit.Must(maps.New(40, 40, space.MapOptions{}))
	testkit.NoError(t, m.SetSolid(3, 3, true))
	version := maps.Walls().Version()
	testkit.NoError(t, m.SetSolid(3, 3, true))
	testkit.NoError(t, m.SetTile(4, 4, 9, space.TopLayer))
	testkit.Must(world.Restore(world.AppendState(nil), nil))
	testkit.Equal(t, maps.Walls().Version(), version)
	testkit.NoError(t, m.SetSolid(3, 3, false))
	testkit.Equal(t, maps.Walls().Version() != version, true)
}

func TestMapRefusesBadInputAndKeepsTheFormerMap(t *testing.T) {
	world, maps := newWorldMaps(ecs.Config{MaxEntities: 40})
	m := testkit.Must(maps.Load(randomMap(rand.New(rand.NewPCG(1, 1)), 10, 10)))
	entities := world.Len()
	create := func(width, height int, options space.MapOptions) error {
		_, err := maps.New(width, height, options)
		return err
	}
	testkit.ErrorContains(t, create(0, 5, space.MapOptions{}), "from 1 to 4096")
	testkit.ErrorContains(t, create(5, 1<<30, space.MapOptions{}), "from 1 to 4096")
	testkit.ErrorContains(t, create(5, 5, space.MapOptions{Layers: make([]string, 64)}), "at most 63 layers")
	testkit.ErrorContains(t, create(5, 5, space.MapOptions{Layers: []string{strings.Repeat("x", 1<<17)}}), "the layer", "TileLayer.name")
	testkit.ErrorContains(t, create(5, 5, space.MapOptions{Tileset: "none"}), `no tileset "none"`)
	testkit.ErrorContains(t, create(500, 500, space.MapOptions{}), "entities")
	for range world.Query(ecs.Filter{}).Tables() {
		testkit.ErrorContains(t, create(5, 5, space.MapOptions{}), "during a loop")
		testkit.NoError(t, m.SetTile(1, 1, 2, 2))
	}
	for _, x := range []float64{-0.5, 10, math.NaN(), math.Inf(1)} {
		testkit.ErrorContains(t, m.SetSolid(x, 0, true), "outside the map")
		testkit.Equal(t, m.IsSolid(x, 0), false)
	}
	testkit.ErrorContains(t, m.SetTile(0, 0, 5, 1), "no tile 5")
	testkit.ErrorContains(t, m.SetTile(0, 0, 1, 3), "no layer 3")
	testkit.Equal(t, world.Len(), entities)
	testkit.Equal(t, m.GetTile(1, 1, space.TopLayer), 2)
}

func TestMapSurvivesAnyValuesInItsComponents(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 1))
	number := func() int32 { return []int32{0, 1, 1, 2, -1, 40, math.MaxInt32, math.MinInt32}[r.IntN(8)] }
	list := func() []int32 { return slices.Repeat([]int32{number()}, []int{0, 1, 33, 1024, 2000}[r.IntN(5)]) }
	world, maps := newWorldMaps(ecs.Config{})
	for round := range 3000 {
		if round%15 == 0 {
			testkit.Must(maps.Load(randomMap(r, 40, 40)))
		}
		m, all := maps.Current(), world.Query(ecs.Filter{}).AppendEntities(nil)
		if e := all[r.IntN(len(all))]; r.IntN(6) == 0 && len(all) > 1 {
			world.Despawn(e)
		} else {
			testkit.NoError(t, world.Add(e, []any{
				components.TileMap{Width: number(), Height: number()}, components.TileLayer{Number: number()},
				components.TileSet{First: number(), Count: number(), Solid: list()}, components.TileObject{Properties: "["},
				components.TileChunk{X: number(), Y: number(), Solid: list(), Layers: list(), Tiles: list()},
			}[r.IntN(5)]))
		}
		if x, y := 40*r.Float64(), 40*r.Float64(); m != nil && m.SetTile(x, y, 2, 1) == nil {
			testkit.Equal(t, m.GetTile(x, y, 1), 2)
			m.Objects()
		}
		kept, fresh := maps.Walls(), space.NewMaps(world).Walls()
		for i := range 40 * 40 {
			if kept.Solid(i%40, i/40) != fresh.Solid(i%40, i/40) {
				t.Fatalf("round %d: the kept walls are stale", round)
			}
		}
	}
}

func TestFrozenWorldReadsTheMapOnManyThreads(t *testing.T) {
	world, maps := newWorldMaps(ecs.Config{})
	m := testkit.Must(maps.New(40, 40, space.MapOptions{}))
	chunks, _ := maps.Chunks()
	testkit.NoError(t, world.Add(chunks[0], components.TileChunk{Solid: []int32{2}}))
	world.Freeze(func() {
		var threads sync.WaitGroup
		for range 4 {
			threads.Go(func() {
				if !maps.Walls().Solid(1, 0) || !m.IsSolid(1, 0) {
					t.Error("the last edit before the freeze does not show")
				}
			})
		}
		threads.Wait()
		testkit.ErrorIs(t, m.SetSolid(0, 0, true), ecs.ErrFrozen)
	})
}
