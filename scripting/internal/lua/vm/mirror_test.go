package vm

import (
	"os"
	"reflect"
	"strings"
	"testing"
)

func TestAnotherLayoutIsRefusedWithTheRemedy(t *testing.T) {
	type mirror struct {
		top  int
		list []frame
	}
	for name, original := range map[string]reflect.Type{
		"gone":    nil,
		"shorter": reflect.TypeOf(struct{ top int }{}),
		"renamed": reflect.TypeOf(struct {
			size int
			list []frame
		}{}),
		"retyped": reflect.TypeOf(struct {
			top  uint
			list []frame
		}{}),
		"other items": reflect.TypeOf(struct {
			top  int
			list []int
		}{}),
	} {
		err := checkMirrors([][2]reflect.Type{{reflect.TypeFor[mirror](), original}})
		if err == nil || !strings.Contains(err.Error(), "gopher-lua "+mirroredVersion+`" to go.mod`) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if err := checkMirrors([][2]reflect.Type{{reflect.TypeFor[mirror](), reflect.TypeOf(mirror{top: 1, list: nil})}}); err != nil {
		t.Error(err)
	}
}

func TestTheMirroredVersionIsTheRequiredOne(t *testing.T) {
	module, err := os.ReadFile("../../../../go.mod")
	if err != nil || !strings.Contains(string(module), "github.com/yuin/gopher-lua "+mirroredVersion) {
		t.Errorf("go.mod does not require gopher-lua %s: %v", mirroredVersion, err)
	}
}
