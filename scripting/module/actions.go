package module

import (
	"errors"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/gamefiles/jsonfile"
	"github.com/tickwire/tickwire/internal/suggest"
)

const maxActions = 256

// Action is an entry of inputs.json.
type Action struct {
	Name string
	Type string // "Button", "Value" or "PassThrough"
	// Bindings are paths such as "<Keyboard>/v" and "<Mouse>/leftButton". Known paths are
	// converted to this standard letter case, whatever case the file uses.
	Bindings []string
}

func (m *Module) readActions() error {
	root, err := m.files.json(actionsFile)
	if root == nil {
		return err
	}
	keys, err := m.members(root, "Actions")
	var items []*jsonfile.Node
	if all, _ := root.Members(); err == nil && len(all) > 0 {
		err = required(root, keys, "Actions", &items, (*jsonfile.Node).Items)
	}
	if len(items) > maxActions {
		return root.Errorf("there are %d actions; the limit is %d", len(items), maxActions)
	}
	errs := []error{err}
	for _, item := range items {
		a, err := m.readAction(item)
		if err == nil && slices.ContainsFunc(m.Actions, func(other Action) bool { return other.Name == a.Name }) {
			err = item.Errorf("an earlier action has the name %q too", a.Name)
		}
		m.Actions, errs = append(m.Actions, a), append(errs, err)
	}
	return errors.Join(errs...)
}

func (m *Module) readAction(item *jsonfile.Node) (Action, error) {
	a := Action{Type: "Button"}
	keys, err := m.members(item, "Name", "Type", "Binding", "Bindings")
	if err != nil {
		return a, err
	}
	errs := []error{
		required(item, keys, "Name", &a.Name, asName),
		optional(keys["Type"], &a.Type, func(n *jsonfile.Node) (string, error) { return n.Choice("Button", "Value", "PassThrough") }),
	}
	for _, binding := range slices.Concat(oneOrMany(keys["Binding"]), oneOrMany(keys["Bindings"])) {
		path, err := m.readBinding(binding)
		if errs = append(errs, err); path != "" && !slices.Contains(a.Bindings, path) {
			a.Bindings = append(a.Bindings, path)
		}
	}
	return a, errors.Join(errs...)
}

// readBinding takes {"Path": path} or the path alone. An empty path binds nothing.
func (m *Module) readBinding(n *jsonfile.Node) (path string, err error) {
	if n.Kind == jsonfile.String {
		return m.readPath(n)
	}
	keys, err := m.members(n, "Path")
	if err == nil {
		err = optional(keys["Path"], &path, m.readPath)
	}
	return path, err
}

func (m *Module) readPath(n *jsonfile.Node) (string, error) {
	path, err := n.Text()
	if path = strings.TrimSpace(path); path == "" {
		return "", err
	}
	if known, ok := spelling(path, controls); ok {
		return known, nil
	}
	if !strings.HasPrefix(path, "<") || !strings.Contains(path, ">/") {
		return "", n.Errorf(`%.100q is not a path such as "<Keyboard>/v" or "<Mouse>/leftButton"`, path)
	}
	// An unknown path is only a warning, because a host may support more devices than controls lists.
	m.warn(n.Errorf("%.100q is no known key, button or stick%s", path, suggest.Hint(path, controls)))
	return path, nil
}

var controls = func() (paths []string) {
	keys := strings.Fields(`a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9
		space enter tab escape backspace insert delete home end pageUp pageDown
		upArrow downArrow leftArrow rightArrow shift leftShift rightShift ctrl leftCtrl rightCtrl
		alt leftAlt rightAlt leftMeta rightMeta contextMenu capsLock numLock scrollLock printScreen pause
		backquote quote semicolon comma period slash backslash leftBracket rightBracket minus equals
		numpadEnter numpadDivide numpadMultiply numpadPlus numpadMinus numpadPeriod numpadEquals anyKey
		numpad0 numpad1 numpad2 numpad3 numpad4 numpad5 numpad6 numpad7 numpad8 numpad9 f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12`)
	for _, key := range keys {
		paths = append(paths, "<Keyboard>/"+key)
	}
	for _, control := range strings.Fields("leftButton rightButton middleButton forwardButton backButton scroll scroll/up scroll/down scroll/y") {
		paths = append(paths, "<Mouse>/"+control)
	}
	for _, control := range strings.Fields(`buttonSouth buttonEast buttonWest buttonNorth leftShoulder rightShoulder
		leftTrigger rightTrigger select start leftStickPress rightStickPress`) {
		paths = append(paths, "<Gamepad>/"+control)
	}
	for _, stick := range []string{"leftStick", "rightStick", "dpad"} {
		for _, part := range []string{"", "/up", "/down", "/left", "/right", "/x", "/y"} {
			paths = append(paths, "<Gamepad>/"+stick+part)
		}
	}
	return paths
}()
