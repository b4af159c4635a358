package cli

import (
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire"
)

func (a *app) serveCommand() *cobra.Command {
	var config tickwire.ServerConfig
	var seed uint64
	command := &cobra.Command{Use: "serve", Short: "Run a game for players, by default snake"}
	command.RunE = func(c *cobra.Command, args []string) error {
		if (config.CertFile == "") != (config.KeyFile == "") {
			return usagef("--cert and --key go together")
		}
		if c.Flags().Changed("seed") {
			config.Seed = &seed
		}
		game, err := a.openGame(args)
		if err != nil {
			return err
		}
		config.Logger, config.Print = a.logger(), a.printLine
		server, err := tickwire.NewServer(game, config)
		if err != nil {
			return err
		}
		fmt.Fprintln(a.stdout, server.URL())
		return server.Run(c.Context())
	}
	flags := command.Flags()
	flags.StringVar(&config.Listen, "listen", tickwire.DefaultListen, "listen on `ADDR`; port 0 picks a free one")
	flags.Uint64Var(&seed, "seed", 0, "seed each room from `N` and its name, instead of secretly")
	flags.StringVar(&config.CertFile, "cert", "", "use the PEM certificate in `FILE` instead of a self-signed one")
	flags.StringVar(&config.KeyFile, "key", "", "the `FILE` with the certificate's key")
	return a.takesFolder(command, 0, " [DIR]")
}

// logger writes to standard error. It quotes whatever text needs it.
func (a *app) logger() *slog.Logger { return slog.New(slog.NewTextHandler(a.stderr, nil)) }
