// Command platforms type-checks every package and its tests for other systems and processors:
//
//	go run ./integration/platforms windows/amd64 darwin/arm64
//
// It works from the source. go vet would first compile all dependencies for each platform, which takes minutes.
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/tools/go/packages"
)

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "name at least one platform, such as windows/amd64")
		os.Exit(2)
	}
	for _, platform := range os.Args[1:] {
		if err := check(platform); err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", platform, err)
			os.Exit(1)
		}
	}
}

func check(platform string) error {
	system, processor, _ := strings.Cut(platform, "/")
	loaded, err := packages.Load(&packages.Config{
		Mode:  packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedTypes,
		Env:   append(os.Environ(), "GOOS="+system, "GOARCH="+processor, "CGO_ENABLED=0"),
		Tests: true,
	}, "work")
	switch {
	case err != nil:
		return err
	case len(loaded) == 0:
		return errors.New("there are no packages")
	case packages.PrintErrors(loaded) > 0:
		return errors.New("the packages have errors")
	}
	return nil
}
