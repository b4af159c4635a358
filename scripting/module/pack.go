package module

// A packed module is
//
//	"TWM1"
//	uvarint  the archive's size
//	bytes    the archive, as one lz4 block
//
// and the archive holds, for each file in the order of its path in lower case, the
// path and then the contents, each after its length as a uvarint.

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/pierrec/lz4/v4"

	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/gamefiles/textfile"
)

const (
	magic        = "TWM1"
	maxArchive   = maxSize + maxFiles*(maxPath+8)
	maxExpansion = 255 // no lz4 block expands by a larger factor when it is decompressed
)

var errDamaged = errors.New("this is not a packed module, or it is damaged")

// Pack is for Tickwire's own packages. It returns the module's files as one byte slice, for
// [Unpack]. The same files give the same bytes. The result is cached, and the caller must not
// change it.
func (m *Module) Pack() []byte {
	m.packOnce.Do(m.pack)
	return m.packed
}

// Hash returns a SHA-256 of the module's files, as 64 hex digits.
func (m *Module) Hash() string {
	m.packOnce.Do(m.pack)
	return m.hash
}

func (m *Module) pack() {
	var archive []byte
	for _, f := range m.files.sorted() {
		archive = pack.AppendText(pack.AppendText(archive, f.path), f.data)
	}
	m.setPacked(compress(archive))
}

func (m *Module) setPacked(packed []byte) {
	sum := sha256.Sum256(packed)
	m.packed, m.hash = packed, hex.EncodeToString(sum[:])
}

func compress(archive []byte) []byte {
	block := make([]byte, lz4.CompressBlockBound(len(archive)))
	n, err := new(lz4.Compressor).CompressBlock(archive, block)
	if err != nil {
		panic(err) // This cannot happen, since the buffer has the worst-case size.
	}
	return append(binary.AppendUvarint([]byte(magic), uint64(len(archive))), block[:n]...)
}

// Unpack is for Tickwire's own packages. It reads what [Module.Pack] made. It treats the bytes as
// untrusted, and checks everything that [Load] does.
func Unpack(packed []byte) (*Module, error) {
	archive, err := expand(packed)
	if err != nil {
		return nil, err
	}
	all, size := files{}, 0
	for in := (pack.Reader{Rest: archive, Malformed: errDamaged}); len(in.Rest) > 0; {
		name, data := in.Text(), in.Bytes()
		if in.Err != nil {
			return nil, errDamaged
		}
		if size += len(data); size > maxSize {
			return nil, errTooLarge
		}
		if err := all.addUnpacked(file{name, data}); err != nil {
			return nil, fmt.Errorf("%.100q: %w", name, err)
		}
	}
	m, err := parse(all, nil)
	if err == nil {
		m.packOnce.Do(func() { m.setPacked(bytes.Clone(packed)) })
	}
	return m, err
}

func (all files) addUnpacked(f file) error {
	if reason := whyUnused(f.path); reason != "" {
		return errors.New(reason)
	}
	isText := slices.Contains(textExtensions, extension(f.path))
	switch {
	case len(f.data) > maxFileSize || isText && len(f.data) > 2*textfile.MaxSize: // Converting text to UTF-8 may enlarge it.
		return errors.New("the file is too large")
	case isText && !utf8.Valid(f.data):
		return errors.New("the text is not UTF-8")
	}
	return all.add(f)
}

func expand(packed []byte) ([]byte, error) {
	rest, ok := bytes.CutPrefix(packed, []byte(magic))
	size, n := binary.Uvarint(rest)
	if !ok || n <= 0 || size == 0 || size > maxArchive || size > uint64(len(rest))*maxExpansion {
		return nil, errDamaged
	}
	archive := make([]byte, size)
	if got, err := lz4.UncompressBlock(rest[n:], archive); err != nil || got != len(archive) {
		return nil, errDamaged
	}
	return archive, nil
}
