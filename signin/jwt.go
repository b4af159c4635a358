package signin

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// leeway forgives clocks that differ a little.
const leeway = 30 * time.Second

// JWTConfig says which tokens are good.
type JWTConfig struct {
	// Key is the content of a key file: an RSA, ECDSA or Ed25519 public key or
	// certificate in PEM, or else a shared secret of at least 32 bytes. White space
	// around a secret is not part of it.
	Key []byte
	// Issuer and Audience, where set, must match the token's iss and aud.
	Issuer, Audience string
	// NoGuests turns away clients without a token.
	NoGuests bool
}

// JWT returns a Func whose identity is a token's subject. The key decides which
// algorithms are accepted; exp and nbf are checked if the token has them.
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
		if claims.Subject == "" {
			return "", errors.New("the token names no subject")
		}
		return claims.Subject, nil
	}, nil
}

// explain uses words of its own, since the library's may repeat parts of the token.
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
