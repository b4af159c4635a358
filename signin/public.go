package signin

// Whoever knows a shared secret can sign in as anyone. This file recognises the public texts that
// get pasted in place of a key, and lets passphrases and random strings of any alphabet through.

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"encoding/base64"
	"encoding/hex"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	kindPath = "the name of a file or a host"
	kindKey  = "a public key that is not in PEM"
)

var (
	jsonText = regexp.MustCompile(`(?s)^[\[{]\s*[\[{]?\s*\\*["'][\w.-]+\\*["']\s*:|"kty\\*"|^\{\s*\w+\s*:\s.*\}$|^\[\s*".*"\s*\]$`)

	publicForms = []struct {
		kind    string
		pattern *regexp.Regexp
	}{
		{"JSON", jsonText},
		{"XML, HTML or a placeholder", regexp.MustCompile(`(?s)^<.*>$|^\$\(.*\)$|^\$?\{\{.*\}\}$|^\$\{.*\}$|^\$[A-Z_]+$`)},
		{kindKey, regexp.MustCompile(`^(ssh|ecdsa)-|ssh-(rsa|dss|ed25519)|ecdsa-sha2-|(BEGIN|END)[ +A-Z0-9%]*(KEY|CERTIFICATE)|\bkty: `)},
		{"a URL", regexp.MustCompile(`(?i)[a-z]{2}://|https?%3A%2F|\.well-known/|^([a-z0-9-]+\.)+[a-z]{2,}(:\d+)?/|^[a-z0-9.-]+:\d+/|^(arn|urn):\w+:`)},
		{"a token, or a key that a provider gives to clients", regexp.MustCompile(`\beyJ[\w-]+\.[\w-]+\.|^(pk_live_|pk_test_|sb_publishable_|AIzaSy)`)},
		// This matches a path that starts at a folder or a drive.
		{kindPath, regexp.MustCompile(`^(\.\.?|~|[A-Za-z]:|\$\w+|\$\{\w+\}|%\w+%|\\)[/\\][\w .@/\\-]+$`)},
		// This matches a name that ends in a file extension or a domain.
		{kindPath, regexp.MustCompile(`^[\w .@:/\\-]+\.(?i:pem|pub|key|crt|cert?|der|json|jwks?|txt|env|ya?ml|com|net|org|io|co|dev|app|cloud|local)$`)},
		// This matches a path that is all in lower case.
		{kindPath, regexp.MustCompile(`^[a-z0-9_.@:-]*([/\\][a-z0-9_.-]+)+/?$`)},
	}

	// pathAtStart matches a text whose first word has a key file's extension or several folders, such as a
	// path that is followed by a comma or a comment.
	pathAtStart  = regexp.MustCompile(`^(?:[\pL\pN_.@:/\\-]+\.(?i:pem|pub|key|crt|json)|[\pL\pN_.@:-]*(?:/[\pL\pN_.@:-]+){2,}/?)(?:$|[\s,;])`)
	absolutePath = regexp.MustCompile(`^(/[\w .@-]+){2,}$`)
	lineBreaks   = regexp.MustCompile(`\\+[nr]|\s`)
	encodedWord  = regexp.MustCompile(`[\w+/-]{32,}`)

	// keyMarks holds the bytes by which DER names RSA, ECDSA and Ed25519, and the bytes at the start of an SSH
	// key.
	keyMarks = []string{"\x2a\x86\x48\x86\xf7\x0d\x01\x01", "\x2a\x86\x48\xce\x3d\x02\x01", "\x06\x03\x2b\x65\x70", "ssh-rsa", "ssh-ed25519", "ecdsa-sha2-"}
)

// publicKind names the kind of public text that a supposed secret is, or returns "" if the text may be a real
// secret.
func publicKind(text string) string {
	text = strings.Trim(text, "\"'`") // Files of environment variables often leave the quotes on.
	if kind := formOf(text); kind != "" {
		return kind
	}
	if _, err := os.Stat(text); err == nil || (pathAtStart.MatchString(text) || absolutePath.MatchString(text)) && !looksRandom(text) {
		return kindPath
	}
	for _, word := range append(encodedWord.FindAllString(text, -1), lineBreaks.ReplaceAllString(text, "")) {
		for _, decoded := range decodings(word) {
			if isKeyMaterial(decoded) {
				return kindKey
			}
			if isPrintable(decoded) && formOf(strings.TrimSpace(string(decoded))) != "" {
				return "an encoding of a public text"
			}
		}
	}
	return ""
}

func formOf(text string) (kind string) {
	for _, form := range publicForms {
		if form.pattern.MatchString(text) {
			return form.kind
		}
	}
	return ""
}

// looksRandom tells base64 that happens to have slashes apart from a path. Two fifths of the characters in
// base64 are capitals, while a path has few.
func looksRandom(text string) bool {
	capitals := 0
	for _, r := range text {
		if unicode.IsUpper(r) {
			capitals++
		}
	}
	return capitals > len(text)/5 && !strings.ContainsAny(text, " ._-@")
}

// decodings decodes a word as hex and with both alphabets of base64, each as far as the word is valid.
func decodings(word string) [][]byte {
	fromHex, _ := hex.DecodeString(strings.NewReplacer(":", "", "0x", "").Replace(word))
	fromBase64, _ := base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(word))
	return [][]byte{fromHex, fromBase64}
}

func isKeyMaterial(data []byte) bool {
	if _, err := parsePublicKey(data); err == nil {
		return true
	}
	for _, curve := range []elliptic.Curve{elliptic.P256(), elliptic.P384(), elliptic.P521()} {
		if _, err := ecdsa.ParseUncompressedPublicKey(curve, data); err == nil {
			return true
		}
	}
	return slices.ContainsFunc(keyMarks, func(mark string) bool { return bytes.Contains(data, []byte(mark)) })
}

func isPrintable(data []byte) bool {
	return len(data) >= minSecretBytes/2 && !bytes.ContainsFunc(data, func(r rune) bool { return r > '~' || r < ' ' && !unicode.IsSpace(r) })
}
