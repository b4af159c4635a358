package cluster

import (
	"fmt"

	"golang.org/x/mod/semver"
)

// oldestNATS is the first version that keeps saves through a crash. When 2.9.10 recovers, it replays
// the purge of one save as a purge of them all, and up to 2.10.22 a crash can delete a whole stream.
const oldestNATS = "2.10.23"

func checkVersion(version string) error {
	if semver.Compare("v"+version, "v"+oldestNATS) < 0 {
		return fmt.Errorf("NATS has version %.32q, which can lose saves when it recovers from a crash: upgrade every NATS server to %s or later", version, oldestNATS)
	}
	return nil
}
