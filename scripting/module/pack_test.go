package module

import (
	"bytes"
	"encoding/binary"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

var everyFile = tree{
	"module.json": `{"Name": "m", "IsReflex": true}`, MainFile: "x = 1\r\n", ServerFile: "y = 2", "config.json": everySetting,
	"inputs.json": `{"Actions": [{"Name": "a", "Binding": "<Keyboard>/v"}]}`, "localization.csv": "Keys;English\nk;\"text\"",
	"images/Dot.png": "\x89PNG\x00\r\n",
}

func TestUnpackGivesTheSameModule(t *testing.T) {
	m := mustLoad(t, everyFile)
	got, err := Unpack(m.Pack())
	if err != nil {
		t.Fatal(err)
	}
	testkit.DeepEqual(t, []any{got.files, got.Settings, got.Actions, got.Server, got.Translate("en", "k"), got.Hash()},
		[]any{m.files, m.Settings, m.Actions, "y = 2", "text", m.Hash()})
	testkit.DeepEqual(t, mustLoad(t, everyFile).Pack(), m.Pack())
	testkit.DeepEqual(t, mustLoad(t, nil).Hash() == m.Hash(), false)
}

func TestUnpackRefusesWhatLoadWouldNotMake(t *testing.T) {
	for name, want := range map[string]string{
		"../a.png": "its name", "images/../../a.png": "its name", `images\a.png`: "its name", "run.exe": "outside",
		"MODULE.json": "same name", "ui/a.uss": "not UTF-8",
	} {
		m := mustLoad(t, nil)
		m.files["~"] = file{name, []byte("\xff")}
		if want == "same name" {
			m.files["~"] = file{name, nil}
		}
		_, err := Unpack(m.Pack())
		testkit.ErrorContains(t, err, want)
	}
	packed := mustLoad(t, everyFile).Pack()
	for end := range packed {
		_, err := Unpack(packed[:end])
		testkit.ErrorContains(t, err, "damaged")
	}
	_, err := Unpack(binary.AppendUvarint([]byte(magic), maxSize))
	testkit.ErrorContains(t, err, "damaged")
}

// The input is tried as an archive too, since few changes to an lz4 block leave it one.
func FuzzUnpack(f *testing.F) {
	packed := mustLoad(f, everyFile).Pack()
	archive, _ := expand(packed)
	f.Add(packed)
	f.Add(archive)
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, packed := range [][]byte{data, compress(data)} {
			m, err := Unpack(packed)
			if err != nil {
				continue
			}
			if _, err := m.CheckConfig(m.DefaultConfig()); err != nil || !bytes.Equal(m.Pack(), packed) {
				t.Fatalf("the module does not agree with itself: %v", err)
			}
			again, err := Unpack((&Module{files: m.files}).Pack())
			if err != nil {
				t.Fatal(err)
			}
			testkit.DeepEqual(t, again.files, m.files)
		}
	})
}
