package systems

import "github.com/tickwire/tickwire/space"

// Maps returns the part that keeps the map, its walls and the game's map files.
func (s *Simulation) Maps() *space.Maps { return s.maps }

// Map returns the room's map, or nil.
func (s *Simulation) Map() *space.Map { return s.maps.Current() }

// NewMap makes an empty map, in place of any other.
func (s *Simulation) NewMap(width, height int, options space.MapOptions) (*space.Map, error) {
	return s.maps.New(width, height, options)
}

// LoadMap loads a map from the game's folder maps, in place of any other, and spawns each of its objects whose
// class names an asset. After an error the world has the entities that it had before.
func (s *Simulation) LoadMap(name string) (*space.Map, error) {
	return s.maps.LoadFile(name, s.config.Plane)
}
