//go:build js && wasm

// Command wasm runs a page's Lua: the predicted rules and the modules. It has no connection. js/src/sidecar.js hands it
// the server's frames (game.go), and sends for it (session.go).
//
// A call between Go and JavaScript costs microseconds, so each direction moves whole buffers. Everything runs on the
// page's one thread, and no function that the page calls may block.
package main

import "syscall/js"

func main() {
	js.Global().Call("tickwireStarted", function(func(args []js.Value) any { return newGame(args[0]) }))
	select {}
}

func function(run func(args []js.Value) any) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any { return run(args) })
}

// An object is a JavaScript object whose methods are Go functions that can be released.
type object struct {
	js.Value
	methods map[string]js.Func
}

func newObject() *object {
	return &object{js.Global().Get("Object").New(), map[string]js.Func{}}
}

func (o *object) define(name string, run func(args []js.Value) any) {
	o.methods[name] = function(run)
	o.Set(name, o.methods[name])
}

// on defines a method that returns nothing.
func (o *object) on(name string, run func(args []js.Value)) {
	o.define(name, func(args []js.Value) any {
		run(args)
		return nil
	})
}

// release frees the Go functions. The page must not call them again.
func (o *object) release() {
	for _, method := range o.methods {
		method.Release()
	}
}

var uint8Array = js.Global().Get("Uint8Array")

func bytesToPage(data []byte) js.Value {
	array := uint8Array.New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

func bytesFromPage(array js.Value) []byte {
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}
