//go:build js && wasm

// Command wasm is the Go client as a page runs it. It works with the JavaScript in js/src, which opens the
// connection and keeps copies of what the replica holds.
//
// A call between Go and JavaScript costs microseconds, so each direction moves whole buffers: the bytes of the
// connection come in (stream.go), and a buffer of changes and events goes out (bridge.News). Everything runs on the
// page's one thread, and no function that the page calls may block.
package main

import "syscall/js"

func main() {
	js.Global().Call("tickwireStarted", function(func(args []js.Value) any {
		go join(args[0])
		return nil
	}))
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

// release frees the Go functions. It replaces them with methods that do nothing, since events
// may still be on their way.
func (o *object) release() {
	for name, method := range o.methods {
		o.Set(name, js.Global().Get("Function").Get("prototype"))
		method.Release()
	}
	clear(o.methods)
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
