package saves

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// maxRereads limits how often readSettled reads a file that keeps changing.
const maxRereads = 100

// write makes body the newest save. If it is interrupted at any point, load finds either the new save or the
// save before.
//
// Once there is a previous save there always is, so a reader that finds no newest save can take that one.
//
// inARow is how many writes of this lock have succeeded since the last failure. From two on, both saves are known
// to be on the disk under their names, and to be no files of an operator's. Only then is the older one kept as the
// spare. The directory is synced before the spare is written over, so no power cut gives it a save's name back.
func (d roomDir) write(body []byte, inARow int) (checksum uint64, err error) {
	if inARow > 2 {
		err = unlessMissing(d.rename(spareFile, draftFile))
	}
	if err == nil {
		err = makeDir(string(d))
	}
	if err == nil {
		checksum, err = writeDraft(d.path(draftFile), body)
	}
	if err == nil && inARow >= 2 {
		// A rename would leave a moment without a previous save, in which a backup could miss the room. On a file
		// system without links there is no spare, and each draft is a new file.
		_ = os.Link(d.path(previousFile), d.path(spareFile))
	}
	if err == nil {
		if err = d.rename(newestFile, previousFile); errors.Is(err, fs.ErrNotExist) {
			err = remove(d.path(spareFile)) // It is still the previous save's file.
		}
	}
	if err == nil {
		err = d.rename(draftFile, newestFile)
	}
	if err != nil {
		return 0, err
	}
	return checksum, syncDir(string(d))
}

func (d roomDir) rename(from, to string) error { return os.Rename(d.path(from), d.path(to)) }

// readSettled reads a file of a room that may be running. A save that is open for long enough becomes a draft and is
// written over, so the bytes count only once a second look under the same name has found them too.
func readSettled(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	for rereads := 0; err == nil; rereads++ {
		if rereads == maxRereads {
			return nil, fmt.Errorf("%s changes faster than it can be read", path)
		}
		first := data
		if data, err = os.ReadFile(path); bytes.Equal(first, data) {
			break
		}
	}
	return data, err
}
