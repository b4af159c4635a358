package signin_test

import (
	"context"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/signin"
)

const secret = "0123456789abcdef0123456789abcdef"

func sign(method jwt.SigningMethod, key any, claims jwt.MapClaims) string {
	return testkit.Must(jwt.NewWithClaims(method, claims).SignedString(key))
}

func publicPEM(key any) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: testkit.Must(x509.MarshalPKIXPublicKey(key))}))
}

func try(config signin.JWTConfig, token string) (string, error) {
	return testkit.Must(signin.JWT(config))(context.Background(), signin.Attempt{Token: token})
}

func ExampleJWT() {
	check, err := signin.JWT(signin.JWTConfig{Key: []byte(secret)})
	if err != nil {
		panic(err)
	}
	token := sign(jwt.SigningMethodHS256, []byte(secret), jwt.MapClaims{"sub": "account-7"})
	fmt.Println(check(context.Background(), signin.Attempt{Token: token}))
	// Output: account-7 <nil>
}

func TestEveryKindOfKeyVerifiesHoweverItWasSaved(t *testing.T) {
	rsaKey, ecKey := testkit.Must(rsa.GenerateKey(rand.Reader, 2048)), testkit.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	edKey := ed25519.NewKeyFromSeed([]byte(secret))
	claims := jwt.MapClaims{"sub": "account-7"}
	for key, token := range map[string]string{
		secret + "\n":                sign(jwt.SigningMethodHS256, []byte(secret), claims),
		publicPEM(&rsaKey.PublicKey): sign(jwt.SigningMethodRS256, rsaKey, claims),
		publicPEM(&ecKey.PublicKey):  sign(jwt.SigningMethodES256, ecKey, claims),
		publicPEM(edKey.Public()):    sign(jwt.SigningMethodEdDSA, edKey, claims),
	} {
		forms := []string{key, "\uFEFF" + strings.ReplaceAll(key, "\n", "\r\n")}
		if strings.HasPrefix(key, "-----") {
			forms = append(forms, strings.ReplaceAll(key, "\n", `\n`))
		}
		for _, form := range forms {
			if identity, err := try(signin.JWTConfig{Key: []byte(form)}, token); identity != "account-7" || err != nil {
				t.Errorf("key %.40q gave %q, %v", form, identity, err)
			}
		}
	}
}

func TestEachBadTokenGetsItsReason(t *testing.T) {
	config := signin.JWTConfig{Key: []byte(secret), Issuer: "us", Audience: "game", NoGuests: true}
	with := func(name string, value any) jwt.MapClaims {
		claims := jwt.MapClaims{"sub": "account-7", "iss": "us", "aud": "game"}
		claims[name] = value
		return claims
	}
	signed := func(name string, value any) string {
		return sign(jwt.SigningMethodHS256, []byte(secret), with(name, value))
	}
	if identity, err := try(config, signed("exp", time.Now().Add(time.Hour).Unix())); identity != "account-7" || err != nil {
		t.Fatalf("a good token gave %q, %v", identity, err)
	}
	for token, want := range map[string]string{
		"":        "takes no guests",
		"garbage": "not a well-formed JWT",
		signed("exp", time.Now().Add(-time.Hour).Unix()):                            "has expired",
		signed("nbf", time.Now().Add(time.Hour).Unix()):                             "not valid yet",
		signed("iss", "them"):                                                       "another issuer",
		signed("aud", "shop"):                                                       "another audience",
		signed("sub", ""):                                                           "no subject",
		sign(jwt.SigningMethodHS256, []byte("other"), with("a", 1)):                 "not signed with this server's key",
		sign(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, with("a", 1)): "not signed with this server's key",
	} {
		if identity, err := try(config, token); identity != "" || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %q, %v", want, identity, err)
		}
	}
}

func TestATokenForAnotherServiceIsRefusedWithoutAnAudience(t *testing.T) {
	token := sign(jwt.SigningMethodHS256, []byte(secret), jwt.MapClaims{"sub": "account-7", "aud": "shop"})
	if identity, err := try(signin.JWTConfig{Key: []byte(secret)}, token); identity != "" || err == nil || !strings.Contains(err.Error(), "--jwt-audience") {
		t.Errorf("got %q, %v", identity, err)
	}
}

func TestNoTokenIsAGuest(t *testing.T) {
	if identity, err := try(signin.JWTConfig{Key: []byte(secret)}, ""); identity != "" || err != nil {
		t.Errorf("got %q, %v", identity, err)
	}
}

func TestAPublicKeyNeverServesAsASecret(t *testing.T) {
	edKey := ed25519.NewKeyFromSeed([]byte(secret))
	key := publicPEM(edKey.Public())
	forged := sign(jwt.SigningMethodHS256, []byte(strings.TrimSpace(key)), jwt.MapClaims{"sub": "admin"})
	if identity, err := try(signin.JWTConfig{Key: []byte(key)}, forged); err == nil {
		t.Errorf("a token signed with the public key proved %q", identity)
	}
	private := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: testkit.Must(x509.MarshalPKCS8PrivateKey(edKey))})
	for content, want := range map[string]string{
		base64.StdEncoding.EncodeToString(testkit.Must(x509.MarshalPKIXPublicKey(edKey.Public()))): "not in PEM",
		`{"kty": "OKP", "crv": "Ed25519", "x": "0123456789abcdef"}`:                                "JSON",
		"ssh-ed25519 " + secret: "not in PEM",
		string(private):         "private key",
		key + key:               "several keys",
		key[:40]:                "damaged",
		"short":                 "at least 32 bytes",
		"\x80\x81" + secret:     "not text",
	} {
		if _, err := signin.JWT(signin.JWTConfig{Key: []byte(content)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("key %.30q: want %q, got %v", content, want, err)
		}
	}
}
