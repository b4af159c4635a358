package gamefiles

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"

	"github.com/tickwire/tickwire/internal/gamefiles/filetree"
	"github.com/tickwire/tickwire/internal/gamefiles/textfile"
)

// Digest is a hash of the scripts, assets and maps of a game and its mods. It covers their paths inside the folder,
// and their text regardless of its encoding. The zero value stands for no files.
type Digest [sha256.Size]byte

// Hash identifies the files together with the settings that they run under.
func (d Digest) Hash(settings string) string {
	d.add("settings", settings)
	return hex.EncodeToString(d[:])
}

func (d *Digest) add(name, text string) {
	*d = sha256.Sum256(fmt.Appendf(nil, "%s%q%s", d[:], name, text))
}

// addAssets adds the asset files below dir. It skips unreadable files, which Assets.Read reports.
func (d *Digest) addAssets(fsys fs.FS, dir string) {
	files, _, _ := filetree.Find(fsys, dir, ".json")
	for _, file := range files {
		if text, err := textfile.Read(fsys, file.Path); err == nil {
			d.add(file.Path, text)
		}
	}
}
