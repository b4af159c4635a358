package web

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"net/http"
	"sync/atomic"

	"github.com/tickwire/tickwire/internal/gamefiles"
	"github.com/tickwire/tickwire/internal/web/wasmbuild"
)

// Game is what a page knows of the game before it joins.
type Game struct {
	Name       string `json:"name"`
	Plane      string `json:"plane"`
	TickRate   int    `json:"tickRate"`
	Visibility string `json:"visibility"`
	// Kinds has the kinds of room whose tick rate or visibility differs from the above.
	Kinds map[string]Kind `json:"kinds,omitempty"`
	// FixedRooms says that players cannot start rooms.
	FixedRooms bool `json:"fixedRooms,omitempty"`
	// Watch says that the server reloads the game when its files change.
	Watch bool `json:"watch,omitempty"`
}

// Kind is what a page knows of one kind of room.
type Kind struct {
	TickRate   int    `json:"tickRate"`
	Visibility string `json:"visibility"`
}

// Describe returns what pages may know of a game.
func Describe(s gamefiles.Settings, kinds gamefiles.Kinds) Game {
	game := Game{Name: s.Name, Plane: s.Plane, TickRate: s.TickRate, Visibility: s.Visibility, Kinds: map[string]Kind{}}
	game.FixedRooms = s.PlayersCannotStartRooms
	for name, kind := range kinds {
		if own := (Kind{kind.Settings.TickRate, kind.Settings.Visibility}); own != (Kind{s.TickRate, s.Visibility}) {
			game.Kinds[name] = own
		}
	}
	return game
}

// Site serves the routes for browsers. It reads only its own copies of the game's data, and
// never waits for a tick.
type Site struct {
	mux    *http.ServeMux
	game   Game
	images atomic.Pointer[map[string]file]
	client *client
}

// New returns the site of a game. It logs the outcome of building the client to logger.
func New(game Game, images gamefiles.Images, connectInfo func() (ConnectInfo, error), logger *slog.Logger) *Site {
	s := &Site{mux: http.NewServeMux(), game: game, client: newClient(obtainClient, logger)}
	s.SetImages(images)
	s.mux.HandleFunc("GET /", serveStatic)
	s.mux.HandleFunc("GET /{$}", s.serveStockPage)
	connect := &connectRoutes{current: connectInfo}
	s.mux.HandleFunc("GET /connect", connect.serveInfo)
	s.mux.HandleFunc("GET /tickwire.js", connect.serveModule)
	s.mux.HandleFunc("GET /game", s.serveGame)
	s.mux.HandleFunc("GET /images/{name...}", s.serveImage)
	s.mux.HandleFunc("GET /client.wasm", func(w http.ResponseWriter, r *http.Request) { s.client.serve(w, r, "client.wasm") })
	s.mux.HandleFunc("GET /wasm_exec.js", func(w http.ResponseWriter, r *http.Request) { s.client.serve(w, r, "wasm_exec.js") })
	return s
}

// SetImages replaces the game's images.
func (s *Site) SetImages(images gamefiles.Images) {
	files := make(map[string]file, len(images))
	for name, image := range images {
		files[name] = newFile(image.Type, image.Data)
	}
	s.images.Store(&files)
}

// Prebuild starts to build the client at a low priority, so that the first page need not wait for it.
func (s *Site) Prebuild() { s.client.current(wasmbuild.Background) }

// Close ends a build of the client that is under way.
func (s *Site) Close() { s.client.close() }

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Referrer-Policy", "same-origin")
	w.Header().Set("Content-Security-Policy", policyFor(r.URL.Path))
	s.mux.ServeHTTP(w, r)
}

// serveStockPage gives the wasm's address its hash once that is known, so that the browser keeps the wasm.
func (s *Site) serveStockPage(w http.ResponseWriter, r *http.Request) {
	page := staticFiles()["/index.html"]()
	if hash := s.client.hash(); hash != "" {
		page = newFile(page.mediaType, bytes.Replace(page.data, []byte(`href="client.wasm"`), []byte(`href="client.wasm?v=`+hash+`"`), 1))
	}
	page.serve(w, r)
}

func (s *Site) serveGame(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-cache")
	_ = json.NewEncoder(w).Encode(s.game) // only the connection can fail
}

func (s *Site) serveImage(w http.ResponseWriter, r *http.Request) {
	if image, found := (*s.images.Load())[r.PathValue("name")]; found {
		image.serve(w, r)
	} else {
		http.Error(w, "the game's images folder has no such picture", http.StatusNotFound)
	}
}
