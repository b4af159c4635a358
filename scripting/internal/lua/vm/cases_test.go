package vm_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

func TestKnownFaultsOfGopherLuaAreMended(t *testing.T) {
	table, err := os.ReadFile("testdata/lua-cases.tsv")
	if err != nil {
		t.Fatal(err)
	}
	cases := map[string]string{}
	for row := range strings.Lines(string(table)) {
		source, want, _ := strings.Cut(strings.TrimRight(row, "\r\n"), "\t")
		cases["return ((function() "+source+" end)())"] = want // A row has the first result.
	}
	expect(t, vm.Config{}, cases)
}
