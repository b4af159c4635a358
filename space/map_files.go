package space

import (
	"fmt"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space/tiled"
)

// Files returns the game's maps and tilesets.
func (m *Maps) Files() *tiled.Library { return m.files }

// SetFiles replaces the game's maps and tilesets. If the file of the current map differs from its former version,
// the map is loaded again, and no assets are spawned. After an error nothing has changed.
func (m *Maps) SetFiles(files *tiled.Library) error {
	if m.Current() != nil {
		if err := m.reload(m.header.Get(m.entity).File, files); err != nil {
			return err
		}
	}
	m.files = files
	return nil
}

// reload loads a file again if it has changed. The map outlasts a file that has been deleted.
func (m *Maps) reload(file string, files *tiled.Library) error {
	name, was := findFile(m.files, file)
	if was != nil && files != nil && files.Broken[name] != nil {
		return files.Broken[name]
	}
	if _, now := findFile(files, file); now != nil && (was == nil || was.Digest != now.Digest) {
		if _, err := m.Load(now); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	return nil
}

func findFile(files *tiled.Library, file string) (name string, found *tiled.Map) {
	if files != nil {
		for name, m := range files.Maps {
			if m.File == file {
				return name, m
			}
		}
	}
	return "", nil
}

// LoadFile loads one of the game's maps in place of any other, and spawns each object whose class names an asset.
// After an error the world has the entities that it had before.
func (m *Maps) LoadFile(name string, plane Plane) (*Map, error) {
	source, err := m.files.Map(name)
	if err != nil {
		return nil, err
	}
	s := objectSpawner{world: m.world, plane: plane, byID: map[int]ecs.Entity{}}
	if err = m.checkCanSpawn(); err == nil {
		err = s.spawnAll(source.Objects)
	}
	if err == nil {
		_, err = m.Load(source)
	}
	if err != nil {
		m.despawn(s.spawned)
		return nil, fmt.Errorf("%s: %w", source.File, err)
	}
	return m.Current(), nil
}
