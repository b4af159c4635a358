package module

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/gamefiles/filetree"
	"github.com/tickwire/tickwire/internal/gamefiles/textfile"
	"github.com/tickwire/tickwire/internal/suggest"
)

var errTooLarge = fmt.Errorf("the module is larger than the limit of %d MiB", maxSize>>20)

// folder gathers a module's files from a file system.
type folder struct {
	fsys     fs.FS
	files    files
	size     int
	errs     []error
	warnings []string
}

// readFolder reads a module's files. It fails only if the folder is not a module at all. It collects other
// mistakes in errs.
func readFolder(fsys fs.FS) (*folder, error) {
	entries, err := filetree.List(fsys, ".")
	if err != nil {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if _, ok := spelling(manifestFile, names); !ok {
		return nil, fmt.Errorf("there is no %s in this folder%s", manifestFile, manifestHint(fsys, names))
	}
	f := &folder{fsys: confined{fsys}, files: files{}}
	for _, name := range names {
		if _, ok := spelling(name, topFiles); ok {
			f.read(name)
		} else if _, ok := spelling(name, topFolders); ok {
			f.readTree(name)
		} else {
			f.noteStray(name, names)
		}
	}
	return f, nil
}

func manifestHint(fsys fs.FS, names []string) string {
	for _, name := range names {
		if strings.HasPrefix(strings.ToLower(name), manifestFile) {
			return fmt.Sprintf("; rename %q to %s", name, manifestFile)
		}
		if _, err := fs.Stat(fsys, path.Join(name, manifestFile)); err == nil {
			return fmt.Sprintf("; the folder %q inside it has one", name)
		}
	}
	if nearest, ok := suggest.Nearest(manifestFile, names); ok {
		return fmt.Sprintf("; is %q meant to be it?", nearest)
	}
	return ""
}

// noteStray warns of a file or folder whose name is close to that of a missing part of the module.
func (f *folder) noteStray(name string, siblings []string) {
	for _, part := range slices.Concat(topFiles, topFolders) {
		_, present := spelling(part, siblings)
		_, near := suggest.Nearest(name, []string{part})
		if !present && (near || strings.HasPrefix(strings.ToLower(name), part+".")) {
			f.warnings = append(f.warnings, fmt.Sprintf("%s is not used: did you mean %q?", name, part))
			return
		}
	}
}

func (f *folder) readTree(dir string) {
	scripts, others, err := filetree.Find(f.fsys, dir, ".lua")
	if err != nil {
		f.errs = append(f.errs, err)
	}
	for _, script := range scripts {
		f.read(script.Path)
	}
	for _, name := range others {
		f.read(name)
	}
}

func (f *folder) read(name string) {
	if reason := whyUnused(name); reason != "" {
		f.warnings = append(f.warnings, fmt.Sprintf("%s is not used: %s", name, reason))
		return
	}
	if f.size > maxSize || len(f.files) == maxFiles && len(f.errs) > 0 {
		return // The limit has been reported already.
	}
	data, err := f.contents(name)
	if err != nil {
		f.errs = append(f.errs, err)
		return
	}
	if f.size += len(data); f.size > maxSize {
		err = errTooLarge
	} else {
		err = f.files.add(file{name, data})
	}
	if err != nil {
		f.errs = append(f.errs, fmt.Errorf("%s: %w", name, err))
	}
}

func (f *folder) contents(name string) ([]byte, error) {
	if slices.Contains(textExtensions, extension(name)) {
		text, err := textfile.Read(f.fsys, name)
		return []byte(text), err
	}
	data, err := readMedia(f.fsys, name)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return data, nil
}

func readMedia(fsys fs.FS, name string) ([]byte, error) {
	if info, err := fs.Stat(fsys, name); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("this is not a regular file") // Opening a pipe would block.
	}
	opened, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	data, err := io.ReadAll(io.LimitReader(opened, maxFileSize+1))
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", maxFileSize>>20)
	}
	return data, err
}

// spelling returns the item of known that equals name, ignoring letter case.
func spelling(name string, known []string) (string, bool) {
	if i := slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, name) }); i >= 0 {
		return known[i], true
	}
	return "", false
}
