package values

import lua "github.com/yuin/gopher-lua"

func colorClass() *class {
	c := &class{
		kind:     color,
		fields:   []string{"r", "g", "b", "a"},
		defaults: tuple{0, 0, 0, 1},
		constants: map[string]tuple{
			"clear": {}, "black": {0, 0, 0, 1}, "gray": {0.5, 0.5, 0.5, 1}, "white": {1, 1, 1, 1},
			"red": {1, 0, 0, 1}, "green": {0, 1, 0, 1}, "blue": {0, 0, 1, 1},
			"yellow": {1, 1, 0, 1}, "cyan": {0, 1, 1, 1}, "magenta": {1, 0, 1, 1},
		},
		methods: map[string]lua.LGFunction{"Lerp": color.lerp},
	}
	c.operators = c.arithmetic()
	return c
}
