//go:build js && wasm

package main

import (
	"encoding/base64"
	"errors"
	"syscall/js"
)

// pageStorage implements frontend.Storage through static/host/storage.js. The page stores
// text, so the data is in base64.
type pageStorage struct{ page js.Value }

// call calls a function of the page, and turns a returned JavaScript Error into a Go error.
func (s pageStorage) call(name string, args ...any) (js.Value, error) {
	result := s.page.Call(name, args...)
	if result.InstanceOf(js.Global().Get("Error")) {
		return js.Null(), errors.New(result.Get("message").String())
	}
	return result, nil
}

func (s pageStorage) Load(key string) ([]byte, error) {
	text, err := s.call("load", key)
	if text.IsNull() {
		return nil, err
	}
	if data, err := base64.StdEncoding.DecodeString(text.String()); err == nil {
		return data, nil
	}
	return []byte(text.String()), nil // The text is not base64. Package frontend finds it damaged, and has it set aside.
}

func (s pageStorage) Save(key string, data []byte) error {
	_, err := s.call("save", key, base64.StdEncoding.EncodeToString(data))
	return err
}

func (s pageStorage) SetAside(key string) (string, error) {
	where, err := s.call("setAside", key)
	if err != nil {
		return "", err
	}
	return where.String(), nil
}
