package ecs

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
)

// ProfileJSON is for Tickwire's own packages. It returns a stored profile as a JSON object that has an object of
// fields for each component, and needs no game. JSON has no NaN and no infinities, so those become strings.
func ProfileJSON(data []byte) ([]byte, error) {
	stored, err := readProfile(data)
	if err != nil {
		return nil, err
	}
	components := map[string]Fields{}
	for _, c := range stored {
		fields := c.rows[0].record(0).Fields()
		for name, value := range fields {
			fields[name] = forJSON(reflect.ValueOf(value))
		}
		components[c.schema.name] = fields
	}
	return json.Marshal(components)
}

func forJSON(value reflect.Value) any {
	if value.Kind() == reflect.Slice {
		items := make([]any, value.Len())
		for i := range items {
			items[i] = forJSON(value.Index(i))
		}
		return items
	}
	if value.CanFloat() && (math.IsNaN(value.Float()) || math.IsInf(value.Float(), 0)) {
		return fmt.Sprint(value.Float())
	}
	return value.Interface()
}
