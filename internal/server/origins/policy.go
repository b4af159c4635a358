package origins

import (
	"crypto/x509"
	"fmt"
	"net/http"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync/atomic"
)

// Any is the entry in the list of origins that lets every page in. It does not add a name that the server
// answers to.
const Any = "*"

// Policy checks requests' Host and Origin. It is safe for concurrent use.
type Policy struct {
	listed      []site
	anyOrigin   bool
	names       []string // of this machine
	peers       func() []string
	certificate atomic.Pointer[x509.Certificate]
}

// New returns the policy for the origins that the operator lists. If peers is not nil, each check calls it for
// further HOST:PORT addresses that count as the server's own.
func New(listed []string, peers func() []string) (*Policy, error) {
	p := &Policy{names: machineNames(), peers: peers}
	for _, text := range listed {
		if text == Any {
			p.anyOrigin = true
			continue
		}
		origin, err := parseOrigin(text)
		if err != nil {
			return nil, err
		}
		p.listed = append(p.listed, origin)
	}
	return p, nil
}

func machineNames() []string {
	name, err := os.Hostname()
	if err != nil {
		return []string{"localhost"}
	}
	short, _, _ := strings.Cut(canonicalHost(name), ".")
	return []string{"localhost", canonicalHost(name), short, short + ".local"}
}

// SetCertificate makes the server answer to the names in its certificate.
func (p *Policy) SetCertificate(leaf *x509.Certificate) { p.certificate.Store(leaf) }

// CheckPublic returns an error if the request's Host or Origin may not use the routes for players.
func (p *Policy) CheckPublic(r *http.Request) error {
	if err := p.checkHost(r); err != nil {
		return err
	}
	if origin := r.Header.Get("Origin"); !p.isOwn(r) && !p.isListed(origin) {
		return fmt.Errorf("pages from %q may not use this server: its operator can list them with --origin", origin)
	}
	return nil
}

// checkPrivate returns an error if the request's Host or Origin may not use the operator's routes.
func (p *Policy) checkPrivate(r *http.Request) error {
	if err := p.checkHost(r); err != nil {
		return err
	}
	if !p.isOwn(r) {
		return fmt.Errorf("this route is only for the server's own pages, not for those from %q", r.Header.Get("Origin"))
	}
	return nil
}

func (p *Policy) checkHost(r *http.Request) error {
	if host := parseHost(r.Host).host; host != "" && !p.answersTo(host) { // A browser always sends a host.
		return fmt.Errorf("this server does not answer to the name %q: its operator can add the address of its pages with --origin", host)
	}
	return nil
}

func (p *Policy) answersTo(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil || slices.Contains(p.names, host) {
		return true
	}
	if leaf := p.certificate.Load(); leaf != nil && leaf.VerifyHostname(host) == nil {
		return true
	}
	named := func(s site) bool { return s.host == host }
	return slices.ContainsFunc(p.listed, named) || p.anyPeer(named)
}

// isOwn reports whether r comes from one of the server's own pages, or not from a page at all.
func (p *Policy) isOwn(r *http.Request) bool {
	text := r.Header.Get("Origin")
	if text == "" {
		return true
	}
	origin, err := parseOrigin(text)
	server := parseHost(r.Host)
	if server.port == "" && r.TLS != nil {
		server.port = defaultPorts["https"]
	}
	return err == nil && (origin.servedBy(server) || p.anyPeer(origin.servedBy))
}

func (p *Policy) isListed(text string) bool {
	origin, err := parseOrigin(text)
	return p.anyOrigin || err == nil && slices.Contains(p.listed, origin)
}

func (p *Policy) anyPeer(matches func(site) bool) bool {
	return p.peers != nil && slices.ContainsFunc(p.peers(), func(peer string) bool { return matches(parseHost(peer)) })
}
