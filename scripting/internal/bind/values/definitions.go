package values

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// signatures has the type of each computed member, with T for the value type.
var signatures = map[string]string{
	"magnitude": "number", "sqrMagnitude": "number", "normalized": "T",
	"xMin": "number", "yMin": "number", "xMax": "number", "yMax": "number", "center": "Vector2",
	"Dot": "fun(a: T, b: T): number", "Distance": "fun(a: T, b: T): number", "Angle": "fun(a: T, b: T): number",
	"Lerp": "fun(a: T, b: T, fraction: number): T", "Contains": "fun(rect: T, point: Vector2): boolean",
	"Vector2.Cross": "fun(a: T, b: T): number", "Vector3.Cross": "fun(a: T, b: T): T",
	"euler":        "fun(x: number|Vector3, y?: number, z?: number): T",
	"angleAxis":    "fun(degrees: number, axis: Vector3): T",
	"lookRotation": "fun(forward: Vector3, up?: Vector3): T",

	"Magnitude": "fun(a: T): number", "Normalize": "fun(a: T): T", "OnlyXZ": "fun(a: T): T", "Inverse": "fun(a: T): T",
	"eulerAngles": "Vector3", "ToAngleAxis": "fun(a: T): number, Vector3",
	"LerpUnclamped":           "fun(a: T, b: T, fraction: number): T",
	"Slerp":                   "fun(a: T, b: T, fraction: number): T",
	"SlerpUnclamped":          "fun(a: T, b: T, fraction: number): T",
	"RotateTowards":           "fun(a: T, b: T, maxDegrees: number): T",
	"fromToRotation":          "fun(from: Vector3, to: Vector3): T",
	"fromYawPitchToDirection": "fun(yaw: number, pitch: number): T",
}

// Definitions describes the value types in the annotations of the Lua language server.
func Definitions() string {
	var out strings.Builder
	for _, c := range classes {
		fmt.Fprintf(&out, "\n---@class %s\n", c.kind)
		for _, name := range c.fields {
			fmt.Fprintf(&out, "---@field %s number\n", name)
		}
		fmt.Fprintf(&out, "---@field new fun(%s?: number): %s\n", strings.Join(c.fields, "?: number, "), c.kind)
		for _, name := range slices.Sorted(maps.Keys(c.constants)) {
			fmt.Fprintf(&out, "---@field %s %s\n", name, c.kind)
		}
		computed := slices.Concat(names(c.properties), names(c.makers), names(c.methods))
		slices.Sort(computed)
		for _, name := range computed {
			fmt.Fprintf(&out, "---@field %s %s\n", name, c.signature(name))
		}
		for _, event := range slices.Sorted(maps.Keys(c.operators)) {
			operand := "(any)"
			if event == "__unm" {
				operand = ""
			} else if c.kind == quaternion {
				operand = "(Quaternion)"
				out.WriteString("---@operator mul(Vector3): Vector3\n")
			}
			fmt.Fprintf(&out, "---@operator %s%s: %s\n", strings.TrimPrefix(event, "__"), operand, c.kind)
		}
		fmt.Fprintf(&out, "%s = {}\n", c.kind)
	}
	return out.String()
}

func (c *class) signature(name string) string {
	signature, found := signatures[c.String()+"."+name]
	if !found {
		signature = signatures[name]
	}
	return strings.ReplaceAll(signature, "T", c.String())
}
