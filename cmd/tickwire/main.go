// Tickwire runs, checks and measures multiplayer games. "tickwire help" lists its commands.
package main

import "github.com/tickwire/tickwire/cmd/cli"

func main() { cli.Main(nil) }
