package rooms

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/tickwire/tickwire/internal/server/database"
	"github.com/tickwire/tickwire/internal/server/serverconfig"
	"github.com/tickwire/tickwire/internal/storage/accounts"
)

// savesInMemory stands for the saves of a server whose rooms end with it.
const savesInMemory = "memory"

// ownership describes a server to its database. identity is the private key that its store keeps, or nil without a store.
func ownership(game string, c serverconfig.Config, identity []byte) database.Ownership {
	key := sha256.Sum256(append([]byte("tickwire database owner"), identity...))
	owner := accounts.Owner{Game: game, Saves: describeSaves(c), Key: fmt.Sprintf("%x", key[:16])}
	return database.Ownership{Owner: owner, Replaces: func(former accounts.Owner) bool {
		isSameGame := former.Game == game || c.RenamedFrom != "" && former.Game == c.RenamedFrom
		// A server whose rooms are in memory has a new key at each start.
		hasSameSaves := former.Saves == owner.Saves && (former.Key == owner.Key || owner.Saves == savesInMemory)
		// The database in a data folder goes wherever that folder is moved or copied.
		isInDataFolder := usesDefaultDatabase(c)
		return c.AdoptDatabase || isSameGame && (hasSameSaves || isInDataFolder)
	}}
}

func usesDefaultDatabase(c serverconfig.Config) bool {
	return c.Database == "" || accounts.IsIn(c.Data, c.Database)
}

// checkPairing refuses a data folder whose saves go with another database, as when --db has been forgotten. The players
// would find their profiles gone, and the saves would deliver to the wrong place.
func checkPairing(c serverconfig.Config) error {
	if c.Data == "" || c.AdoptDatabase {
		return nil
	}
	switch own, err := accounts.Of(c.Data); {
	case errors.Is(err, accounts.ErrElsewhere) && usesDefaultDatabase(c):
		return fmt.Errorf("%w, or serve once with --adopt-db to go on without its profiles, scores and bans", err)
	case err == nil && accounts.Exists(own) && !usesDefaultDatabase(c):
		return fmt.Errorf("the saves in %s go with the database %s; leave out --db, or serve once with --adopt-db "+
			"to go on without its profiles, scores and bans", c.Data, own)
	}
	return nil
}

// describeSaves names the place of the saves. A copy of a data folder has the same key, so only its path tells it apart.
func describeSaves(c serverconfig.Config) string {
	switch {
	case c.Cluster.NATS != "":
		return fmt.Sprintf("the cluster %q", cmp.Or(c.Cluster.Name, serverconfig.DefaultCluster))
	case c.Data == "":
		return savesInMemory
	}
	path, _ := filepath.Abs(c.Data)            // Abs fails only if there is no working directory.
	resolved, _ := filepath.EvalSymlinks(path) // The store has made the folder.
	return "the folder " + cmp.Or(resolved, c.Data)
}
