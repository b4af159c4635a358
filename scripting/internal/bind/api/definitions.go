package api

import (
	"fmt"
	"strings"
)

// Definition describes the class in the annotations of the Lua language server.
func (c Class) Definition() string {
	var out, methods strings.Builder
	fmt.Fprintf(&out, "---%s\n---@class %s\n", c.Doc, c.Name)
	for _, m := range c.Members {
		if m.isMethod() {
			methods.WriteString(c.methodDefinition(m))
		} else {
			// Without the #, a description could be read as more of the type.
			fmt.Fprintln(&out, strings.TrimSuffix(fmt.Sprintf("---@field %s %s # %s", m.Name, m.Signature, m.Doc), " # "))
		}
	}
	if c.Global {
		fmt.Fprintf(&out, "%s = {}\n", c.Name)
	} else if methods.Len() > 0 {
		fmt.Fprintf(&out, "local %s = {}\n", c.Name)
	}
	return out.String() + methods.String()
}

// OptionsDefinition is like Definition, for a table of options, any of which may be left out.
func (c Class) OptionsDefinition() string {
	optional := Class{Name: c.Name, Doc: c.Doc}
	for _, m := range c.Members {
		m.Name += "?"
		optional.Members = append(optional.Members, m)
	}
	return optional.Definition()
}

func (c Class) methodDefinition(m Member) string {
	var out strings.Builder
	var names []string
	params, results := parseSignature(m.Signature)
	fmt.Fprintf(&out, "\n---%s\n", m.Doc)
	for _, p := range params {
		names = append(names, p.name)
		if p.optional {
			p.name += "?"
		}
		fmt.Fprintf(&out, "---@param %s %s\n", p.name, p.typ)
	}
	if results != "" {
		fmt.Fprintf(&out, "---@return %s\n", results)
	}
	fmt.Fprintf(&out, "function %s:%s(%s) end\n", c.Name, m.Name, strings.Join(names, ", "))
	return out.String()
}
