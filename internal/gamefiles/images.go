package gamefiles

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/gamefiles/filetree"
)

// Images stay in memory, so there is a limit on each image and on all images together.
const (
	maxImageBytes  = 10 << 20
	maxImagesBytes = 256 << 20
)

var imageExtensions = []string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg"}

// These say why a file is not an image at all.
var (
	errImageName = errors.New("an image's name ends in one of " + strings.Join(imageExtensions, " "))
	errNoPicture = errors.New("it does not hold a picture")
)

// Image is a picture for Shape.image or for a tileset.
type Image struct {
	Type string // its media type, such as "image/png"
	Data []byte
}

// Images holds pictures by their slash paths below images/, and the other pictures of tilesets by "~/" and
// their paths in the game's folder.
type Images map[string]Image

func (f *Folder) readImages(fsys fs.FS, dir string) error {
	paths, err := filetree.All(fsys, dir)
	errs := []error{err}
	for _, file := range paths {
		err := f.readImage(fsys, file, strings.TrimPrefix(file, dir+"/"))
		if errors.Is(err, errImageName) || errors.Is(err, errNoPicture) {
			f.warn(err.Error(), file)
		} else if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", file, err))
		}
	}
	return errors.Join(errs...)
}

func (f *Folder) readImage(fsys fs.FS, file, name string) error {
	if !slices.Contains(imageExtensions, strings.ToLower(path.Ext(file))) {
		return errImageName
	}
	// Look before opening: opening a named pipe waits for a writer.
	switch info, err := fs.Stat(fsys, file); {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("this is not a regular file")
	case info.Size() > maxImageBytes:
		return fmt.Errorf("the file is larger than the limit of %d MiB", maxImageBytes>>20)
	case f.imageBytes+info.Size() > maxImagesBytes:
		return fmt.Errorf("the game's images together are larger than the limit of %d MiB", maxImagesBytes>>20)
	}
	data, err := fs.ReadFile(fsys, file)
	if err != nil {
		return err
	}
	mediaType, isPicture := pictureType(name, data)
	if !isPicture {
		return errNoPicture
	}
	f.imageBytes += int64(len(data) - len(f.Images[name].Data))
	f.Images[name] = Image{mediaType, data}
	return nil
}

// pictureType judges a file by its content. Anyone may fetch an image, so a link that is named like an image
// must not publish some other file.
func pictureType(name string, data []byte) (mediaType string, isPicture bool) {
	if mediaType = http.DetectContentType(data); strings.HasPrefix(mediaType, "image/") {
		return mediaType, true
	}
	return "image/svg+xml", strings.EqualFold(path.Ext(name), ".svg") && bytes.Contains(data, []byte("<svg"))
}
