package cli

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"sync/atomic"

	"github.com/spf13/pflag"

	"github.com/tickwire/tickwire/signin"
)

// jwtSignIn verifies tokens with a key that can be read again while the server runs.
type jwtSignIn struct {
	config  signin.JWTConfig // without the key
	keyFile string
	current atomic.Pointer[signin.Func]
}

func (j *jwtSignIn) declare(flags *pflag.FlagSet) {
	flags.StringVar(&j.keyFile, "jwt-key", "", "verify players' tokens with the public key or secret in `FILE` (or in $"+jwtKeyVariable+")")
	flags.StringVar(&j.config.Issuer, "jwt-issuer", "", "take only tokens from the issuer `ISS`")
	flags.StringVar(&j.config.Audience, "jwt-audience", "", "take only tokens for the audience `AUD`, instead of those that name none")
	flags.BoolVar(&j.config.NoGuests, "no-guests", false, "turn away players without a token")
}

// open returns the server's sign-in hook, or nil if there is no key.
func (j *jwtSignIn) open(logger *slog.Logger) (signin.Func, error) {
	j.config.Logger = logger
	var err error
	switch key, isSet := os.LookupEnv(jwtKeyVariable); {
	case j.keyFile != "":
		err = j.readKeyFile()
	case isSet:
		err = j.useKey([]byte(key), "$"+jwtKeyVariable)
	case j.config.NoGuests || j.config.Issuer != "" || j.config.Audience != "":
		err = usagef("--no-guests, --jwt-issuer and --jwt-audience need --jwt-key or $%s", jwtKeyVariable)
	default:
		return nil, nil
	}
	return j.check, err
}

// readKeyFile loads the key from its file. After an error the previous key stays in use.
func (j *jwtSignIn) readKeyFile() error {
	key, err := os.ReadFile(j.keyFile)
	if err != nil {
		return fmt.Errorf("--jwt-key: %w", err)
	}
	return j.useKey(key, j.keyFile)
}

func (j *jwtSignIn) useKey(key []byte, source string) error {
	config := j.config
	config.Key = key
	check, err := signin.JWT(config)
	if err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	j.current.Store(&check)
	return nil
}

func (j *jwtSignIn) check(ctx context.Context, attempt signin.Attempt) (identity string, err error) {
	return (*j.current.Load())(ctx, attempt)
}
