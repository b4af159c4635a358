package apicheck

import (
	"cmp"
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

const module = "github.com/tickwire/tickwire"

// A description has a line for each thing that a package exports. An addition only
// adds lines, so an interface, which must not grow, has all its methods on one.
type description struct {
	pkg   *types.Package
	lines []string
	leaks []string // the lines that name an unexported or internal type
	// aliases gives the public name of each internal type that the package has an alias for.
	aliases map[string]string
}

func describe(pkg *types.Package) *description {
	d := &description{pkg: pkg}
	aliases := map[string]string{}
	for _, name := range pkg.Scope().Names() {
		if target := internalTarget(pkg.Scope().Lookup(name)); target != nil {
			aliases[d.text(target)] = pkg.Name() + "." + name
		}
	}
	d.aliases = aliases
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			d.object(object)
		}
	}
	return d
}

// internalTarget returns the internal type that an exported alias stands for, or nil for any other
// object. Users know such a type only by the alias, so it is described as if the alias declared it.
func internalTarget(object types.Object) *types.Named {
	if name, is := object.(*types.TypeName); is && name.Exported() && name.IsAlias() {
		if target, is := types.Unalias(name.Type()).(*types.Named); is && target.Obj().Pkg() != nil && isInternal(target.Obj().Pkg().Path()) {
			return target
		}
	}
	return nil
}

func (d *description) object(object types.Object) {
	name := object.Name()
	switch o := object.(type) {
	case *types.Const:
		value := " = " + o.Val().ExactString()
		if strings.HasPrefix(name, "Max") { // a limit may rise
			value = ""
		}
		d.add("%s const %s%s", name, d.text(o.Type()), value)
	case *types.Var:
		d.add("%s var %s", name, d.text(o.Type()))
	case *types.Func:
		d.add("%s func%s%s", name, d.typeParams(o.Signature().TypeParams()), d.signature(o.Signature()))
	case *types.TypeName:
		if target := internalTarget(o); target != nil {
			d.named(name, target)
		} else if o.IsAlias() {
			d.add("%s type = %s", name, d.text(types.Unalias(o.Type())))
		} else {
			d.named(name, o.Type().(*types.Named))
		}
	}
}

func (d *description) named(name string, t *types.Named) {
	params := d.typeParams(t.TypeParams())
	switch u := t.Underlying().(type) {
	case *types.Interface:
		var methods []string
		for m := range u.Methods() {
			methods = append(methods, m.Name()+d.signature(m.Signature()))
		}
		slices.Sort(methods)
		d.add("%s type%s interface { %s }", name, params, strings.Join(methods, "; "))
		return
	case *types.Struct:
		d.add("%s type%s struct", name, params)
		d.fields(name, u)
	default:
		d.add("%s type%s %s", name, params, d.text(u))
	}
	d.methods(name, t)
}

func (d *description) fields(owner string, s *types.Struct) {
	for i := range s.NumFields() {
		field, kind := s.Field(i), "field"
		if field.Embedded() {
			kind = "embedded"
		}
		inner, isStruct := withoutPointer(field.Type()).Underlying().(*types.Struct)
		switch {
		case field.Exported():
			d.add("%s.%s %s %s", owner, field.Name(), kind, strings.TrimSpace(d.text(field.Type())+" "+s.Tag(i)))
		case field.Embedded() && isStruct: // its exported fields are promoted
			d.fields(owner, inner)
		}
	}
}

func withoutPointer(t types.Type) types.Type {
	if pointer, is := t.(*types.Pointer); is {
		return pointer.Elem()
	}
	return t
}

// methods includes promoted ones, and says whether a value has each or only a pointer.
func (d *description) methods(name string, t *types.Named) {
	ofValue := types.NewMethodSet(t)
	for selection := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		m, receiver := selection.Obj(), "pointer"
		if ofValue.Lookup(m.Pkg(), m.Name()) != nil {
			receiver = "value"
		}
		if m.Exported() {
			d.add("%s.%s %s method%s", name, m.Name(), receiver, d.signature(selection.Type().(*types.Signature)))
		}
	}
}

// signature leaves out the names of parameters, which may change.
func (d *description) signature(s *types.Signature) string {
	params, results := d.list(s.Params()), d.list(s.Results())
	if s.Variadic() {
		params[len(params)-1] = "..." + strings.TrimPrefix(params[len(params)-1], "[]")
	}
	text := "(" + strings.Join(params, ", ") + ")"
	if len(results) > 1 {
		return text + " (" + strings.Join(results, ", ") + ")"
	}
	return strings.TrimSpace(text + " " + strings.Join(results, ""))
}

func (d *description) list(tuple *types.Tuple) (texts []string) {
	for v := range tuple.Variables() {
		texts = append(texts, d.text(v.Type()))
	}
	return texts
}

func (d *description) typeParams(params *types.TypeParamList) string {
	var texts []string
	for p := range params.TypeParams() {
		texts = append(texts, p.Obj().Name()+" "+d.text(p.Constraint()))
	}
	if texts == nil {
		return ""
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

func (d *description) text(t types.Type) string {
	if s, is := t.(*types.Signature); is {
		return "func" + d.signature(s)
	}
	text := types.TypeString(t, func(p *types.Package) string {
		if isInternal(p.Path()) {
			return "internal/" + p.Name()
		}
		return p.Name()
	})
	return internalType.ReplaceAllStringFunc(text, func(name string) string { return cmp.Or(d.aliases[name], name) })
}

var internalType = regexp.MustCompile(`internal/\w+\.\w+`)

var hiddenType = regexp.MustCompile(` .*(internal/\w+\.|\b[a-z]\w*\.[a-z_])`)

func (d *description) add(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	line := strings.TrimPrefix(strings.TrimPrefix(d.pkg.Path(), module+"/"), "github.com/tickwire/") + "." + text
	if unquoted, _, _ := strings.Cut(text, `"`); hiddenType.MatchString(unquoted) { // not in a value or a tag
		d.leaks = append(d.leaks, line)
	}
	d.lines = append(d.lines, line)
}
