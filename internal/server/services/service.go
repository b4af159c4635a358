package services

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/systems/outbox"
)

// A Service is an HTTP API that a game may call.
type Service struct {
	// URL starts with http:// or https://. A call's path is added to it.
	URL string
	// Token, if set, goes with each call as a bearer token.
	Token string
}

// Check returns the first mistake in a server's services. The error shows no URL or token, since both can be secret.
func Check(services map[string]Service) error {
	for _, name := range slices.Sorted(maps.Keys(services)) {
		if err := outbox.CheckService(name); err != nil {
			return err
		}
		if err := services[name].check(); err != nil {
			return fmt.Errorf("service %s: %w", name, err)
		}
	}
	return nil
}

func (s Service) check() error {
	switch address, err := url.Parse(s.URL); {
	case err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "":
		return errors.New("the URL must have the form https://HOST/PATH or http://HOST/PATH")
	case address.User != nil:
		return errors.New("the URL cannot hold a user or a password: give the service a token")
	case strings.ContainsAny(s.URL, "?#"):
		return errors.New("the URL cannot have a ? or a #, because a call's path is added to its end")
	case strings.ContainsFunc(s.Token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return errors.New("the token must be printable ASCII without spaces")
	}
	return nil
}

// urlOf returns the URL of a call.
func (s Service) urlOf(path string) (string, error) {
	if err := outbox.CheckPath(path); err != nil {
		return "", err
	}
	if strings.HasPrefix(path, "/") {
		return strings.TrimSuffix(s.URL, "/") + path, nil
	}
	return s.URL + path, nil
}
