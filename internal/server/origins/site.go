package origins

import (
	"cmp"
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"unicode"
)

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// A site is an origin or, without a scheme, a Host header. Two sites can be compared with ==.
type site struct{ scheme, host, port string }

// parseOrigin reads SCHEME://HOST[:PORT], and fills in the scheme's port.
func parseOrigin(text string) (site, error) {
	parts, err := url.Parse(text)
	switch {
	case err != nil || parts.Scheme == "" || parts.Hostname() == "":
		return site{}, fmt.Errorf("the origin %q must be like https://example.com or http://localhost:5173, or * for any", text)
	case parts.User != nil || parts.RawQuery != "" || parts.Fragment != "" || strings.Trim(parts.Path, "/") != "":
		return site{}, fmt.Errorf("the origin %q must be a whole site: write %q", text, parts.Scheme+"://"+parts.Host)
	case strings.Contains(parts.Host, "*"):
		return site{}, fmt.Errorf("the origin %q cannot be a pattern: list each site, or * alone for any", text)
	case strings.ContainsFunc(parts.Host, func(r rune) bool { return r > unicode.MaxASCII }):
		return site{}, fmt.Errorf("the origin %q must have its name as browsers send it, in the xn-- form", text)
	}
	origin := site{scheme: parts.Scheme, host: canonicalHost(parts.Hostname()), port: defaultPorts[parts.Scheme]}
	if parts.Port() != "" {
		port, err := strconv.ParseUint(parts.Port(), 10, 16)
		if err != nil || port == 0 {
			return site{}, fmt.Errorf("the origin %q must have a port from 1 to 65535", text)
		}
		origin.port = strconv.FormatUint(port, 10)
	}
	return origin, nil
}

// parseHost reads HOST[:PORT].
func parseHost(text string) site {
	parts := url.URL{Host: text}
	return site{host: canonicalHost(parts.Hostname()), port: parts.Port()}
}

// canonicalHost gives each host one spelling. Every loopback address becomes "localhost", since a page from
// localhost dials WebTransport at 127.0.0.1.
func canonicalHost(host string) string {
	ip, err := netip.ParseAddr(host)
	switch ip = ip.Unmap(); {
	case err != nil:
		return strings.ToLower(strings.TrimSuffix(host, "."))
	case ip.IsLoopback():
		return "localhost"
	}
	return ip.String()
}

// servedBy reports whether the origin's pages come from server. A server without a port matches the default
// port of either scheme, since a proxy may have terminated TLS.
func (s site) servedBy(server site) bool {
	usual, isWeb := defaultPorts[s.scheme]
	return isWeb && s.host == server.host && s.port == cmp.Or(server.port, usual)
}
