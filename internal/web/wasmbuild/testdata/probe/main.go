// Probe prints the client that it has inside, and where it finds the source.
package main

import (
	"context"
	"fmt"
	"io/fs"

	"github.com/tickwire/tickwire/internal/web/wasmbuild"
)

func main() {
	if client, err := wasmbuild.Embedded(); err == nil {
		fmt.Printf("%s %s %s\n", client.Wasm, client.Brotli, client.Support)
	}
	fmt.Println(wasmbuild.FindSource(context.Background(), func(fs.FS) error { return nil }))
}
