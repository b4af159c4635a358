package cli

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/storage/accounts"
)

const (
	// dataRoot is a folder in the working directory. It holds the data folder of each game that
	// is served without --data.
	dataRoot = "tickwire-data"
	// noData is the value of --data that saves nothing on the disk.
	noData = "none"
	// maxFolderRunes keeps a folder's name within the 255 bytes that file systems allow.
	maxFolderRunes = 48
)

// chooseData decides in which folder a game's rooms and its database are kept.
func chooseData(flags *pflag.FlagSet, args []string, config *tickwire.ServerConfig, game *tickwire.Game) error {
	isStandalone := config.Cluster.NATS == ""
	switch {
	case config.Data == noData:
		config.Data = ""
	case config.Data == "" && isStandalone && !config.Watch:
		if err := useDefaultData(config, args, game); err != nil {
			return err
		}
	}
	for _, flag := range []string{"allow-data-loss", "data-quota", "renamed-from"} {
		if flags.Changed(flag) && config.Data == "" && isStandalone && !game.KeepsData() && !hasProfiles(game) {
			return usagef("--allow-data-loss, --data-quota and --renamed-from need --data or --nats; without them nothing is saved")
		}
	}
	return nil
}

// useDefaultData gives a game its folder under dataRoot. Unless the game keeps players, the server makes that folder
// only once the game turns out to need it.
func useDefaultData(config *tickwire.ServerConfig, args []string, game *tickwire.Game) (err error) {
	folder, renamedFrom := filepath.Join(dataRoot, folderName(game.Settings.Name)), config.RenamedFrom
	config.DefaultData = func() (string, error) { return folder, prepareDefaultData(folder, renamedFrom, args) }
	own, _ := accounts.Of(folder) // The server reports a folder that goes with another database.
	switch {
	case game.KeepsData():
		config.Data, err = config.DefaultData()
	case config.Database == "" && isFile(own): // Its bans hold from the first join on.
		config.Database, config.AdoptDatabase = own, true // The folder is this game's own.
		_, err = config.DefaultData()
	}
	return err
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func prepareDefaultData(folder, renamedFrom string, args []string) error {
	if former := filepath.Join(dataRoot, folderName(renamedFrom)); renamedFrom != "" {
		old, oldErr := os.Stat(former)
		if current, _ := os.Stat(folder); oldErr == nil && !os.SameFile(old, current) {
			return fmt.Errorf("the game's saves are in %s: move that folder to %s, in place of any that is there, and start again", former, folder)
		}
	}
	if err := makeDataRoot(); err != nil {
		return fmt.Errorf("the game keeps data, and needs a folder for it: %w; name one with --data DIR, or save nothing with --data %s", err, noData)
	}
	if len(args) == 0 {
		return nil
	}
	return noteOwner(folder, args[0])
}

// hasProfiles makes a game's declarations, in a room that never starts.
func hasProfiles(game *tickwire.Game) (has bool) {
	_, _ = game.NewRoom(tickwire.RoomConfig{Print: func(string) {}, Declared: func(room *tickwire.Room) error {
		has = room.HasProfiles()
		return errors.New("only the declarations were wanted")
	}})
	return has
}

// noteOwner records which game folder uses a default data folder, in a file beside the data folder. Two games may
// well have the same name, such as "game", so noteOwner refuses another game folder for as long as the recorded
// folder exists.
func noteOwner(data, game string) error {
	game, err := filepath.Abs(game)
	if err != nil {
		return err
	}
	note := filepath.Join(dataRoot, "."+filepath.Base(data)+".owner") // no data folder starts with a dot
	owner, _ := os.ReadFile(note)                                     // a missing note means that nobody has the folder
	if first, err := os.Stat(string(owner)); err == nil {
		if this, _ := os.Stat(game); !os.SameFile(first, this) {
			return fmt.Errorf("%s has the saves of the game in %s, which has the same name: give this game another name in its game.json, or pass --data %[1]s if both are one game", data, owner)
		}
	}
	return os.WriteFile(note, []byte(game), 0o600)
}

// makeDataRoot creates dataRoot with a .gitignore file, since the folder holds servers'
// private keys.
func makeDataRoot() error {
	if _, err := os.Stat(dataRoot); err == nil {
		return nil
	}
	if err := os.MkdirAll(dataRoot, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dataRoot, ".gitignore"), []byte("*\n"), 0o600)
}

var notInFolderName = regexp.MustCompile(`[^\pL\pM\pN_. -]+`)

// folderName returns a game's name if that is safe as the name of a folder. Otherwise it
// returns the safe part of the name, followed by a hash that keeps such names distinct.
func folderName(game string) string {
	safe := []rune(notInFolderName.ReplaceAllString(game, "-"))
	name := strings.Trim(string(safe[:min(len(safe), maxFolderRunes)]), ". -")
	if name == game && filepath.IsLocal(name) { // Windows reserves names such as "con"
		return name
	}
	hash := sha256.Sum256([]byte(game))
	return strings.TrimPrefix(fmt.Sprintf("%s-%x", strings.ReplaceAll(name, ".", "-"), hash[:4]), "-")
}
