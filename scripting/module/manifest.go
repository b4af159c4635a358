package module

import (
	"errors"
	"fmt"
	"time"

	"github.com/tickwire/tickwire/internal/gamefiles/jsonfile"
)

const (
	defaultTimeLimit = 5 * time.Millisecond
	maxTimeLimit     = time.Second
)

func (m *Module) readManifest() error {
	root, err := m.files.json(manifestFile)
	if err != nil {
		return err
	}
	if root == nil {
		return fmt.Errorf(`%s: the file is empty; it needs at least {"Name": "..."}`, manifestFile)
	}
	keys, err := m.members(root, "Name", "Id", "Version", "Author", "Description", "IsReflex", "Tags", "TimeLimitMs")
	if err != nil {
		return err
	}
	return errors.Join(
		required(root, keys, "Name", &m.Name, asName),
		optional(keys["Id"], &m.ID, asLabel),
		optional(keys["Version"], &m.Version, asLabel),
		optional(keys["Author"], &m.Author, asLabel),
		optional(keys["Description"], &m.Description, asLabel),
		optional(keys["IsReflex"], &m.IsReflex, (*jsonfile.Node).Bool),
		optional(keys["Tags"], &m.Tags, asLabels),
		optional(keys["TimeLimitMs"], &m.TimeLimit, asTimeLimit),
	)
}

func asTimeLimit(n *jsonfile.Node) (time.Duration, error) {
	ms, err := n.Number()
	switch {
	case err != nil:
		return 0, err
	case ms == 0: // Tools write 0 for a limit that was never set.
		return defaultTimeLimit, nil
	case ms < 0.001 || ms > float64(maxTimeLimit.Milliseconds()):
		return 0, n.Errorf("must be from 0.001 to %d, not %v", maxTimeLimit.Milliseconds(), ms)
	}
	return time.Duration(ms * float64(time.Millisecond)), nil
}
