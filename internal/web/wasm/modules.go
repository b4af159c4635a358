//go:build js && wasm

package main

import (
	"encoding/json"
	"fmt"
	"syscall/js"

	"github.com/tickwire/tickwire/internal/web/bridge"
	"github.com/tickwire/tickwire/scripting/frontend"
)

// newModulePage returns the frontend.Host for a Machine object of static/host/runner.js.
func newModulePage(machine js.Value) *bridge.Page {
	return bridge.NewPage(machine.Get("language").String(), pageStorage{machine.Get("storage")})
}

// modules is the function that static/host/runner.js calls. A failed call returns a JavaScript Error.
func (g *game) modules(args []js.Value) any {
	result, err := g.callModules(args[0].String(), args[1:])
	if err != nil {
		return js.Global().Get("Error").New(err.Error())
	}
	return result
}

func (g *game) callModules(name string, args []js.Value) (any, error) {
	runner := g.local.Modules()
	switch name {
	case "frame":
		return g.frame(args[0])
	case "asset":
		return bytesToPage(g.modulePage.TakeMedia(frontend.MediaID(args[0].Int()))), nil
	case "save":
		runner.SaveStorage()
		return nil, nil
	case "list":
		listings, err := json.Marshal(bridge.ListModules(runner))
		return string(listings), err
	case "recall":
		settings, err := fromJSON[map[string]map[string]any](args[0])
		runner.Recall(settings)
		return nil, err
	case "choose":
		return nil, runner.ChooseOffered(args[0].String(), nil)
	case "load":
		return loadFolder(runner, args[0].String(), args[1])
	case "configure":
		values, err := fromJSON[map[string]any](args[1])
		if err != nil {
			return nil, err
		}
		return nil, runner.SetConfig(args[0].String(), values)
	case "remove":
		return nil, runner.Remove(args[0].String())
	}
	return nil, fmt.Errorf("client.wasm does not belong to this page: it has no call %q", name)
}

// frame runs one frame, and returns all that the modules have done since the last.
func (g *game) frame(inputJSON js.Value) (any, error) {
	input, err := fromJSON[bridge.PageInput](inputJSON)
	if err != nil {
		return nil, err
	}
	g.modulePage.SetInput(input)
	g.local.RunModules()
	return bytesToPage(g.modulePage.Take()), nil
}

func loadFolder(runner *frontend.Runner, label string, list js.Value) (any, error) {
	files := map[string][]byte{}
	for i := range list.Length() {
		files[list.Index(i).Get("path").String()] = bytesFromPage(list.Index(i).Get("bytes"))
	}
	m, err := bridge.LoadFolder(runner, label, files)
	if err != nil {
		return nil, err
	}
	return map[string]any{"name": m.Name, "isReflex": m.IsReflex}, nil
}

func fromJSON[T any](text js.Value) (value T, err error) {
	err = json.Unmarshal([]byte(text.String()), &value)
	return value, err
}
