package frontend

import (
	"slices"

	"github.com/tickwire/tickwire/scripting/ui"
)

// headlessHistory is how many sounds and console lines a Headless keeps, at least.
const headlessHistory = 1024

// Headless is a [Host] without a screen: a program reads what modules show, and
// feeds them input. It belongs to the goroutine of its runner.
type Headless struct {
	Storage

	config  HeadlessConfig
	frame   Frame
	input   Input
	names   map[MediaID]string
	sounds  []PlayedSound
	console []string
}

// HeadlessConfig describes the machine that a [Headless] stands for. The zero value works.
type HeadlessConfig struct {
	Folder        string            // where Storage is saved, made when needed; if empty, Storage stays in memory
	Language      string            // default "English"
	Width, Height float64           // default 1920 by 1080
	Print         func(line string) // if not nil, also receives each line of the console
}

// PlayedSound is a sound with the name of its file.
type PlayedSound struct {
	Sound
	Name string
}

// NewHeadless returns a host with nothing pressed and nothing shown.
func NewHeadless(config HeadlessConfig) *Headless {
	if config.Language == "" {
		config.Language = "English"
	}
	if config.Width <= 0 || config.Height <= 0 {
		config.Width, config.Height = 1920, 1080
	}
	h := &Headless{Storage: memoryStorage{}, config: config, names: map[MediaID]string{}}
	if config.Folder != "" {
		h.Storage = folderStorage(config.Folder)
	}
	return h
}

// Press presses a key or a button, such as "<Keyboard>/v". Modules receive the press in the next frame.
func (h *Headless) Press(path string) { h.input.Keys = append(h.input.Keys, Key{path, true}) }

// Release releases a key or a button.
func (h *Headless) Release(path string) { h.input.Keys = append(h.input.Keys, Key{path, false}) }

// MoveMouse puts the pointer at a pixel, counted from the top left.
func (h *Headless) MoveMouse(x, y float64) { h.input.MouseX, h.input.MouseY = x, y }

// MoveGamepad puts the sticks and the triggers where they stay until the next call.
func (h *Headless) MoveGamepad(g Gamepad) { h.input.Gamepad = g }

// Frame returns the latest frame, which is valid until the next.
func (h *Headless) Frame() Frame { return h.frame }

// UI returns the tree of the running module of that name in the latest frame, or nil.
func (h *Headless) UI(module string) ui.Tree {
	for _, panel := range h.frame.Panels {
		if panel.Module == module {
			return panel.Tree
		}
	}
	return nil
}

// MediaName returns the name of an image's or a sound's file, or "" if there is none.
func (h *Headless) MediaName(id MediaID) string { return h.names[id] }

// Sounds returns the sounds played, oldest first. It forgets those before the last 1,024.
func (h *Headless) Sounds() []PlayedSound { return recent(h.sounds) }

// Console returns the lines printed, oldest first. It forgets those before the last 1,024.
func (h *Headless) Console() []string { return recent(h.console) }

// ScreenSize implements [Host].
func (h *Headless) ScreenSize() (width, height float64) { return h.config.Width, h.config.Height }

// View implements [Host]. It looks at the origin, and sees 10 units up and down.
func (h *Headless) View() (x, y, z, size float64) { return 0, 0, 0, defaultCameraSize }

// Language implements [Host].
func (h *Headless) Language() string { return h.config.Language }

// Show implements [Host].
func (h *Headless) Show(frame Frame) {
	h.frame.Plane = frame.Plane
	h.frame.Draws = append(h.frame.Draws[:0], frame.Draws...)
	h.frame.Cameras = append(h.frame.Cameras[:0], frame.Cameras...)
	h.frame.Panels = append(h.frame.Panels[:0], frame.Panels...)
	h.frame.Actions = append(h.frame.Actions[:0], frame.Actions...)
}

// Print implements [Host].
func (h *Headless) Print(line string) {
	h.console = remember(h.console, line)
	if h.config.Print != nil {
		h.config.Print(line)
	}
}

// AddMedia implements [Host].
func (h *Headless) AddMedia(id MediaID, name string, _ []byte) { h.names[id] = name }

// RemoveMedia implements [Host].
func (h *Headless) RemoveMedia(id MediaID) { delete(h.names, id) }

// Play implements [Host].
func (h *Headless) Play(sound Sound) {
	h.sounds = remember(h.sounds, PlayedSound{sound, h.names[sound.Media]})
}

// Input implements [Host].
func (h *Headless) Input() Input {
	input := h.input
	h.input.Keys = nil
	return input
}

func remember[T any](history []T, item T) []T {
	if len(history) == 2*headlessHistory {
		history = slices.Delete(history, 0, headlessHistory)
	}
	return append(history, item)
}

func recent[T any](history []T) []T {
	return slices.Clone(history[max(0, len(history)-headlessHistory):])
}
