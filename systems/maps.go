package systems

import "github.com/tickwire/tickwire/space"

// Maps returns the part that keeps the map and its walls.
func (s *Simulation) Maps() *space.Maps { return s.maps }
