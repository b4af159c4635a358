package signin_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"log/slog"
	mathrand "math/rand/v2"
	"os"
	"strings"
	"testing"
	"testing/cryptotest"

	"github.com/golang-jwt/jwt/v5"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/signin"
)

func refusalOf(key string) error {
	_, err := signin.JWT(signin.JWTConfig{Key: []byte(key), Logger: slog.New(slog.DiscardHandler)})
	return err
}

func TestPublicTextIsNeverASecret(t *testing.T) {
	const url = "https://login.example.com/.well-known/jwks.json"
	const nearbyFile = "TheKeyOfTheSignInServiceForProduction"
	t.Chdir(t.TempDir())
	cryptotest.SetGlobalRandom(t, 1) // Some keys, which are refused all the same, also look like a path.
	if err := os.WriteFile(nearbyFile, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	rsaKey, ecKey := &testkit.Must(rsa.GenerateKey(rand.Reader, 1024)).PublicKey, &testkit.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)).PublicKey
	der, inPEM, in64 := testkit.Must(x509.MarshalPKIXPublicKey(rsaKey)), publicPEM(rsaKey), base64.StdEncoding.EncodeToString
	lines := strings.Split(strings.TrimSpace(inPEM), "\n")
	body := lines[1 : len(lines)-1]
	sshKey := in64([]byte("\x00\x00\x00\x0bssh-ed25519\x00\x00\x00\x20" + secret))
	for want, texts := range map[string][]string{
		"a URL": {
			url, `"` + url + `"`, "JWKS=" + url, strings.ToUpper(url), "file:///etc/tickwire/keys/sign-in-key",
			"www.example.com/oauth2/v3/Certs?tenant=7", "keycloak:8080/realms/Game/protocol/certs",
			"arn:aws:secretsmanager:us-east-1:123456789012:secret:jwt",
		},
		"the name of a file": {
			"/etc/tickwire/keys/sign-in/public.pem", "/run/secrets/tickwire/jwtpublickey", "/Users/Ann/Library/Keys/TickwirePublicKey",
			"./Keys/Production/TickwirePublicKey", "~/Keys/Production/TickwirePublicKey", "$HOME/Keys/Production/TickwirePublicKey",
			`C:\Program Files\Tickwire\Keys\PublicKey`, "secrets/production/jwt_public_key", "Tickwire-production-public-key.pem",
			"my-game-production.eu.login.example.com", nearbyFile, "config/keys/jwtRS256_public_key_prod", "/home/józef/tickwire/keys/public.pem",
			"/etc/tickwire/jwt.pem # the public key", "keys/production/public.pem,keys/production/old.pem",
			"projects/my-game/secrets/JWT_KEY/versions/latest",
		},
		"JSON": {
			`{"issuer": "https://login.example.com", "jwks_uri": "` + url + `"}`, `{"apiKey": "0123456789", "projectId": "my-game"}`,
			`{\"keys\":[{\"kty\":\"RSA\",\"e\":\"AQAB\"}]}`, `{'keys': [{'n': '0123456789', 'e': 'AQAB'}]}`, `{ apiKey: "0123456789", projectId: "my-game" }`,
			string(testkit.Must(json.Marshal(map[string]string{"key-1": inPEM}))),
		},
		"not in PEM": {
			strings.Join(body, "\n"), strings.Join(body, `\n`), strings.Join(body, `\r\n`), strings.Join(body, " "), body[0], "KEY=" + in64(der),
			base64.RawURLEncoding.EncodeToString(der), hex.EncodeToString(der), in64(x509.MarshalPKCS1PublicKey(rsaKey)),
			hex.EncodeToString(testkit.Must(ecKey.Bytes())), strings.Join(lines[1:], "\n"),
			sshKey, "no-pty ssh-ed25519 " + sshKey + " ann", "---- BEGIN SSH2 PUBLIC KEY ----\n" + sshKey,
		},
		"an encoding": {in64([]byte(inPEM)), in64([]byte(url)), in64([]byte(`{"keys": [{"kty": "RSA", "e": "AQAB"}]}`))},
		"XML":         {"<RSAKeyValue><Exponent>AQAB</Exponent></RSAKeyValue>", "${{ secrets.TICKWIRE_SIGN_IN_KEY }}", "$(cat keys/production/public.pem)"},
		"a token":     {sign(jwt.SigningMethodHS256, []byte(secret), jwt.MapClaims{"role": "anon"}), "pk_live_" + secret},
	} {
		for _, text := range texts {
			if err := refusalOf(text); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("key %.60q: want %q, got %v", text, want, err)
			}
		}
	}
}

func TestPassphrasesAndRandomStringsAreSecrets(t *testing.T) {
	secrets := []string{
		"correct horse battery staple, and/or two more.", "a-secret-of-thirty-two-bytes-or-more", "correct.horse.battery.staple.blue",
		"0b7c5f0e-9d0a-4c59-8f0b-6a2f3f6d1e77", "/Zk3Qw9T/pXv2LmB7aHs0YdN4cRuE8gJ1oWiF5tKqAb",
	}
	random := mathrand.NewChaCha8([32]byte{})
	for range 500 {
		data := make([]byte, 64)
		testkit.Must(random.Read(data))
		in64, printable := base64.StdEncoding.EncodeToString(data), make([]byte, 50)
		for i := range printable {
			printable[i] = '!' + data[i]%94
		}
		secrets = append(secrets, hex.EncodeToString(data[:32]), in64[:32], in64[:64]+"\n"+in64[64:],
			base64.RawURLEncoding.EncodeToString(data[:32]), string(printable))
	}
	for _, text := range secrets {
		if err := refusalOf(text); err != nil {
			t.Errorf("%q: %v", text, err)
		}
	}
}
