package wasmbuild

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
)

// Release has the linker set these, in base64. Files for go:embed would have to lie in this
// folder, which for a game's own module is in the read-only module cache, and would stay
// there to go stale.
var embeddedGzipped, embeddedSupport string

// IsEmbedded reports whether this program comes from Release.
func IsEmbedded() bool { return embeddedGzipped != "" }

// Embedded returns the client that Release has put into this program.
func Embedded() (*Client, error) {
	gzipped, gzippedErr := base64.StdEncoding.DecodeString(embeddedGzipped)
	support, supportErr := base64.StdEncoding.DecodeString(embeddedSupport)
	wasm, wasmErr := decompress(gzipped)
	if err := errors.Join(gzippedErr, supportErr, wasmErr); err != nil {
		return nil, fmt.Errorf("the embedded client is damaged: %w", err)
	}
	return &Client{wasm, gzipped, support}, nil
}

// Target says what Release builds. Empty fields are left to the go command.
type Target struct {
	Package  string // a main package, as the go command takes it in the working folder
	Output   string
	OS, Arch string
}

// Release builds a server with the client inside.
func Release(ctx context.Context, client *Client, target Target) error {
	// The values are too long for a command line, so the linker reads them from a file.
	flags, err := os.CreateTemp("", "tickwire-release-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(flags.Name()) }()
	const flag = "-X=" + modulePath + "/internal/web/wasmbuild.%s=%s\n"
	encode := base64.StdEncoding.EncodeToString
	_, err = fmt.Fprintf(flags, flag+flag, "embeddedGzipped", encode(client.Gzipped), "embeddedSupport", encode(client.Support))
	if err := errors.Join(err, flags.Close()); err != nil {
		return err
	}
	_, err = runGo(ctx, "", []string{"GOOS=" + target.OS, "GOARCH=" + target.Arch},
		"build", "-trimpath", `-ldflags=-s -w "@`+flags.Name()+`"`, "-o="+target.Output, "--", target.Package)
	return err
}
