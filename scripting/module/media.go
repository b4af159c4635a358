package module

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// A mediaKind says where images or sounds are looked for.
type mediaKind struct {
	folder     string
	extensions []string
}

var (
	images = mediaKind{"images", []string{".png", ".jpg", ".jpeg"}}
	sounds = mediaKind{"sounds", []string{".wav", ".mp3", ".ogg"}}
)

// Image is for Tickwire's own packages. It finds a picture by the name that Textures:GetTexture
// takes, and returns its path in lower case, or "" if there is none.
func (m *Module) Image(name string) (path string, data []byte) {
	return m.media(images, name)
}

// Sound is for Tickwire's own packages. It is like [Module.Image], for Sounds:GetSound.
func (m *Module) Sound(name string) (path string, data []byte) {
	return m.media(sounds, name)
}

// media finds a file that is named with or without its folder and its extension.
func (m *Module) media(kind mediaKind, name string) (key string, data []byte) {
	if len(name) > 4*maxPath {
		return "", nil
	}
	name = strings.ToLower(strings.TrimLeft(strings.ReplaceAll(name, `\`, "/"), "/"))
	extensions := kind.extensions
	if slices.Contains(extensions, path.Ext(name)) {
		extensions = []string{""}
	}
	for _, extension := range extensions {
		for _, key := range []string{path.Join(kind.folder, name+extension), path.Clean(name + extension)} {
			if f, found := m.files[key]; found {
				return key, f.data
			}
		}
	}
	return "", nil
}

// checkMedia returns an error that says why a name matches no image or sound.
func (m *Module) checkMedia(kind mediaKind, name string) error {
	if key, _ := m.media(kind, name); key != "" {
		return nil
	}
	if err := m.checkFile(kind.folder, name); err != nil {
		return err
	}
	return fmt.Errorf("%.100q ends in none of %s", name, strings.Join(kind.extensions, ", "))
}
