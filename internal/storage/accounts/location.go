package accounts

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// IsPostgres reports whether a location is the URL of a PostgreSQL database.
func IsPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

// Validate checks the form of a location: a PostgreSQL URL, the path of a SQLite file, or "" for a database in
// memory. Its errors never quote the location, which may have a password.
func Validate(location string) error {
	if !IsPostgres(location) {
		for _, notInPath := range []string{":/", "postgres:", "password=", "host=", "dbname="} {
			if strings.Contains(strings.TrimPrefix(location, filepath.VolumeName(location)), notInPath) {
				return errors.New("a database is a URL like postgres://USER:PASSWORD@HOST/NAME, or the path of a SQLite file")
			}
		}
		return nil
	}
	// A password with a bare / ? or # can still parse, and parts of it would then show as a port or a path.
	parsed, err := url.Parse(location)
	if err != nil || parsed.Fragment != "" || strings.Contains(parsed.EscapedPath()+parsed.RawQuery, "@") {
		return errors.New("the database's URL is not like postgres://USER:PASSWORD@HOST/NAME; percent-encode any of @ / ? # % in a password")
	}
	return nil
}

// Describe names a location for logs and errors, without its password.
func Describe(location string) string {
	switch {
	case location == "":
		return "memory"
	case Validate(location) != nil:
		return "an invalid location"
	case IsPostgres(location):
		parsed, _ := url.Parse(location) // Validate has parsed it.
		return parsed.Scheme + "://" + parsed.Host + parsed.EscapedPath()
	}
	return location
}

// Exists reports whether a location may have a database already. It is true of every URL.
func Exists(location string) bool {
	_, err := os.Stat(location)
	return IsPostgres(location) || !errors.Is(err, fs.ErrNotExist)
}
