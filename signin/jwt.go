package signin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// leeway allows for a small difference between the clocks of the server and of the token's issuer.
const leeway = 30 * time.Second

// JWTConfig says which tokens are accepted.
type JWTConfig struct {
	// Key is the content of a key file: an RSA, ECDSA or Ed25519 public key or
	// certificate in PEM, or else a shared secret of at least 32 bytes. White space
	// around a secret is not part of it. Public text, such as a URL, a path or JSON, is refused.
	Key []byte
	// Issuer and Audience, where set, must match the token's iss and aud. Without an Audience, a token that
	// names an audience is refused, since it is meant for another service.
	Issuer, Audience string
	// NoGuests turns away clients without a token.
	NoGuests bool
	// Logger is told which algorithms the key allows. Default slog.Default().
	Logger *slog.Logger
}

// JWT returns a Func that verifies a client's token, and returns the token's subject as the identity. The key
// decides which algorithms are accepted; exp and nbf are checked if the token has them.
func JWT(config JWTConfig) (Func, error) {
	key, methods, err := parseKey(config.Key)
	if err != nil {
		return nil, fmt.Errorf("the JWT key: %w", err)
	}
	options := []jwt.ParserOption{jwt.WithValidMethods(methods), jwt.WithLeeway(leeway), jwt.WithIssuer(config.Issuer)}
	if config.Audience != "" {
		options = append(options, jwt.WithAudience(config.Audience))
	}
	parser := jwt.NewParser(options...)
	cmp.Or(config.Logger, slog.Default()).Info("sign-in verifies tokens", "algorithms", strings.Join(methods, ","))
	return func(_ context.Context, attempt Attempt) (string, error) {
		if attempt.Token == "" {
			if config.NoGuests {
				return "", errors.New("this server takes no guests: sign in with a token")
			}
			return "", nil
		}
		var claims jwt.RegisteredClaims
		if _, err := parser.ParseWithClaims(attempt.Token, &claims, func(*jwt.Token) (any, error) { return key, nil }); err != nil {
			return "", explain(err)
		}
		if config.Audience == "" && len(claims.Audience) > 0 { // RFC 7519 requires this in section 4.1.3.
			return "", errors.New("the token names an audience, and this server has none: its operator can set one with --jwt-audience")
		}
		if claims.Subject == "" {
			return "", errors.New("the token names no subject")
		}
		return claims.Subject, nil
	}, nil
}

// explain says why a token is refused. It does not use the library's message, which may repeat parts of the
// token.
func explain(err error) error {
	for _, known := range []struct {
		cause error
		text  string
	}{
		{jwt.ErrTokenMalformed, "is not a well-formed JWT"},
		{jwt.ErrTokenExpired, "has expired"},
		{jwt.ErrTokenNotValidYet, "is not valid yet"},
		{jwt.ErrTokenInvalidIssuer, "is from another issuer"},
		{jwt.ErrTokenInvalidAudience, "is for another audience"},
		{jwt.ErrTokenRequiredClaimMissing, "lacks its issuer or audience"},
	} {
		if errors.Is(err, known.cause) {
			return errors.New("the token " + known.text)
		}
	}
	return errors.New("the token was not signed with this server's key")
}
