package cli

import (
	"os"
	"strings"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/server/services"
)

// parseServices reads the values of --service, and takes each service's token from the environment.
func parseServices(values []string) (map[string]tickwire.ServiceConfig, error) {
	all, variables := map[string]tickwire.ServiceConfig{}, map[string]bool{}
	for _, value := range values {
		name, url, hasURL := strings.Cut(value, "=")
		if !hasURL {
			return nil, usagef("--service takes NAME=URL, as in --service shop=https://shop.example.com/api")
		}
		variable := "TICKWIRE_SERVICE_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_")) + "_TOKEN"
		all[name] = tickwire.ServiceConfig{URL: url, Token: strings.TrimSpace(os.Getenv(variable))}
		if err := services.Check(all); err != nil {
			return nil, usagef("--service: %v", err)
		}
		if variables[variable] {
			return nil, usagef("--service %s is given twice; upper and lower case count as the same, and so do - and _", name)
		}
		variables[variable] = true
	}
	return all, nil
}
