package cli

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/server/origins"
	"github.com/tickwire/tickwire/internal/server/serverconfig"
	"github.com/tickwire/tickwire/internal/storage/accounts"
)

// Secrets come from the environment or a file, since other users can read a command line.
const (
	adminTokenVariable = "TICKWIRE_ADMIN_TOKEN"
	jwtKeyVariable     = "TICKWIRE_JWT_KEY"
)

// lazyClientVariable, if it is not empty, keeps the server from building its browser client until a page asks for it.
const lazyClientVariable = "TICKWIRE_LAZY_CLIENT"

type serveFlags struct {
	tickwire.ServerConfig
	seed     uint64
	jwt      jwtSignIn
	network  linkFlags
	services []string
	logLevel slog.Level
	logJSON  bool
}

func (a *app) serveCommand() *cobra.Command {
	var f serveFlags
	command := &cobra.Command{Use: "serve", Short: "Run a game for players, by default snake"}
	command.RunE = func(c *cobra.Command, args []string) error {
		hangups, release := catchHangups()
		defer release()
		config, err := f.config(c.Flags())
		if err != nil {
			return err
		}
		game, err := a.openGame(args)
		if err != nil {
			return err
		}
		if err := chooseData(c.Flags(), args, &config, game); err != nil {
			return err
		}
		options := &slog.HandlerOptions{Level: f.logLevel}
		if f.logJSON {
			config.Logger = slog.New(slog.NewJSONHandler(printableJSON{a.stderr}, options))
		} else {
			config.Logger, config.Print = slog.New(slog.NewTextHandler(a.stderr, options)), a.printLine
		}
		if config.SignIn, err = f.jwt.open(config.Logger); err != nil {
			return err
		}
		server, err := newServerUnlessStopped(c.Context(), game, config)
		if errors.Is(err, tickwire.ErrNoFolder) {
			return usagef("--watch needs a game that is read from a folder, and this one is part of the program")
		}
		if err != nil {
			return err
		}
		fmt.Fprintf(a.stdout, "%s\n%s\n", server.URL(), server.PageURL())
		go f.rereadKeys(hangups, server, config.Logger)
		return server.Run(c.Context())
	}
	f.declare(command.Flags())
	return a.takesFolder(command, 0, " [DIR]")
}

func (f *serveFlags) declare(flags *pflag.FlagSet) {
	flags.StringVar(&f.Listen, "listen", serverconfig.DefaultListen, "listen on `ADDR`; port 0 picks a free one")
	flags.Uint64Var(&f.seed, "seed", 0, "seed each room from `N` and its name, instead of secretly")
	flags.BoolVar(&f.Watch, "watch", false, "reload scripts and assets when they are saved")
	flags.StringVar(&f.Data, "data", "", "save the rooms and the server's identity in `DIR`, or none (default "+dataRoot+"/NAME if the game keeps players or has profiles)")
	flags.StringVar(&f.Database, "db", "", "keep profiles, leaderboards and bans in the PostgreSQL database at `URL` (default SQLite in the data folder)")
	flags.BoolVar(&f.AdoptDatabase, "adopt-db", false, "take over a database that another game, data folder or cluster has used")
	flags.StringVar(&f.RenamedFrom, "renamed-from", "", "take over the saves that have the game's former `NAME`")
	flags.IntVar(&f.DataQuotaMiB, "data-quota", serverconfig.DefaultDataQuotaMiB, "refuse new rooms once stopped rooms' saves fill `MiB`")
	flags.BoolVar(&f.AllowDataLoss, "allow-data-loss", false, "restore saves even if the game has no place for some of their data")
	flags.StringVar(&f.Record, "record", "", "record each room in `DIR`, for replay")
	flags.StringVar(&f.CertFile, "cert", "", "use the PEM certificate in `FILE` instead of a self-signed one")
	flags.StringVar(&f.KeyFile, "key", "", "the `FILE` with the certificate's key")
	flags.StringArrayVar(&f.Origins, "origin", nil, "let pages from `URL` join, and answer to its host name; repeatable, * for any page")
	flags.StringArrayVar(&f.services, "service", nil, "let the game call the HTTP service `NAME=URL`; repeatable")

	f.network.declare(flags)

	declareCluster(flags, &f.Cluster)

	f.jwt.declare(flags)

	flags.IntVar(&f.MaxRooms, "max-rooms", serverconfig.DefaultMaxRooms, "run at most `N` rooms")
	flags.IntVar(&f.MaxNewRoomsPerSecond, "max-new-rooms-per-second", serverconfig.DefaultMaxNewRoomsPerSecond, "start at most `N` rooms a second")
	flags.DurationVar(&f.EmptyRoomTimeout, "empty-room-timeout", serverconfig.DefaultEmptyRoomTimeout, "stop a room that has stood empty for `D`")
	flags.IntVar(&f.MaxConnections, "max-connections", serverconfig.DefaultMaxConnections, "keep at most `N` connections")
	flags.IntVar(&f.MaxConnectionsPerAddress, "max-connections-per-address", serverconfig.DefaultMaxConnectionsPerAddress, "keep at most `N` from one address")
	flags.IntVar(&f.MaxConnectsPerSecond, "max-connects-per-second", serverconfig.DefaultMaxConnectsPerSecond, "take at most `N` new connections a second")
	flags.DurationVar(&f.HandshakeTimeout, "handshake-timeout", serverconfig.DefaultHandshakeTimeout, "give a client `D` to say hello and sign in")
	flags.IntVar(&f.ModuleMemoryMiB, "module-memory", serverconfig.DefaultModuleMemoryMiB, "let all players' server.lua keep at most `MiB`")

	flags.TextVar(&f.logLevel, "log-level", slog.LevelInfo, "log from `LEVEL` up: debug, info, warn or error")
	flags.BoolVar(&f.logJSON, "log-json", false, "log a JSON object a line, scripts' print included")
}

