package payload

// These are estimates of the memory that the parts of a payload value take.
const (
	slotBytes      = 24 // for any value, or for a key
	containerBytes = 48
)

// Size estimates the memory that a payload value takes. A string counts each time that it occurs.
func Size(value any) int64 {
	size := int64(slotBytes)
	switch value := value.(type) {
	case string:
		size += int64(len(value))
	case []any:
		for _, item := range value {
			size += Size(item)
		}
	case map[string]any:
		size += containerBytes
		for key, item := range value {
			size += slotBytes + int64(len(key)) + Size(item)
		}
	case map[any]any:
		size += containerBytes
		for key, item := range value {
			size += Size(key) + Size(item)
		}
	}
	return size
}
