package wasmbuild

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"

	"github.com/andybalholm/brotli"
)

// A coding is a way to compress the client.
type coding struct {
	extension string
	newWriter func(io.Writer) io.WriteCloser
	newReader func(io.Reader) (io.Reader, error)
}

var (
	gzipCoding = coding{".gz",
		func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
		func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
	}
	// Brotli with its largest window is a fifth smaller than gzip. This quality takes about two seconds, and the
	// highest ones take a minute.
	brotliCoding = coding{".br",
		func(w io.Writer) io.WriteCloser {
			return brotli.NewWriterOptions(w, brotli.WriterOptions{Quality: 7, LGWin: 24})
		},
		func(r io.Reader) (io.Reader, error) { return brotli.NewReader(r), nil },
	}
)

// compressCached returns the compressed form of the wasm that lies in file. It reuses the cached copy beside
// the file if that decompresses to the same bytes, which is far quicker than compressing.
func (c coding) compressCached(wasm []byte, file string) []byte {
	cached, _ := os.ReadFile(file + c.extension)
	if unpacked, err := c.decompress(cached); err == nil && bytes.Equal(unpacked, wasm) {
		return cached
	}
	var packed bytes.Buffer
	writer := c.newWriter(&packed)
	_, _ = writer.Write(wasm) // Writing to a bytes.Buffer cannot fail.
	writer.Close()
	_ = os.WriteFile(file+c.extension, packed.Bytes(), 0o600) // If this fails, the next server compresses again.
	return packed.Bytes()
}

func (c coding) decompress(packed []byte) ([]byte, error) {
	reader, err := c.newReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}