func (f *serveFlags) config(flags *pflag.FlagSet) (config tickwire.ServerConfig, err error) {
	config = f.ServerConfig
	switch {
	case (config.CertFile == "") != (config.KeyFile == ""):
		return config, usagef("--cert and --key go together")
	case config.HandshakeTimeout <= 0:
		return config, usagef("--handshake-timeout must be positive, not %v", config.HandshakeTimeout)
	case config.EmptyRoomTimeout <= 0:
		return config, usagef("--empty-room-timeout must be positive, not %v", config.EmptyRoomTimeout)
	case config.Watch && config.Record != "":
		return config, usagef("--record does not go with --watch: a recording holds for one version of a game")
	case flags.Changed("data") && config.Data == "", flags.Changed("record") && config.Record == "":
		return config, usagef("--data and --record need a folder's name, and got an empty one")
	case flags.Changed("db") && config.Database == "":
		return config, usagef("--db needs a database's URL, and got an empty one")
	case flags.Changed("seed"):
		config.Seed = &f.seed
	}
	err = cmp.Or(atLeast("max-connections", config.MaxConnections, 1),
		atLeast("max-connections-per-address", config.MaxConnectionsPerAddress, 1),
		atLeast("max-connects-per-second", config.MaxConnectsPerSecond, 1),
		atLeast("max-rooms", config.MaxRooms, 1),
		atLeast("max-new-rooms-per-second", config.MaxNewRoomsPerSecond, 1),
		atLeast("data-quota", config.DataQuotaMiB, 1),
		atLeast("module-memory", config.ModuleMemoryMiB, 1))
	if err != nil {
		return config, err
	}
	if err := accounts.Validate(config.Database); err != nil {
		return config, usagef("--db: %v", err)
	}
	if config.Link, err = f.network.link(); err != nil {
		return config, err
	}
	if _, err := origins.New(config.Origins, nil); err != nil {
		return config, usagef("--origin: %v", err)
	}
	if err := completeCluster(flags, &config); err != nil {
		return config, err
	}
	if config.Services, err = parseServices(f.services); err != nil {
		return config, err
	}
	config.AdminToken = strings.TrimSpace(os.Getenv(adminTokenVariable))
	config.PrebuildClient = os.Getenv(lazyClientVariable) == ""
	return config, nil
}
