package examples

import (
	"embed"
	"io/fs"
)

//go:embed snake
var files embed.FS

// Snake returns the folder of the snake game, for tickwire.LoadFS.
func Snake() fs.FS {
	folder, err := fs.Sub(files, "snake")
	if err != nil {
		panic(err) // the path is a constant
	}
	return folder
}
